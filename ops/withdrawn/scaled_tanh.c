#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static occ_expr *scaled_tanh_element(occ_node *node, occ_expr *const in[]) {
    occ_expr *x = occ_mul(in[0], occ_like(in[0], occ_attr_float(node, "beta")));
    return occ_mul(occ_unary(OCC_TANH, x), occ_like(x, occ_attr_float(node, "alpha")));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("ScaledTanh", "<alpha: float, beta: float>" FLOAT_TO_FLOAT),
            .since = 1,
            .elementwise = scaled_tanh_element})
