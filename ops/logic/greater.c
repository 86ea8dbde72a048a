#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *greater_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_less(in[1], in[0]);
}

OCC_PLUGIN({.schema = &onnx_Greater, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Greater, .since = 7, .elementwise = greater_element})
