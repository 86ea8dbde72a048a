#include <onnxcc/kit/pool.h>

#include <onnxcc/kit/checks.h>

pool pool_over(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    pool each = {.shape = pool_window(node, x)};
    each.at = occ_index_over(node, occ_join(occ_part(occ_shape_of(x), 0, 2), each.shape.output));
    each.taps = taps_inside(node, &each.shape, occ_part(each.at, 2, each.at.rank));
    each.element = occ_load(x, occ_join(occ_part(each.at, 0, 2), each.taps.source));
    return each;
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

occ_expr *count_to_average(occ_node *node, pool each) {
    return flag_attribute(node, "count_include_pad") ? count_with_pads(node, each)
                                                     : each.taps.count;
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
