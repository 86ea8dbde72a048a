#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *leaky_relu_element(occ_node *node, occ_expr *const in[]) {
    return leaky_relu(in[0], occ_like(in[0], occ_attr_float(node, "alpha")));
}

OCC_PLUGIN({.schema = &onnx_LeakyRelu, .since = 1, .elementwise = leaky_relu_element})
