#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *softplus_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return softplus(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Softplus, .since = 1, .elementwise = softplus_element})
