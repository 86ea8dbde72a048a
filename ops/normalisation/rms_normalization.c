#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void rms_normalization(occ_node *node) {
    check_precision(node, "stash_type");
    occ_value *x = widened(node, occ_input(node, 0)), *scale = occ_input(node, 1);
    moments about_zero = {NULL, variance_about(node, x, NULL, trailing_axes(node, x))};
    occ_value *y = scaled_and_shifted(node, standardised(node, x, about_zero), scale, NULL);
    occ_set_output(node, 0, occ_converted(node, y, occ_type_of(scale)));
}

OCC_PLUGIN({.schema = &onnx_RMSNormalization, .since = 23, .define = rms_normalization})
