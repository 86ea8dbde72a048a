#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sum_element(occ_node *node, occ_expr *const in[]) {
    return combine_inputs(node, OCC_ADD, in);
}

OCC_PLUGIN({.schema = &onnx_Sum, .since = 1, .elementwise = sum_element})
