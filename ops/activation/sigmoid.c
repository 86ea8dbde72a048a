#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *sigmoid_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return sigmoid(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Sigmoid, .since = 1, .elementwise = sigmoid_element})
