#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bitwise_xor_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_binary(OCC_XOR, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_BitwiseXor, .since = 18, .elementwise = bitwise_xor_element})
