#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void layer_normalization(occ_node *node) {
    check_precision(node, "stash_type");
    occ_value *x = widened(node, occ_input(node, 0));
    moments found = moments_of(node, x, trailing_axes(node, x));
    set_normalised(node, standardised(node, x, found), occ_input(node, 1), occ_input(node, 2));
    occ_type stash = occ_attr_type(node, "stash_type");
    occ_set_output(node, 1, occ_converted(node, found.mean, stash));
    occ_set_output(node, 2, occ_converted(node, inverse_deviation(node, found.variance), stash));
}

OCC_PLUGIN({.schema = &onnx_LayerNormalization, .since = 17, .define = layer_normalization})
