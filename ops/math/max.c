#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *max_element(occ_node *node, occ_expr *const in[]) {
    return combine_inputs(node, OCC_MAX, in);
}

OCC_PLUGIN({.schema = &onnx_Max, .since = 1, .elementwise = max_element})
