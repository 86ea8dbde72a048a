#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *tan_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_TAN, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Tan, .since = 7, .elementwise = tan_element})
