#include <onnxcc/kit/pool.h>

pool pool_of(occ_node *node, occ_value *x, const window *shape) {
    pool each = {.shape = *shape};
    each.at = occ_index_over(node, occ_join(occ_part(occ_shape_of(x), 0, 2), each.shape.output));
    each.taps = taps_inside(node, &each.shape, occ_part(each.at, 2, each.at.rank));
    each.element = occ_load(x, occ_join(occ_part(each.at, 0, 2), each.taps.source));
    return each;
}

pool pool_over(occ_node *node) {
    window shape = pool_window(node, occ_input(node, 0));
    return pool_of(node, occ_input(node, 0), &shape);
}

/* With ceil_mode a window can reach beyond the pads, and the spec does not say whether that part
 * counts. PyTorch and ONNX Runtime leave it out. ONNX's own results, which cover only dilated
 * windows, count it; PyTorch has no such windows. */
static occ_expr *count_with_pads(occ_node *node, pool each) {
    window padded = each.shape;
    for (int axis = 0; axis < padded.rank; axis++) {
        if (!occ_is(padded.dilations.at[axis], 1))
            return occ_product(node, padded.kernel);
        padded.input.at[axis] = occ_add(
            padded.input.at[axis], occ_add(padded.pads_begin.at[axis], padded.pads_end.at[axis]));
        padded.pads_begin.at[axis] = occ_size(node, 0);
    }
    return taps_inside(node, &padded, occ_part(each.at, 2, each.at.rank)).count;
}

occ_expr *count_to_average(occ_node *node, pool each, bool counts_pads) {
    return counts_pads ? count_with_pads(node, each) : each.taps.count;
}

occ_value *largest_in_windows(occ_node *node, occ_value *x, const window *shape) {
    pool each = pool_of(node, x, shape);
    return occ_formula(node, each.at, occ_reduce(OCC_MAX, each.taps.over, each.element));
}

occ_value *mean_of_windows(occ_node *node, occ_value *x, const window *shape, bool counts_pads) {
    pool each = pool_of(node, x, shape);
    occ_expr *total = occ_sum(each.taps.over, each.element);
    return occ_formula(node, each.at, average(total, count_to_average(node, each, counts_pads)));
}

reduction whole_image(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    if (occ_rank(x) < 2)
        occ_refuse(node, "input %s needs a batch axis and a channel axis", occ_describe(x));
    return reduction_of(node, x, axis_range(node, 2, occ_rank(x), occ_rank(x)));
}

occ_expr *lp_norm(occ_node *node, occ_index over, occ_expr *element) {
    double order =
        occ_opset(node) < 2 ? occ_attr_float(node, "p") : (double)occ_attr_int(node, "p");
    if (!(order > 0))
        occ_refuse(node, "p is %g, but must be above 0", order);
    return norm_of_order(over, element, order);
}
