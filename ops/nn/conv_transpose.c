#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

/* Each output gathers from the inputs whose spread-out kernel covers it. */
static void conv_transpose(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2);
    window shape = conv_transpose_window(node, x, weights, bias);
    int64_t groups = occ_attr_int(node, "group");
    occ_expr *filters = occ_dim(weights, 1);
    occ_expr *channels = occ_div(occ_dim(weights, 0), occ_size(node, groups));
    occ_index at = occ_index_over(
        node, occ_join(OCC_AXES(occ_dim(x, 0), occ_times(filters, groups)), shape.output));

    occ_index over = occ_index_over(node, OCC_AXES(channels));
    occ_expr *channel = occ_add(occ_mul(occ_div(at.at[1], filters), channels), over.at[0]);
    spread_taps taps = taps_reaching(node, &shape, occ_part(at, 2, at.rank));
    occ_expr *weight =
        occ_load(weights, occ_join(OCC_AXES(channel, occ_mod(at.at[1], filters)), taps.tap));
    occ_expr *term =
        occ_mul(occ_load(x, occ_join(OCC_AXES(at.at[0], channel), taps.source)), weight);
    occ_expr *sum =
        occ_sum(occ_join(over, taps.over), occ_select(taps.exists, term, occ_like(term, 0)));
    if (bias)
        sum = occ_add(sum, occ_load(bias, OCC_AXES(at.at[1])));
    occ_set_output(node, 0, occ_formula(node, at, sum));
}

OCC_PLUGIN({.schema = &onnx_ConvTranspose, .since = 1, .define = conv_transpose})
