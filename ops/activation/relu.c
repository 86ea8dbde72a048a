#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *relu_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_max(in[0], occ_like(in[0], 0));
}

OCC_PLUGIN({.schema = &onnx_Relu, .since = 1, .elementwise = relu_element})
