#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *cosh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_COSH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Cosh, .since = 9, .elementwise = cosh_element})
