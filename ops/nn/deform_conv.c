/* Samples the input under every tap of every window, and multiplies the weights by those columns.
 */
#include <onnxcc/plugin.h>

#include "common/checks.h"
#include "common/convert.h"
#include "common/sample.h"
#include "common/window.h"
#include "schemas.h"

enum { X, WEIGHTS, OFFSETS, BIAS, MASK };

/* [batch * offset groups, channels in a group, taps, outputs...] */
static occ_value *sampled_columns(occ_node *node, const window *shape) {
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
        node, occ_join(OCC_AXES(occ_mul(batch, groups), channels, taps), shape->output));
    occ_expr *image = occ_div(at.at[0], groups), *group = occ_mod(at.at[0], groups);
    occ_index entry = occ_join(OCC_AXES(image, occ_add(occ_mul(group, taps), at.at[2])),
                               occ_part(at, 3, at.rank));
    occ_index from = OCC_AXES(image, occ_add(occ_mul(group, channels), at.at[1])),
              tap = occ_unravel(at.at[2], shape->kernel);
    for (int axis = 0; axis < shape->rank; axis++) {
        occ_expr *origin =
            occ_sub(occ_mul(at.at[3 + axis], shape->strides.at[axis]), shape->pads_begin.at[axis]);
        occ_expr *regular = occ_add(origin, occ_mul(tap.at[axis], shape->dilations.at[axis]));
        occ_expr *offset = occ_load(
            offsets, occ_with(entry, 1, occ_plus(occ_times(entry.at[1], shape->rank), axis)));
        occ_append(&from, occ_add(occ_cast(regular, occ_type_of(offsets)), offset));
    }
    occ_expr *sample =
        sampled(node, &(sampler){.image = x, .mode = SAMPLE_LINEAR, .outside = OUTSIDE_ZERO}, from);
    return formula_across_channels(node, at,
                                   mask ? occ_mul(sample, occ_load(mask, entry)) : sample);
}

static void deform_conv(occ_node *node) {
    occ_value *x = occ_input(node, X), *weights = working_input(node, WEIGHTS),
              *bias = working_input(node, BIAS);
    window shape = conv_window(node, x, occ_input(node, WEIGHTS), occ_input(node, BIAS));
    occ_expr *groups = size_attribute(node, "group", 1), *filters = occ_dim(weights, 0);
    occ_expr *depth = occ_mul(occ_dim(weights, 1), occ_product(node, shape.kernel));
    occ_value *columns =
        occ_reshaped(node, sampled_columns(node, &shape),
                     OCC_AXES(occ_dim(x, 0), groups, depth, occ_product(node, shape.output)));
    occ_value *y = occ_build(
        node, "MatMul", 13,
        occ_reshaped(node, weights, OCC_AXES(groups, occ_div(filters, groups), depth)), columns);
    y = occ_reshaped(node, y, occ_join(OCC_AXES(occ_dim(x, 0), filters), shape.output));
    occ_index at = occ_index_over(node, occ_shape_of(y));
    set_rounded_output(
        node, 0,
        bias ? occ_formula(node, at, occ_add(occ_load(y, at), occ_load(bias, OCC_AXES(at.at[1]))))
             : y);
}

OCC_PLUGIN({.schema = &onnx_DeformConv, .since = 19, .define = deform_conv})
