#include <onnxcc/kit/quantise.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>

static bool is_single(const occ_value *parameter) {
    return occ_is(occ_count(parameter), 1);
}

static occ_expr *along_axis(occ_node *node, occ_value *parameter, const occ_value *x, int axis,
                            occ_expr *at) {
    occ_expr *length = occ_rank(parameter) == 1 ? occ_dim(parameter, 0) : occ_size(node, -1);
    occ_require(node, occ_or(occ_equal(length, occ_dim(x, axis)), occ_equals(length, 1)),
                "%s must have one value, or be a list with one for each element of axis %d of %s",
                occ_describe(parameter), axis, occ_describe(x));
    return occ_load_broadcast(parameter, OCC_AXES(at));
}

occ_expr *quantisation_parameter(occ_node *node, occ_value *parameter, occ_value *x, occ_index at) {
    if (!parameter)
        return NULL;
    occ_expr *block = occ_has_attr(node, "block_size") ? size_attribute(node, "block_size", 0)
                                                       : occ_size(node, 0);
    if (!occ_has_attr(node, "axis") || occ_rank(parameter) == 0 ||
        (is_single(parameter) && occ_is(block, 0)))
        return scalar_operand(node, "a scale or zero point for the whole tensor", parameter);
    int64_t given = occ_attr_int(node, "axis");
    int axis = occ_axis(node, "axis", given, occ_rank(x));
    if (occ_is(block, 0))
        return along_axis(node, parameter, x, axis, at.at[axis]);
    check_shape(node,
                occ_format(node, "with block_size %s, a scale or zero point", occ_show(block)),
                parameter, occ_with(occ_shape_of(x), axis, occ_ceil_div(occ_dim(x, axis), block)));
    return occ_load(parameter, occ_with(at, axis, occ_div(at.at[axis], block)));
}

void check_zero_point(occ_node *node, occ_value *zero_point, occ_value *scale) {
    if (zero_point && !(is_single(zero_point) && is_single(scale)))
        check_shape(node, "like its scale, the zero point", zero_point, occ_shape_of(scale));
}

occ_expr *matrix_parameter(occ_node *node, occ_value *parameter, occ_value *operand,
                           const product_terms *terms, bool is_left) {
    if (!parameter || is_single(parameter) || occ_rank(operand) == 1)
        return parameter ? occ_scalar(node, parameter) : NULL;
    occ_index at = is_left ? terms->left : terms->right;
    int summed = at.rank - (is_left ? 1 : 2), kept = at.rank - (is_left ? 2 : 1);
    if (occ_rank(parameter) == 1)
        return along_axis(node, parameter, operand, kept, at.at[kept]);
    occ_require_broadcast(node, parameter,
                          occ_with(occ_shape_of(operand), summed, occ_size(node, 1)));
    return occ_load_broadcast(parameter, occ_with(at, summed, occ_size(node, 0)));
}

occ_expr *filter_parameter(occ_node *node, occ_value *parameter, occ_value *weights,
                           const product_terms *terms) {
    if (!parameter || is_single(parameter))
        return parameter ? occ_scalar(node, parameter) : NULL;
    return along_axis(node, parameter, weights, 0, terms->right.at[0]);
}

occ_expr *centred(occ_expr *x, occ_expr *zero_point) {
    occ_type wide = occ_is_float(occ_expr_type(x)) ? OCC_FLOAT : OCC_INT32;
    return zero_point ? occ_sub(occ_cast(x, wide), occ_cast(zero_point, wide)) : occ_cast(x, wide);
}

occ_expr *quantised(occ_node *node, occ_expr *scaled, occ_expr *zero_point, occ_type type) {
    occ_type wide = working_type(occ_expr_type(scaled));
    occ_expr *y = occ_cast(scaled, wide);
    y = occ_is_float(type) ? y : occ_unary(OCC_ROUND, y);
    y = zero_point ? occ_add(y, occ_cast(zero_point, wide)) : y;
    if (occ_is_float(type))
        return flag_attribute_or(node, "saturate", true) ? saturated(y, type) : occ_cast(y, type);
    return occ_cast(occ_clamp(y, occ_cast(occ_lowest(node, type), wide),
                              occ_cast(occ_highest(node, type), wide)),
                    type);
}

occ_expr *requantised(occ_node *node, occ_expr *sum, occ_expr *left_scale, occ_expr *right_scale) {
    enum { SCALE = 6, ZERO_POINT };
    occ_expr *scale = occ_cast(occ_scalar(node, occ_input(node, SCALE)), OCC_FLOAT);
    occ_expr *zero_point = occ_scalar(node, occ_input(node, ZERO_POINT));
    occ_expr *factor =
        occ_div(occ_mul(occ_cast(left_scale, OCC_FLOAT), occ_cast(right_scale, OCC_FLOAT)), scale);
    return quantised(node, occ_mul(occ_cast(sum, OCC_FLOAT), factor), zero_point,
                     occ_expr_type(zero_point));
}

occ_type type_attribute_or(occ_node *node, const char *name, occ_type otherwise) {
    return occ_attr_int_or(node, name, 0) ? occ_attr_type(node, name) : otherwise;
}
