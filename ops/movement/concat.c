#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_shape joined_shape(occ_node *node, int joined) {
    occ_value *first = occ_input(node, 0);
    occ_shape shape = occ_shape_of(first);
    for (int i = 1; i < occ_input_count(node); i++) {
        occ_value *x = occ_input(node, i);
        if (occ_rank(x) != shape.rank)
            occ_refuse(node, "the inputs %s and %s differ in rank", occ_describe(first),
                       occ_describe(x));
        for (int axis = 0; axis < shape.rank; axis++) {
            occ_expr *size = shape.at[axis], *other = occ_dim(x, axis);
            shape.at[axis] =
                axis == joined
                    ? occ_add(size, other)
                    : occ_same(node, size, other,
                               "the inputs %s and %s differ on axis %d, but are joined on axis %d",
                               occ_describe(first), occ_describe(x), axis, joined);
        }
    }
    return shape;
}

static void concat(occ_node *node) {
    int axis =
        occ_axis(node, "axis", occ_attr_int_or(node, "axis", 1), occ_rank(occ_input(node, 0)));
    if (occ_input_count(node) == 1) {
        occ_set_output(node, 0, occ_input(node, 0));
        return;
    }
    occ_shape shape = joined_shape(node, axis);
    occ_value *y = occ_tensor(node, occ_type_of(occ_input(node, 0)), shape);
    occ_expr *start = occ_size(node, 0);
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *x = occ_input(node, i);
        occ_index at = occ_index_over(node, occ_shape_of(x));
        occ_assign(node, at, y, occ_with(at, axis, occ_add(start, at.at[axis])), occ_load(x, at));
        start = occ_add(start, occ_dim(x, axis));
    }
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_Concat, .since = 1, .define = concat})
