#include "tuning.h"

#include <math.h>

#include "neighbours.h"
#include "pack.h"

/* About ten microseconds. */
#define PARALLEL_WORK 8e5

bool has_work_for_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least) {
    occ_expr *count = occ_count(y);
    if (lanes_of(node) < 2 || occ_is(count, 0) || occ_is(steps, 0))
        return false;
    bool is_fixed = occ_known_int(count, NULL) && occ_known_int(steps, NULL);
    double work = work_for(y, occ_estimate(steps));
    return is_frugal(node) ? work >= frugal_least : !is_fixed || work >= 64;
}

bool repays_kernel(occ_node *node, const occ_value *y, occ_expr *steps, double frugal_least) {
    occ_type type = occ_type_of(y);
    return (type == OCC_FLOAT || type == OCC_FLOAT16 || type == OCC_BFLOAT16) &&
           has_work_for_kernel(node, y, steps, frugal_least);
}

double tile_cycles(const occ_node *node, int64_t columns) {
    return fmax((double)pieces_of(columns, usual_lanes(node)) / 2, 0.9);
}

occ_value *as_float(occ_node *node, occ_value *x) {
    return x && occ_type_of(x) != OCC_FLOAT ? occ_converted(node, x, OCC_FLOAT) : x;
}

void replace_with_result(occ_node *node, occ_value *old, occ_value *result) {
    occ_value *y = same_shape(old, result) ? result : occ_reshaped(node, result, occ_shape_of(old));
    occ_replace(node, old, occ_converted(node, y, occ_type_of(old)));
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
    all[count + 1] = pass_size(node, parts);
    occ_call_with(node, loops, kernel, count + 2, all);
}
