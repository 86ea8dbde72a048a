#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *expm1_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_EXPM1, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Expm1, .since = 29, .elementwise = expm1_element})
