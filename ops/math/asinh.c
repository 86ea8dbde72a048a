#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *asinh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ASINH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Asinh, .since = 9, .elementwise = asinh_element})
