#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *tanh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_TANH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Tanh, .since = 1, .elementwise = tanh_element})
