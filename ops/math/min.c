#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *min_element(occ_node *node, occ_expr *const in[]) {
    return combine_inputs(node, OCC_MIN, in);
}

OCC_PLUGIN({.schema = &onnx_Min, .since = 1, .elementwise = min_element})
