#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *exp_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_EXP, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Exp, .since = 1, .elementwise = exp_element})
