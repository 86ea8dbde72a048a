#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sigmoid_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return sigmoid(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Sigmoid, .since = 1, .elementwise = sigmoid_element})
