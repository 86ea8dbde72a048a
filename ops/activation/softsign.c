#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *softsign_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return softsign(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Softsign, .since = 1, .elementwise = softsign_element})
