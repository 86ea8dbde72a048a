#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *hard_sigmoid_element(occ_node *node, occ_expr *const in[]) {
    return hard_sigmoid(in[0], occ_attr_float(node, "alpha"), occ_attr_float(node, "beta"));
}

OCC_PLUGIN({.schema = &onnx_HardSigmoid, .since = 1, .elementwise = hard_sigmoid_element})
