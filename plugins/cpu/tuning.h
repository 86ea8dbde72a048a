/* What the fusions know about the target, and how they call its kernels. */
#ifndef ONNXCC_CPU_TUNING_H
#define ONNXCC_CPU_TUNING_H

#include <onnxcc/kit/layers.h>
#include <onnxcc/kit/patterns.h>

#include "kernels/shapes.h"
#include "table.h"

/* The widest PANEL_WIDTH, in kernels/tile.c. */
static inline int64_t panel_of(const occ_node *node) {
    return (int64_t)occ_target_of(node)->lanes * (occ_target_of(node)->registers / 8);
}

/* PACK_LANES, to which columns are padded. */
static inline int64_t lanes_of(const occ_node *node) {
    const occ_tile *tile = tile_of(node, OCC_FLOAT, OCC_DENSE_DRIVER);
    return tile && tile->microkernel ? panel_of(node) : occ_target_of(node)->lanes;
}

/* PACK_WIDTH. */
static inline int64_t strip_of(const occ_node *node) {
    return occ_target_of(node)->variants ? lanes_of(node) : panel_of(node);
}

/* What costs assume. Most of the CPUs that share a file have vectors like AVX2's. */
static inline int64_t usual_lanes(const occ_node *node) {
    const occ_target *target = occ_target_of(node);
    return target->variants ? smaller_size(target->lanes, 8) : target->lanes;
}

/* Portable code may be meant for a microcontroller, so it spends little memory on speed. */
static inline bool is_frugal(const occ_node *node) {
    return !occ_target_of(node)->is_large;
}

/* A target that is only for such cores has tiles for their drivers. */
static inline bool is_microcontroller(const occ_node *node) {
    return tile_of(node, OCC_INT8, OCC_MCU_DEPTHWISE_DRIVER) != NULL;
}

static inline double work_for(const occ_value *y, int64_t steps) {
    return (double)occ_estimate(occ_count(y)) * (double)steps;
}

/* Whether the `steps` multiplications for each element of `y` repay a kernel. */
bool has_work_for_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least);
/* The same, if the float kernels can compute `y`. */
bool repays_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least);
/* What repays the code of the register tiles, and of simpler kernels, in a frugal target. */
#define TILE_WORK 1e5
#define ROW_WORK 1e3

/* The cycles that a row of a tile takes for one step of depth. Narrow tiles wait for their loads.
 */
double tile_cycles(const occ_node *node, int64_t columns);

occ_value *as_float(occ_node *node, occ_value *x);
/* As occ_replace, after giving `result` the shape and type of `old`. */
void replace_with_result(occ_node *node, occ_value *old, occ_value *result);
/* Of `x` as one matrix, whose columns are its last axis. */
occ_expr *row_count(occ_node *node, const occ_value *x);
occ_expr *in_whole_vectors(occ_node *node, occ_expr *size);
/* For each matrix in the last two axes of `b`, one row of panels; see pack_panels. */
occ_value *packed_matrices(occ_node *node, occ_value *b);
/* Where that puts an element of a matrix whose `columns` are whole vectors. */
occ_expr *place_in_panels(occ_node *node, occ_expr *row, occ_expr *column, int64_t rows,
                          int64_t columns);
/* The place in all but the last `inner` axes of `x` that broadcasting pairs with `batch`. */
occ_index batch_place(occ_node *node, const occ_value *x, int inner, occ_index batch);

static inline occ_arg *pass_size(occ_node *node, int64_t size) {
    return occ_pass(occ_size(node, size));
}

/* Calls a kernel whose last parameters are (part, parts) for each of `loops`: on every thread, if
 * its `work`, counted in a tile's multiplications, repays waking them. */
#define call_in_parts(node, work, loops, kernel, ...)                                              \
    call_in_parts_with(node, work, loops, kernel, OCC_LIST(occ_arg *, __VA_ARGS__))
void call_in_parts_with(occ_node *node, double work, occ_index loops, const occ_kernel *kernel,
                        int count, occ_arg *const arguments[]);

#endif
