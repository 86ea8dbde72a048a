#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *acosh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ACOSH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Acosh, .since = 9, .elementwise = acosh_element})
