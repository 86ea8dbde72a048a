#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void causal_conv_with_state(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2),
              *past = occ_input(node, 3);
    check_rank(node, "input", x, 3);
    check_rank(node, "weight", weights, 3);
    occ_expr *channels = occ_dim(x, 1), *taps = occ_dim(weights, 2), *zero = occ_size(node, 0);
    occ_require(node, occ_less(zero, taps), "the weights %s have an empty kernel",
                occ_describe(weights));
    occ_expr *dilation =
        occ_has_attr(node, "dilation") ? size_attribute(node, "dilation", 1) : occ_size(node, 1);
    occ_shape state = occ_with(occ_shape_of(x), 2, occ_mul(occ_plus(taps, -1), dilation));
    check_shape(node, "weight", weights, OCC_AXES(channels, occ_size(node, 1), taps));
    check_shape(node, "bias", bias, OCC_AXES(channels));
    check_shape(node, "past_state", past, state);
    occ_value *history = after_past(
        node, past ? past : occ_fill(node, state, occ_integer(node, occ_type_of(x), 0)), x);

    occ_index at = occ_index_over(node, occ_shape_of(x)),
              tap = occ_index_over(node, OCC_AXES(taps));
    occ_expr *sample =
        occ_load(history, occ_with(at, 2, occ_add(at.at[2], occ_mul(tap.at[0], dilation))));
    occ_expr *y =
        occ_sum(tap, occ_mul(occ_load(weights, OCC_AXES(at.at[1], zero, tap.at[0])), sample));
    y = bias ? occ_add(y, occ_load(bias, OCC_AXES(at.at[1]))) : y;
    y = occ_attr_choice(node, "activation", "none|silu|swish") ? occ_mul(y, sigmoid(y)) : y;
    occ_set_output(node, 0, occ_formula(node, at, y));

    at = occ_index_over(node, state);
    occ_set_output(
        node, 1,
        occ_formula(node, at,
                    occ_load(history, occ_with(at, 2, occ_add(at.at[2], occ_dim(x, 2))))));
}

OCC_PLUGIN({.schema = &onnx_CausalConvWithState, .since = 27, .define = causal_conv_with_state})
