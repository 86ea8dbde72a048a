#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void lp_normalization(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    long long p = occ_attr_int(node, "p");
    if (p != 1 && p != 2)
        occ_refuse(node, "p is %lld, but must be 1 or 2", p);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(x));
    reduction each = reduction_of(node, x, axis_range(node, axis, axis + 1, occ_rank(x)));
    occ_value *norms =
        occ_formula(node, each.at, norm_of_order(each.over, occ_load(x, each.source), (double)p));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *norm = occ_load_broadcast(norms, at);
    occ_expr *y = occ_select(occ_equals(norm, 0), norm, occ_div(occ_load(x, at), norm));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, occ_type_of(occ_input(node, 0)))));
}

OCC_PLUGIN({.schema = &onnx_LpNormalization, .since = 1, .define = lp_normalization})
