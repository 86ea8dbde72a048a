#include <onnxcc/kit/normalise.h>

#include <onnxcc/kit/elementwise.h>

occ_value *variance_about(occ_node *node, occ_value *x, occ_value *mean, axis_set axes) {
    reduction each = reduction_of(node, x, axes);
    occ_expr *gap = mean ? occ_sub(occ_load(x, each.source), occ_load(mean, each.at))
                         : occ_load(x, each.source);
    return occ_formula(node, each.at, mean_over(each, occ_mul(gap, gap)));
}

moments moments_of(occ_node *node, occ_value *x, axis_set axes) {
    reduction each = reduction_of(node, x, axes);
    occ_value *mean = occ_formula(node, each.at, mean_over(each, occ_load(x, each.source)));
    return (moments){mean, variance_about(node, x, mean, axes)};
}

occ_value *inverse_deviation(occ_node *node, occ_value *variance) {
    occ_index at = occ_index_over(node, occ_shape_of(variance));
    occ_expr *spread = occ_load(variance, at);
    spread = occ_add(spread, occ_like(spread, occ_attr_float(node, "epsilon")));
    return occ_formula(node, at, occ_div(occ_like(spread, 1), occ_sqrt(spread)));
}

occ_value *standardised(occ_node *node, occ_value *x, moments used) {
    occ_value *factor = inverse_deviation(node, used.variance);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *gap =
        used.mean ? occ_sub(occ_load(x, at), occ_load_broadcast(used.mean, at)) : occ_load(x, at);
    return occ_formula(node, at, occ_mul(gap, occ_load_broadcast(factor, at)));
}

static occ_expr *parameter_at(occ_node *node, occ_value *parameter, const occ_value *x,
                              occ_index at) {
    occ_require_broadcast(node, parameter, occ_shape_of(x));
    return occ_cast(occ_load_broadcast(parameter, at), occ_type_of(x));
}

occ_value *scaled_and_shifted(occ_node *node, occ_value *x, occ_value *scale, occ_value *bias) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *y = occ_mul(occ_load(x, at), parameter_at(node, scale, x, at));
    return occ_formula(node, at, bias ? occ_add(y, parameter_at(node, bias, x, at)) : y);
}

void set_normalised(occ_node *node, occ_value *x, occ_value *scale, occ_value *bias) {
    occ_set_output(node, 0,
                   occ_converted(node, scaled_and_shifted(node, x, scale, bias),
                                 occ_type_of(occ_input(node, 0))));
}

axis_set trailing_axes(occ_node *node, const occ_value *x) {
    return axis_range(node, occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(x)),
                      occ_rank(x), occ_rank(x));
}

occ_value *channel_parameter(occ_node *node, occ_value *given, occ_shape each, const occ_value *x) {
    bool fits = occ_rank(given) == each.rank;
    for (int axis = 0; fits && axis < each.rank; axis++)
        fits = occ_can_hold(node, occ_equal(occ_dim(given, axis), each.at[axis]));
    if (!fits)
        occ_refuse(node, "%s must have the shape %s, to match the channels of input %s",
                   occ_describe(given), occ_show_shape(node, each),
                   occ_describe(occ_input(node, 0)));
    return aligned_with_axis(node, occ_converted(node, given, occ_type_of(x)), 1, occ_rank(x));
}
