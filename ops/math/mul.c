#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *mul_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_mul(in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Mul, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Mul, .since = 7, .elementwise = mul_element})
