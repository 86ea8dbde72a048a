#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *log1p_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_LOG1P, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Log1p, .since = 29, .elementwise = log1p_element})
