#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void instance_normalization(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    occ_shape channels = OCC_AXES(occ_dim(x, 1));
    moments found = moments_of(node, x, axis_range(node, 2, occ_rank(x), occ_rank(x)));
    set_normalised(node, standardised(node, x, found),
                   channel_parameter(node, occ_input(node, 1), channels, x),
                   channel_parameter(node, occ_input(node, 2), channels, x));
}

OCC_PLUGIN({.schema = &onnx_InstanceNormalization, .since = 1, .define = instance_normalization})
