#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *selu_element(occ_node *node, occ_expr *const in[]) {
    return occ_mul(elu(in[0], occ_attr_float(node, "alpha")),
                   occ_like(in[0], occ_attr_float(node, "gamma")));
}

OCC_PLUGIN({.schema = &onnx_Selu, .since = 1, .elementwise = selu_element})
