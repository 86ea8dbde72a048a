#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *abs_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ABS, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Abs, .since = 1, .elementwise = abs_element})
