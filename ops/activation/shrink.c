#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *shrink_element(occ_node *node, occ_expr *const in[]) {
    occ_type type = occ_expr_type(in[0]);
    occ_expr *x = occ_is_float(type) ? in[0] : occ_cast(in[0], OCC_DOUBLE);
    occ_expr *edge = occ_like(x, occ_attr_float(node, "lambd")),
             *bias = occ_like(x, occ_attr_float(node, "bias"));
    occ_expr *above = occ_select(occ_less(edge, x), occ_sub(x, bias), occ_like(x, 0));
    return occ_cast(occ_select(occ_less(x, occ_neg(edge)), occ_add(x, bias), above), type);
}

OCC_PLUGIN({.schema = &onnx_Shrink, .since = 9, .elementwise = shrink_element})
