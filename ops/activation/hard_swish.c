#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *hard_swish_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_mul(in[0], hard_sigmoid(in[0], 1.0 / 6, 0.5));
}

OCC_PLUGIN({.schema = &onnx_HardSwish, .since = 14, .elementwise = hard_swish_element})
