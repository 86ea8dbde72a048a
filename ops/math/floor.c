#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *floor_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_FLOOR, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Floor, .since = 1, .elementwise = floor_element})
