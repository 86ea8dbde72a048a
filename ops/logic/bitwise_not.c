#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bitwise_not_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_not(in[0]);
}

OCC_PLUGIN({.schema = &onnx_BitwiseNot, .since = 18, .elementwise = bitwise_not_element})
