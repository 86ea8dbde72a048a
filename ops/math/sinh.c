#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sinh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_SINH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Sinh, .since = 9, .elementwise = sinh_element})
