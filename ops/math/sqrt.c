#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sqrt_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_SQRT, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Sqrt, .since = 1, .elementwise = sqrt_element})
