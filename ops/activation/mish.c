#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *mish_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_mul(in[0], occ_unary(OCC_TANH, softplus(in[0])));
}

OCC_PLUGIN({.schema = &onnx_Mish, .since = 18, .elementwise = mish_element})
