#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *equal_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_equal(in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Equal, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Equal, .since = 7, .elementwise = equal_element})
