#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *swish_element(occ_node *node, occ_expr *const in[]) {
    return occ_mul(in[0], sigmoid(occ_mul(in[0], occ_like(in[0], occ_attr_float(node, "alpha")))));
}

OCC_PLUGIN({.schema = &onnx_Swish, .since = 24, .elementwise = swish_element})
