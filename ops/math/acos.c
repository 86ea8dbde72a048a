#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *acos_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ACOS, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Acos, .since = 7, .elementwise = acos_element})
