/* The convolutions and the pools. */
#include <onnxcc/kit/checks.h>

#include "lower.h"

static void lower_float_conv(occ_node *node, bool is_transposed) {
    occ_value *x = occ_input(node, 0), *w = occ_input(node, 1), *y = occ_output(node, 0);
    conv_layer layer = {
        .sum = {.x = x, .w = w, .bias = occ_input(node, 2), .result = take_clamp(&y)},
        .shape = (is_transposed ? conv_transpose_window : conv_window)(node, x, w, NULL),
        .groups = occ_attr_int(node, "group"),
        .is_transposed = is_transposed};
    layer.sum.narrow = narrow_weights_behind(node, w);
    occ_replace(node, y, build_conv(node, &layer));
}

void lower_conv(occ_node *node) {
    lower_float_conv(node, false);
}

void lower_conv_transpose(occ_node *node) {
    lower_float_conv(node, true);
}

void lower_conv_integer(occ_node *node) {
    occ_value *x = occ_input(node, 0), *w = occ_input(node, 1);
    conv_layer layer = {.shape = conv_window(node, x, w, NULL),
                        .groups = occ_attr_int(node, "group")};
    if (read_codes(node, occ_dim(w, 0), &layer.sum))
        occ_replace(node, occ_output(node, 0), build_conv(node, &layer));
}

static void lower_pool(occ_node *node, bool is_mean) {
    occ_value *x = occ_input(node, 0);
    pool_layer layer = {.x = x,
                        .shape = pool_window(node, x),
                        .is_mean = is_mean,
                        .counts_pads = is_mean && flag_attribute(node, "count_include_pad"),
                        .result = unclamped(occ_type_of(x))};
    occ_replace(node, occ_output(node, 0), build_pool(node, &layer));
}

void lower_max_pool(occ_node *node) {
    if (!occ_wants_output(node, 1))
        lower_pool(node, false);
}

void lower_average_pool(occ_node *node) {
    lower_pool(node, true);
}
