#include <onnxcc/plugin.h>

#include "common/window.h"
#include "schemas.h"

/* Each output gathers from the inputs whose spread-out kernel covers it. */
static void conv_transpose(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2);
    window shape = conv_transpose_window(node, x, weights, bias);
    int64_t groups = occ_attr_int(node, "group");
    occ_expr *filters = occ_dim(weights, 1), *zero = occ_size(node, 0);
    occ_expr *channels = occ_div(occ_dim(weights, 0), occ_size(node, groups));
    occ_index at = occ_index_over(
        node, occ_join(OCC_AXES(occ_dim(x, 0), occ_times(filters, groups)), shape.output));

    occ_index over = occ_index_over(node, OCC_AXES(channels));
    occ_expr *channel = occ_add(occ_mul(occ_div(at.at[1], filters), channels), over.at[0]);
    occ_index source = OCC_AXES(at.at[0], channel);
    occ_index tap = OCC_AXES(channel, occ_mod(at.at[1], filters));
    occ_expr *hits_a_tap = occ_integer(node, OCC_BOOL, 1);
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_expr *stride = shape.strides.at[axis], *dilation = shape.dilations.at[axis];
        occ_expr *place = occ_add(at.at[2 + axis], shape.pads_begin.at[axis]);
        occ_expr *reach = occ_mul(occ_plus(shape.kernel.at[axis], -1), dilation);
        occ_expr *first = occ_max(occ_ceil_div(occ_sub(place, reach), stride), zero);
        occ_expr *end = occ_min(occ_plus(occ_div(place, stride), 1), shape.input.at[axis]);
        over = occ_join(over, occ_index_over(node, OCC_AXES(occ_max(occ_sub(end, first), zero))));
        occ_append(&source, occ_add(first, over.at[1 + axis]));
        occ_expr *distance = occ_sub(place, occ_mul(source.at[2 + axis], stride));
        occ_append(&tap, occ_div(distance, dilation));
        hits_a_tap = occ_and(hits_a_tap, occ_equals(occ_mod(distance, dilation), 0));
    }
    occ_expr *term = occ_mul(occ_load(x, source), occ_load(weights, tap));
    occ_expr *sum = occ_sum(over, occ_select(hits_a_tap, term, occ_like(term, 0)));
    if (bias)
        sum = occ_add(sum, occ_load(bias, OCC_AXES(at.at[1])));
    occ_set_output(node, 0, occ_formula(node, at, sum));
}

OCC_PLUGIN({.schema = &onnx_ConvTranspose, .since = 1, .define = conv_transpose})
