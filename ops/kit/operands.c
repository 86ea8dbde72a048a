#include <onnxcc/kit/operands.h>

occ_value *attribute_or_input(occ_node *node, const char *name, int position) {
    return occ_has_attr(node, name) ? occ_attr_constant(node, name) : occ_input(node, position);
}

occ_shape sizes_in(occ_node *node, occ_value *list) {
    if (list && occ_rank(list) != 1)
        occ_refuse(node, "%s must be a list, with one axis", occ_describe(list));
    occ_shape sizes = {0};
    for (int i = 0, count = list ? occ_length(node, list) : 0; i < count; i++)
        occ_append(&sizes, occ_cast(occ_element(list, i), OCC_SIZE));
    return sizes;
}

occ_value *as_list(occ_node *node, occ_value *x) {
    return occ_rank(x) == 0 ? occ_reshaped(node, x, OCC_AXES(occ_size(node, 1))) : x;
}

occ_shape filled(int rank, occ_expr *size) {
    occ_shape shape = {0};
    while (shape.rank < rank)
        occ_append(&shape, size);
    return shape;
}

static occ_shape checked_axes(occ_node *node, occ_value *list, int rank) {
    occ_shape given = sizes_in(node, list), axes = given;
    if (rank > OCC_MAX_RANK)
        occ_refuse(node, "a tensor passes the limit of %d axes", OCC_MAX_RANK);
    if (given.rank > rank)
        occ_refuse(node, "the axes %s are too many for a tensor of rank %d",
                   occ_show_shape(node, given), rank);
    for (int i = 0; i < axes.rank; i++) {
        axes.at[i] = occ_from_end(given.at[i], occ_size(node, rank));
        occ_require(node, occ_within(axes.at[i], occ_size(node, rank)),
                    "the axes %s must each be from %d to %d", occ_show_shape(node, given), -rank,
                    rank - 1);
        for (int j = 0; j < i; j++)
            occ_require(node, occ_not(occ_equal(axes.at[i], axes.at[j])),
                        "the axes %s name one axis twice", occ_show_shape(node, given));
    }
    return axes;
}

axis_set axes_in(occ_node *node, occ_value *list, int rank) {
    occ_shape listed = checked_axes(node, list, rank);
    axis_set axes = axis_range(node, 0, 0, rank);
    for (int axis = 0; axis < rank; axis++)
        for (int i = 0; i < listed.rank; i++)
            axes.has[axis] = occ_or(axes.has[axis], occ_equals(listed.at[i], axis));
    axes.count = listed.rank;
    return axes;
}

axis_set axis_range(occ_node *node, int first, int end, int rank) {
    axis_set axes = {.count = end > first ? end - first : 0};
    for (int axis = 0; axis < rank; axis++)
        axes.has[axis] = occ_integer(node, OCC_BOOL, axis >= first && axis < end);
    return axes;
}

occ_shape without_axes(occ_node *node, occ_shape shape, axis_set axes) {
    occ_shape rest = occ_part(shape, 0, shape.rank - axes.count);
    occ_expr *position = occ_size(node, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_expr *stays = occ_not(axes.has[axis]);
        for (int i = axis > axes.count ? axis - axes.count : 0; i < axis && i < rest.rank; i++)
            rest.at[i] =
                occ_select(occ_and(stays, occ_equals(position, i)), shape.at[axis], rest.at[i]);
        position = occ_add(position, occ_cast(stays, OCC_SIZE));
    }
    return rest;
}

occ_shape spread_over_axes(occ_node *node, occ_value *axes, occ_shape values, const char *name,
                           occ_shape otherwise) {
    occ_shape listed = checked_axes(node, axes, otherwise.rank);
    if (axes ? values.rank != listed.rank : values.rank > otherwise.rank)
        occ_refuse(node, "%s is for %s, but there are %d", name,
                   occ_plural(node, values.rank, "axis", "axes"),
                   axes ? listed.rank : otherwise.rank);
    for (int axis = 0; axis < otherwise.rank; axis++)
        for (int i = 0; i < values.rank; i++)
            otherwise.at[axis] =
                occ_select(occ_equals(axes ? listed.at[i] : occ_size(node, i), axis), values.at[i],
                           otherwise.at[axis]);
    return otherwise;
}
