#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void eye_like(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_rank(node, "input", x, 2);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *diagonal = occ_cast(occ_sub(at.at[1], at.at[0]), OCC_INT64);
    occ_set_output(
        node, 0,
        occ_formula(node, at,
                    occ_cast(occ_equals(diagonal, occ_attr_int(node, "k")), stated_type(node))));
}

OCC_PLUGIN({.schema = &onnx_EyeLike, .since = 9, .define = eye_like})
