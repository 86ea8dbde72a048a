#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *greater_or_equal_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_less_equal(in[1], in[0]);
}

OCC_PLUGIN({.schema = &onnx_GreaterOrEqual, .since = 12, .elementwise = greater_or_equal_element})
