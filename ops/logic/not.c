#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *not_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_not(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Not, .since = 1, .elementwise = not_element})
