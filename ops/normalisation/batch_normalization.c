#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_value *running_average(occ_node *node, occ_value *old, occ_value *current) {
    occ_index at = occ_index_over(node, occ_shape_of(old));
    occ_expr *now = occ_load(occ_reshaped(node, current, occ_shape_of(old)), at);
    double momentum = occ_attr_float(node, "momentum");
    occ_expr *kept =
        occ_mul(occ_cast(occ_load(old, at), occ_type_of(current)), occ_like(now, momentum));
    return occ_formula(
        node, at,
        occ_cast(occ_add(kept, occ_mul(now, occ_like(now, 1 - momentum))), occ_type_of(old)));
}

static moments batch_moments(occ_node *node, occ_value *x, int parameter_rank) {
    axis_set axes = axis_range(node, parameter_rank + 1, occ_rank(x), occ_rank(x));
    axes.has[0] = occ_integer(node, OCC_BOOL, true);
    axes.count++;
    moments batch = moments_of(node, x, axes);
    occ_value *found[] = {batch.mean, batch.variance};
    for (int i = 0; i < 2; i++) {
        occ_value *old = occ_input(node, 3 + i);
        occ_set_output(node, 1 + i, running_average(node, old, found[i]));
        occ_set_output(
            node, 3 + i,
            occ_converted(node, occ_reshaped(node, found[i], occ_shape_of(old)), occ_type_of(old)));
    }
    return batch;
}

static void batch_normalization(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    /* Before opset 9, spatial = 0 gave each position its own parameters. */
    int end = flag_attribute_or(node, "spatial", true) || occ_rank(x) < 2 ? 2 : occ_rank(x);
    occ_shape each =
        occ_rank(x) == 1 ? OCC_AXES(occ_size(node, 1)) : occ_part(occ_shape_of(x), 1, end);
    occ_value *parameters[4];
    for (int i = 0; i < 4; i++)
        parameters[i] = channel_parameter(node, occ_input(node, 1 + i), each, x);
    moments used = {parameters[2], parameters[3]};
    if (flag_attribute_or(node, "training_mode", occ_wants_output(node, 1)))
        used = batch_moments(node, x, each.rank);
    set_normalised(node, standardised(node, x, used), parameters[0], parameters[1]);
}

OCC_PLUGIN({.schema = &onnx_BatchNormalization, .since = 1, .define = batch_normalization})
