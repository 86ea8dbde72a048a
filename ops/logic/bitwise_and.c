#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bitwise_and_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_binary(OCC_AND, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_BitwiseAnd, .since = 18, .elementwise = bitwise_and_element})
