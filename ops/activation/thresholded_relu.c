#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static occ_expr *thresholded_relu_element(occ_node *node, occ_expr *const in[]) {
    return thresholded_relu(in[0], occ_attr_float(node, "alpha"));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("ThresholdedRelu", "<alpha: float = 1.0>" FLOAT_TO_FLOAT),
            .since = 1,
            .elementwise = thresholded_relu_element},
           {.schema = &onnx_ThresholdedRelu, .since = 10, .elementwise = thresholded_relu_element})
