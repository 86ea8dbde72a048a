#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *atanh_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ATANH, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Atanh, .since = 9, .elementwise = atanh_element})
