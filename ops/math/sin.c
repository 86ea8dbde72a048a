#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sin_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_SIN, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Sin, .since = 7, .elementwise = sin_element})
