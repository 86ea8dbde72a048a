#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* A 0 copies the input's size. Where a size follows from other dimensions, it is taken as meant,
 * and the run refuses the rare dimensions that make it a 0 with something else to copy. */
static occ_expr *copy_zero(occ_node *node, occ_value *x, int axis, occ_expr *size) {
    occ_expr *is_zero = occ_equals(size, 0);
    if (axis >= occ_rank(x)) {
        occ_require(node, occ_integer(node, OCC_BOOL, !occ_is(size, 0)),
                    "the shape has a 0 at position %d, but input %s has no such axis to copy", axis,
                    occ_describe(x));
        return size;
    }
    if (occ_is(size, 0) || occ_reads_data(size))
        return occ_select(is_zero, occ_dim(x, axis), size);
    (void)occ_can_hold(node, occ_or(occ_not(is_zero), occ_equals(occ_dim(x, axis), 0)));
    return size;
}

static void reshape(occ_node *node) {
    occ_value *x = occ_input(node, 0), *given = attribute_or_input(node, "shape", 1);
    if (!given)
        occ_refuse(node, "the attribute 'shape' is required");
    occ_shape asked = sizes_in(node, given), shape = asked, known = asked;
    occ_expr *inferred = occ_size(node, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_expr *is_inferred = occ_equals(asked.at[axis], -1);
        occ_require(node, occ_less_equal(occ_size(node, -1), asked.at[axis]),
                    "the shape %s has a size below -1", occ_show_shape(node, asked));
        if (!flag_attribute(node, "allowzero"))
            shape.at[axis] = copy_zero(node, x, axis, asked.at[axis]);
        known.at[axis] = occ_select(is_inferred, occ_size(node, 1), shape.at[axis]);
        inferred = occ_add(inferred, occ_cast(is_inferred, OCC_SIZE));
    }
    occ_require(node, occ_less_equal(inferred, occ_size(node, 1)),
                "the shape %s has more than one -1", occ_show_shape(node, asked));
    occ_expr *stated = occ_checked_product(node, known), *rest = occ_div(occ_count(x), stated);
    if (flag_attribute(node, "allowzero") && occ_is(inferred, 1) && occ_is(stated, 0))
        occ_refuse(node, "with allowzero, the shape %s cannot have both a 0 and a -1",
                   occ_show_shape(node, asked));
    for (int axis = 0; axis < shape.rank; axis++)
        shape.at[axis] = occ_select(occ_equals(asked.at[axis], -1), rest, shape.at[axis]);
    occ_set_output(node, 0, occ_reshaped(node, x, shape));
}

OCC_PLUGIN({.schema = &onnx_Reshape, .since = 1, .define = reshape})
