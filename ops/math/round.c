#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *round_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ROUND, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Round, .since = 11, .elementwise = round_element})
