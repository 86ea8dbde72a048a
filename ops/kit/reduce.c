#include <onnxcc/kit/reduce.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>

reduction reduction_of(occ_node *node, occ_value *x, axis_set axes) {
    occ_shape kept = occ_shape_of(x), spanned = kept;
    occ_expr *one = occ_size(node, 1);
    for (int axis = 0; axis < kept.rank; axis++) {
        spanned.at[axis] = occ_select(axes.has[axis], kept.at[axis], one);
        kept.at[axis] = occ_select(axes.has[axis], one, kept.at[axis]);
    }
    reduction each = {axes, occ_index_over(node, kept), occ_index_over(node, spanned), kept,
                      occ_product(node, spanned)};
    for (int axis = 0; axis < kept.rank; axis++)
        each.source.at[axis] = occ_add(each.at.at[axis], each.over.at[axis]);
    return each;
}

occ_value *reduced(occ_node *node, occ_op op, occ_value *x, axis_set axes) {
    reduction each = reduction_of(node, x, axes);
    return occ_formula(node, each.at, occ_reduce(op, each.over, occ_load(x, each.source)));
}

occ_expr *average(occ_expr *total, occ_expr *count) {
    occ_type type = occ_expr_type(total), working = working_type(type);
    return occ_cast(occ_div(occ_cast(total, working), occ_cast(count, working)), type);
}

occ_expr *mean_over(reduction each, occ_expr *element) {
    occ_type type = occ_expr_type(element);
    return occ_cast(average(occ_sum(each.over, type == OCC_INT32 || type == OCC_UINT32
                                                   ? occ_cast(element, OCC_INT64)
                                                   : element),
                            each.count),
                    type);
}

occ_expr *norm_of_order(occ_index over, occ_expr *element, double order) {
    occ_expr *total = occ_sum(over, occ_binary(OCC_POW, order == 2 ? element : occ_abs(element),
                                               occ_like(element, order)));
    return order == 2 ? occ_sqrt(total) : occ_binary(OCC_POW, total, occ_like(total, 1 / order));
}

occ_expr *position_within(occ_node *node, occ_index at, occ_shape shape, axis_set axes) {
    occ_expr *position = occ_size(node, 0);
    for (int axis = 0; axis < shape.rank; axis++)
        position = occ_select(axes.has[axis],
                              occ_add(occ_mul(position, shape.at[axis]), at.at[axis]), position);
    return position;
}

/* A NaN is the extreme wherever there is one, though it equals nothing. */
occ_value *position_of(occ_node *node, occ_value *x, occ_value *extreme, axis_set axes,
                       occ_op which) {
    reduction each = reduction_of(node, x, axes);
    occ_expr *element = occ_load(x, each.source);
    occ_expr *matches = occ_or(occ_equal(element, occ_load(extreme, each.at)), occ_is_nan(element));
    occ_expr *position = position_within(node, each.source, occ_shape_of(x), axes);
    occ_expr *nowhere = which == OCC_MIN ? each.count : occ_size(node, 0);
    return occ_formula(node, each.at,
                       occ_reduce(which, each.over, occ_select(matches, position, nowhere)));
}

static void set_result(occ_node *node, occ_value *y, axis_set axes) {
    if (!flag_attribute(node, "keepdims"))
        y = occ_reshaped(node, y, without_axes(node, occ_shape_of(occ_input(node, 0)), axes));
    occ_set_output(node, 0, y);
}

axis_set axes_to_reduce(occ_node *node) {
    int rank = occ_rank(occ_input(node, 0));
    axis_set axes = axes_in(node, attribute_or_input(node, "axes", 1), rank);
    bool means_all = axes.count == 0 && !flag_attribute(node, "noop_with_empty_axes");
    return means_all ? axis_range(node, 0, rank, rank) : axes;
}

void define_reduction(occ_node *node,
                      occ_expr *(*result)(occ_node *node, occ_value *x, reduction each)) {
    occ_value *x = occ_input(node, 0);
    axis_set axes = axes_to_reduce(node);
    reduction each = reduction_of(node, x, axes);
    set_result(node, occ_formula(node, each.at, occ_cast(result(node, x, each), occ_type_of(x))),
               axes);
}

void define_position_of_extreme(occ_node *node, occ_op extreme) {
    occ_value *x = occ_input(node, 0);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(x));
    occ_require(node, occ_less(occ_size(node, 0), occ_dim(x, axis)), "axis %d of input %s is empty",
                axis, occ_describe(x));
    axis_set axes = axis_range(node, axis, axis + 1, occ_rank(x));
    occ_op which = flag_attribute(node, "select_last_index") ? OCC_MAX : OCC_MIN;
    set_result(node, position_of(node, x, reduced(node, extreme, x, axes), axes, which), axes);
}
