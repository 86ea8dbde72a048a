#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *reciprocal_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_div(occ_like(in[0], 1), in[0]);
}

OCC_PLUGIN({.schema = &onnx_Reciprocal, .since = 1, .elementwise = reciprocal_element})
