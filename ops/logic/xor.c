#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *xor_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_binary(OCC_XOR, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Xor, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Xor, .since = 7, .elementwise = xor_element})
