#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *elu_element(occ_node *node, occ_expr *const in[]) {
    return elu(in[0], occ_attr_float(node, "alpha"));
}

OCC_PLUGIN({.schema = &onnx_Elu, .since = 1, .elementwise = elu_element})
