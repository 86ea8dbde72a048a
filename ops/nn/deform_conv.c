/* Samples the input under every tap of every window, and multiplies those rows by the weights.
 */
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/sample.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

enum { X, WEIGHTS, OFFSETS, BIAS, MASK };

/* [batch, outputs..., taps, offset groups, channels in one], so that a position is worked out once
 * for all those channels. */
static occ_value *sampled_rows(occ_node *node, const window *shape) {
    occ_value *x = occ_input(node, X), *offsets = working_input(node, OFFSETS),
              *mask = working_input(node, MASK);
    occ_expr *groups = size_attribute(node, "offset_group", 1),
             *taps = occ_product(node, shape->kernel), *batch = occ_dim(x, 0);
    occ_expr *channels =
        exact_quotient(node, "the number of channels", occ_dim(x, 1), "offset_group", groups);
    check_shape(
        node, "offset", occ_input(node, OFFSETS),
        occ_join(OCC_AXES(batch, occ_times(occ_mul(groups, taps), shape->rank)), shape->output));
    check_shape(node, "mask", occ_input(node, MASK),
                occ_join(OCC_AXES(batch, occ_mul(groups, taps)), shape->output));

    occ_index at = occ_index_over(
        node, occ_join(occ_join(OCC_AXES(batch), shape->output), OCC_AXES(taps, groups, channels)));
    occ_index pixel = occ_part(at, 1, at.rank - 3), inner = occ_part(at, at.rank - 3, at.rank);
    occ_index entry =
        occ_join(OCC_AXES(at.at[0], occ_add(occ_mul(inner.at[1], taps), inner.at[0])), pixel);
    occ_index from = OCC_AXES(at.at[0], occ_add(occ_mul(inner.at[1], channels), inner.at[2])),
              tap = occ_unravel(inner.at[0], shape->kernel);
    for (int axis = 0; axis < shape->rank; axis++) {
        occ_expr *origin =
            occ_sub(occ_mul(pixel.at[axis], shape->strides.at[axis]), shape->pads_begin.at[axis]);
        occ_expr *regular = occ_add(origin, occ_mul(tap.at[axis], shape->dilations.at[axis]));
        occ_expr *offset = occ_load(
            offsets, occ_with(entry, 1, occ_plus(occ_times(entry.at[1], shape->rank), axis)));
        occ_append(&from, occ_add(occ_cast(regular, occ_type_of(offsets)), offset));
    }
    occ_expr *sample =
        sampled(node, &(sampler){.image = x, .mode = SAMPLE_LINEAR, .outside = OUTSIDE_ZERO}, from);
    return occ_formula(node, at, mask ? occ_mul(sample, occ_load(mask, entry)) : sample);
}

static void deform_conv(occ_node *node) {
    occ_value *x = occ_input(node, X), *weights = working_input(node, WEIGHTS),
              *bias = working_input(node, BIAS);
    window shape = conv_window(node, x, occ_input(node, WEIGHTS), occ_input(node, BIAS));
    occ_expr *groups = size_attribute(node, "group", 1), *filters = occ_dim(weights, 0);
    occ_expr *batch = occ_dim(x, 0), *pixels = occ_product(node, shape.output);
    occ_expr *taps = occ_product(node, shape.kernel), *channels = occ_dim(weights, 1);
    occ_expr *depth = occ_mul(taps, channels), *each = occ_div(filters, groups);

    occ_value *rows = occ_reshaped(node, sampled_rows(node, &shape),
                                   OCC_AXES(batch, pixels, taps, groups, channels));
    rows = occ_reshaped(node, occ_transposed(node, rows, (const int[]){0, 3, 1, 2, 4}),
                        OCC_AXES(batch, groups, pixels, depth));
    weights = occ_reshaped(node, weights, OCC_AXES(groups, each, channels, taps));
    weights = occ_reshaped(node, occ_transposed(node, weights, (const int[]){0, 3, 2, 1}),
                           OCC_AXES(groups, depth, each));
    occ_value *y = occ_build(node, "MatMul", 13, rows, weights);
    y = occ_reshaped(node, occ_transposed(node, y, (const int[]){0, 1, 3, 2}),
                     occ_join(OCC_AXES(batch, filters), shape.output));
    occ_index at = occ_index_over(node, occ_shape_of(y));
    set_rounded_output(
        node, 0,
        bias ? occ_formula(node, at, occ_add(occ_load(y, at), occ_load(bias, OCC_AXES(at.at[1]))))
             : y);
}

OCC_PLUGIN({.schema = &onnx_DeformConv, .since = 19, .define = deform_conv})
