#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

static void compress(occ_node *node) {
    occ_value *x = occ_input(node, 0), *condition = occ_input(node, 1);
    check_least_rank(node, "input", x, 1);
    check_rank(node, "condition", condition, 1);
    if (!occ_has_attr(node, "axis"))
        x = occ_reshaped(node, x, OCC_AXES(occ_count(x)));
    int axis = occ_axis(node, "axis", occ_attr_int_or(node, "axis", 0), occ_rank(x));

    /* A condition that is longer than the axis is an error only where it selects something. */
    occ_value *kept = true_positions(node, condition);
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, occ_dim(kept, 0)));
    occ_expr *from = occ_load(kept, OCC_AXES(at.at[axis]));
    if (!occ_is(occ_less_equal(occ_dim(condition, 0), occ_dim(x, axis)), 1))
        from = occ_checked(from, occ_dim(x, axis));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, occ_with(at, axis, from))));
}

OCC_PLUGIN({.schema = &onnx_Compress, .since = 9, .define = compress})
