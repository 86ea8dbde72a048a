#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *celu_element(occ_node *node, occ_expr *const in[]) {
    occ_expr *x = in[0], *alpha = occ_like(x, occ_attr_float(node, "alpha")),
             *zero = occ_like(x, 0);
    occ_expr *curve = occ_mul(alpha, occ_unary(OCC_EXPM1, occ_div(x, alpha)));
    return occ_add(occ_max(x, zero), occ_min(curve, zero));
}

OCC_PLUGIN({.schema = &onnx_Celu, .since = 12, .elementwise = celu_element})
