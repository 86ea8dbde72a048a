#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *thresholded_relu_element(occ_node *node, occ_expr *const in[]) {
    return thresholded_relu(in[0], occ_attr_float(node, "alpha"));
}

OCC_PLUGIN({.schema = &onnx_ThresholdedRelu, .since = 10, .elementwise = thresholded_relu_element})
