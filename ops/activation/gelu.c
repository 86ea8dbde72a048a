#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *gelu_element(occ_node *node, occ_expr *const in[]) {
    return gelu(in[0], occ_attr_choice(node, "approximate", "none|tanh"));
}

OCC_PLUGIN({.schema = &onnx_Gelu, .since = 20, .elementwise = gelu_element})
