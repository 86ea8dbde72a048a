#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *neg_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_NEG, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Neg, .since = 1, .elementwise = neg_element})
