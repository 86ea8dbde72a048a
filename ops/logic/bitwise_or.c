#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bitwise_or_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_binary(OCC_OR, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_BitwiseOr, .since = 18, .elementwise = bitwise_or_element})
