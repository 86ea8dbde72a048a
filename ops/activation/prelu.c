#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void prelu(occ_node *node) {
    occ_value *x = occ_input(node, 0), *slope = occ_input(node, 1);
    /* Before opset 7 there was no broadcasting, and a list of slopes had one for each channel. */
    if (occ_opset(node) < 7 && occ_rank(slope) == 1 && occ_rank(x) > 1)
        slope = aligned_with_axis(node, slope, 1, occ_rank(x));
    occ_require_broadcast(node, slope, occ_shape_of(x));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_set_output(
        node, 0, occ_formula(node, at, leaky_relu(occ_load(x, at), occ_load_broadcast(slope, at))));
}

OCC_PLUGIN({.schema = &onnx_PRelu, .since = 1, .define = prelu})
