#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *is_nan_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_is_nan(in[0]);
}

OCC_PLUGIN({.schema = &onnx_IsNaN, .since = 9, .elementwise = is_nan_element})
