#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *less_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_less(in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Less, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Less, .since = 7, .elementwise = less_element})
