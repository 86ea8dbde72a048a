#include "tuning.h"

#include <math.h>

#include "pack.h"

/* About ten microseconds. */
#define PARALLEL_WORK 8e5

static void check_microkernels(occ_node *node) {
    const occ_type types[] = {OCC_FLOAT, OCC_INT8};
    for (int i = 0; i < 2; i++) {
        const occ_tile *tile = tile_of(node, types[i], OCC_DENSE_DRIVER);
        if (tile && tile->microkernel &&
            (tile->columns != 16 || panel_of(node) != 16 || tile->rows > 8 || 24 % tile->rows != 0))
            occ_refuse(
                node,
                "the target '%s' has a microkernel, which needs 16 columns, rows that are at "
                "most 8 and divide 24, and the base generic, avx2 or neon",
                occ_target_of(node)->name);
    }
}

bool has_work_for_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least) {
    occ_expr *count = occ_count(y);
    if (occ_is(count, 0) || occ_is(steps, 0))
        return false;
    check_microkernels(node);
    bool is_fixed = occ_known_int(count, NULL) && occ_known_int(steps, NULL);
    double work = work_for(y, occ_estimate(steps));
    /* Their tiles are small, so they repay their flash sooner than those of portable vectors. */
    if (is_microcontroller(node) && frugal_least > ROW_WORK)
        frugal_least /= 5;
    return is_frugal(node) ? work >= frugal_least : !is_fixed || work >= 64;
}

bool repays_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least) {
    occ_type type = occ_type_of(y);
    return (type == OCC_FLOAT || type == OCC_FLOAT16 || type == OCC_BFLOAT16) &&
           tile_of(node, OCC_FLOAT, OCC_DENSE_DRIVER) &&
           has_work_for_kernel(node, y, steps, frugal_least);
}

double tile_cycles(const occ_node *node, int64_t columns) {
    const occ_tile *tile = tile_of(node, OCC_FLOAT, OCC_DENSE_DRIVER);
    int64_t padded = rounded_up(columns, tile->microkernel ? tile->columns : usual_lanes(node));
    return fmax((double)padded / tile->columns * tile->cycles / tile->rows, 0.9);
}

occ_value *as_float(occ_node *node, occ_value *x) {
    return x && occ_type_of(x) != OCC_FLOAT ? occ_converted(node, x, OCC_FLOAT) : x;
}

void replace_with_result(occ_node *node, occ_value *old, occ_value *result) {
    occ_value *y = same_shape(old, result) ? result : occ_reshaped(node, result, occ_shape_of(old));
    occ_replace(node, old, occ_converted(node, y, occ_type_of(old)));
}

occ_expr *row_count(occ_node *node, const occ_value *x) {
    return occ_product(node, occ_part(occ_shape_of(x), 0, occ_rank(x) - 1));
}

occ_expr *in_whole_vectors(occ_node *node, occ_expr *size) {
    return occ_times(occ_ceil_div(size, occ_size(node, lanes_of(node))), lanes_of(node));
}

occ_value *packed_matrices(occ_node *node, occ_value *b) {
    int rank = occ_rank(b);
    occ_expr *depth = occ_dim(b, -2), *columns = occ_dim(b, -1);
    occ_shape batches = occ_part(occ_shape_of(b), 0, rank - 2);
    occ_index batch = occ_index_over(node, batches);
    occ_append(&batches, occ_mul(depth, in_whole_vectors(node, columns)));
    occ_value *packed = occ_tensor(node, OCC_FLOAT, batches);
    occ_call_over(node, batch, &pack_panels_kernel, occ_writes_at(packed, batch),
                  occ_reads_strided(b, batch), occ_pass(depth), occ_pass(columns),
                  occ_pass(occ_stride(b, rank - 2)), occ_pass(occ_stride(b, rank - 1)),
                  pass_size(node, strip_of(node)), pass_size(node, lanes_of(node)));
    return packed;
}

occ_expr *place_in_panels(occ_node *node, occ_expr *row, occ_expr *column, int64_t rows,
                          int64_t columns) {
    occ_expr *strip = occ_size(node, strip_of(node));
    occ_expr *first = occ_mul(occ_div(column, strip), strip);
    occ_expr *width = columns % strip_of(node) == 0
                          ? strip
                          : occ_min(occ_sub(occ_size(node, columns), first), strip);
    return occ_add(occ_times(first, rows), occ_add(occ_mul(row, width), occ_mod(column, strip)));
}

occ_index batch_place(occ_node *node, const occ_value *x, int inner, occ_index batch) {
    int rank = occ_rank(x) - inner;
    occ_index place = {0};
    for (int axis = 0; axis < rank; axis++) {
        occ_expr *stretched = occ_equals(occ_dim(x, axis), 1);
        occ_append(&place,
                   occ_select(stretched, occ_size(node, 0), batch.at[batch.rank - rank + axis]));
    }
    return place;
}

void call_in_parts_with(occ_node *node, double work, occ_index loops, const occ_kernel *kernel,
                        int count, occ_arg *const arguments[]) {
    occ_arg **all = occ_allocate(node, (size_t)count + 2, sizeof(occ_arg *));
    for (int i = 0; i < count; i++)
        all[i] = arguments[i];
    occ_expr *part = occ_size(node, 0);
    int parts = work < PARALLEL_WORK ? 1 : occ_threads(node);
    if (parts > 1) {
        part = occ_worker(node);
        loops = occ_join(OCC_AXES(part), loops);
    }
    all[count] = occ_pass(part);
    all[count + 1] = parts > 1 ? occ_pass(occ_worker_count(node)) : pass_size(node, 1);
    occ_call_with(node, loops, kernel, count + 2, all);
}
