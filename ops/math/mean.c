#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *mean_element(occ_node *node, occ_expr *const in[]) {
    return occ_div(combine_inputs(node, OCC_ADD, in), occ_like(in[0], occ_input_count(node)));
}

OCC_PLUGIN({.schema = &onnx_Mean, .since = 1, .elementwise = mean_element})
