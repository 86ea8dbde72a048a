#include <onnxcc/kit/elementwise.h>

#include <onnxcc/kit/checks.h>

occ_value *aligned_with_axis(occ_node *node, occ_value *x, int axis, int rank) {
    occ_shape shape = occ_shape_of(x);
    while (shape.rank < rank - axis)
        occ_append(&shape, occ_size(node, 1));
    return occ_reshaped(node, x, shape);
}

void broadcast_as_before_7(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    if (!occ_attr_int(node, "broadcast"))
        check_shape(node, "without broadcast, the second input", b, occ_shape_of(a));
    else if (occ_has_attr(node, "axis") && occ_rank(b) > 0) {
        int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(a));
        if (axis + occ_rank(b) > occ_rank(a))
            occ_refuse(node, "%s does not fit into %s from axis %d on", occ_describe(b),
                       occ_describe(a), axis);
        b = aligned_with_axis(node, b, axis, occ_rank(a));
    }
    occ_require_broadcast(node, b, occ_shape_of(a));
    occ_set_output(node, 0, occ_build(node, occ_op_type(node), 14, a, b));
}

/* In halves, so that many inputs do not make a deep expression. */
static occ_expr *combine(occ_op op, int count, occ_expr *const in[]) {
    enum { IN_ORDER = 16 };
    if (count == 1)
        return in[0];
    int front = count > IN_ORDER ? count / 2 : count - 1;
    return occ_binary(op, combine(op, front, in), combine(op, count - front, in + front));
}

occ_expr *combine_inputs(occ_node *node, occ_op op, occ_expr *const in[]) {
    for (int i = 1; occ_opset(node) < 8 && i < occ_input_count(node); i++)
        check_shape(node, "before opset 8, each input", occ_input(node, i),
                    occ_shape_of(occ_input(node, 0)));
    return combine(op, occ_input_count(node), in);
}
