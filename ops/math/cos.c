#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *cos_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_COS, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Cos, .since = 7, .elementwise = cos_element})
