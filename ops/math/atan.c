#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *atan_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ATAN, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Atan, .since = 7, .elementwise = atan_element})
