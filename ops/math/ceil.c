#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *ceil_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_CEIL, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Ceil, .since = 1, .elementwise = ceil_element})
