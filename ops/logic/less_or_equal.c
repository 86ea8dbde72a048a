#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *less_or_equal_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_less_equal(in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_LessOrEqual, .since = 12, .elementwise = less_or_equal_element})
