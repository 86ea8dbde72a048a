#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *and_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_and(in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_And, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_And, .since = 7, .elementwise = and_element})
