/* Means, extremes and Softmax of codes. */
#include <math.h>

#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/softmax.h>

#include "integer.h"

static double factor_for_mean(occ_node *node, request asked, coded x) {
    double factor = (double)x.coding.scale / asked.coding.scale;
    if (!(factor < 4096 && factor > 0x1p-100))
        stay_in_float(asked, node, "its result's scale is too far from its operand's");
    return factor;
}

static occ_value *mean_of(occ_node *node, layer_result result, coded x, double factor,
                          reduction each) {
    enum { FRACTION = 1 << 15 };
    int64_t count, most_in_32_bits = INT32_MAX / (is_wide(occ_type_of(x.codes)) ? 65535 : 255);
    bool is_fixed = occ_known_int(each.count, &count) && count > 0 && count <= most_in_32_bits;
    bool is_small =
        occ_is(occ_less_equal(each.count, occ_size(node, most_in_32_bits / FRACTION)), 1);
    occ_type wide = is_fixed || is_small ? OCC_INT32 : OCC_INT64;
    occ_expr *sum = occ_sum(
        each.over, occ_plus(occ_cast(occ_load(x.codes, each.source), wide), -x.coding.zero_point));
    if (is_fixed)
        return occ_formula(node, each.at, rescaled(result, sum, factor / (double)count));
    occ_expr *mean = occ_div(occ_times(sum, FRACTION), occ_cast(each.count, wide));
    return occ_formula(node, each.at, rescaled(result, mean, factor / FRACTION));
}

occ_value *mean_of_code_windows(occ_node *node, const pool_layer *layer) {
    pool windows = pool_of(node, layer->x, &layer->shape);
    reduction each = {.at = windows.at,
                      .over = windows.taps.over,
                      .source = occ_join(occ_part(windows.at, 0, 2), windows.taps.source),
                      .count = count_to_average(node, windows, layer->counts_pads)};
    coded x = {layer->x, {.zero_point = (int)layer->x_zero}};
    return mean_of(node, layer->result, x, layer->factor, each);
}

static occ_value *pooled(occ_node *node, request asked, coded x, window shape) {
    return build_pool(node,
                      &(pool_layer){.x = x.codes,
                                    .shape = shape,
                                    .is_mean = true,
                                    .counts_pads = occ_attr_int_or(node, "count_include_pad", 0),
                                    .x_zero = x.coding.zero_point,
                                    .factor = factor_for_mean(node, asked, x),
                                    .result = result_for(asked)});
}

occ_value *encode_window_mean(occ_node *node, request asked) {
    coded x = coded_operand(asked, node, 0);
    return pooled(node, asked, x, pool_window(node, x.codes));
}

/* The mean of a whole image is a pool, for which targets have kernels. */
occ_value *encode_mean(occ_node *node, request asked) {
    coded x = coded_operand(asked, node, 0);
    reduction each = occ_is_op(node, "GlobalAveragePool")
                         ? whole_image(node)
                         : reduction_of(node, x.codes, axes_to_reduce(node));
    int64_t height, width;
    bool is_pool = occ_rank(x.codes) == 4 && occ_known_int(occ_dim(x.codes, 2), &height) &&
                   occ_known_int(occ_dim(x.codes, 3), &width) && height * width > 0 &&
                   each.axes.count == 2 && occ_is(each.axes.has[2], 1) &&
                   occ_is(each.axes.has[3], 1);
    occ_value *y =
        is_pool ? pooled(node, asked, x, window_over(node, x.codes, spatial_shape(node, x.codes)))
                : mean_of(node, result_for(asked), x, factor_for_mean(node, asked, x), each);
    return occ_reshaped(node, y, occ_shape_of(occ_output(node, 0)));
}

occ_value *encode_total(occ_node *node, request asked) {
    coded x = coded_operand(asked, node, 0);
    reduction each = reduction_of(node, x.codes, axes_to_reduce(node));
    int64_t most_in_32_bits = INT32_MAX / (is_wide(x.coding.type) ? 65535 : 255);
    if (!occ_is(occ_less_equal(each.count, occ_size(node, most_in_32_bits)), 1))
        stay_in_float(asked, node, "its scales or its sums do not fit 32 bits");
    occ_expr *steps =
        occ_plus(occ_cast(occ_load(x.codes, each.source), OCC_INT32), -x.coding.zero_point);
    occ_expr *code =
        rescaled(result_for(asked), occ_sum(each.over, steps), factor_for_mean(node, asked, x));
    return occ_reshaped(node, occ_formula(node, each.at, code), occ_shape_of(occ_output(node, 0)));
}

/* A larger code stands for a larger number, so the extreme code is that of the extreme. */
occ_value *encode_extreme(occ_node *node, request asked) {
    coded x = coded_operand(asked, node, 0);
    if (!occ_is(occ_less(occ_size(node, 0), occ_count(x.codes)), 1))
        x = (coded){recoded(node, x, asked), asked.coding}; /* no code of its own is infinite */
    axis_set axes =
        occ_is_op(node, "GlobalMaxPool") ? whole_image(node).axes : axes_to_reduce(node);
    x.codes = reduced(node, occ_is_op(node, "ReduceMin") ? OCC_MIN : OCC_MAX, x.codes, axes);
    return occ_reshaped(node, recoded(node, x, asked), occ_shape_of(occ_output(node, 0)));
}

void fuse_position_of_extreme(occ_node *node) {
    coded x = source_of(occ_input(node, 0));
    if (x.codes && x.coding.scale < 0x1p100) /* or different codes might all mean infinity */
        occ_replace(node, occ_output(node, 0), occ_rebuild(node, "", x.codes));
}

enum { WEIGHT_BITS = 22, SHARE_BITS = 44 };

/* exp(-i * scale), for a code that lies i steps below its row's largest. */
static occ_value *weights_for(occ_node *node, float scale) {
    int32_t weights[256];
    for (int i = 0; i < 256; i++)
        weights[i] = (int32_t)lround(ldexp(exp(-i * (double)scale), WEIGHT_BITS));
    return occ_constant(node, OCC_INT32, OCC_AXES(occ_size(node, 256)), weights);
}

static occ_expr *weight_for_byte(occ_value *weights, occ_expr *gap) {
    occ_expr *row = occ_cast(occ_cast(gap, OCC_UINT8), OCC_SIZE);
    return occ_cast(occ_load(weights, OCC_AXES(row)), OCC_INT64);
}

/* A wide gap has a weight for each of its bytes. */
static occ_expr *weight_at(occ_value *const weights[], coded x, occ_value *largest, occ_index at) {
    occ_expr *gap = occ_sub(occ_cast(occ_load_broadcast(largest, at), OCC_INT32),
                            occ_cast(occ_load(x.codes, at), OCC_INT32));
    occ_expr *weight = weight_for_byte(weights[0], gap);
    if (!is_wide(x.coding.type))
        return weight;
    occ_expr *high = occ_binary(OCC_SHIFT_RIGHT, gap, occ_like(gap, 8));
    return occ_binary(
        OCC_SHIFT_RIGHT,
        occ_plus(occ_mul(weight, weight_for_byte(weights[1], high)), 1 << (WEIGHT_BITS - 1)),
        occ_like(weight, WEIGHT_BITS));
}

occ_value *encode_softmax(occ_node *node, request asked) {
    coded x = coded_operand(asked, node, 0);
    if (!(asked.coding.scale > 0x1p-17))
        stay_in_float(asked, node, "its result's scale is too fine");
    axis_set axes = axes_of_row(node);
    occ_value *largest = reduced(node, OCC_MAX, x.codes, axes);
    occ_value *weights[] = {weights_for(node, x.coding.scale),
                            weights_for(node, 256 * x.coding.scale)};

    reduction row = reduction_of(node, x.codes, axes);
    occ_expr *total = occ_sum(row.over, weight_at(weights, x, largest, row.source));
    occ_expr *whole =
        occ_integer(node, OCC_INT64, llround(ldexp(1.0 / asked.coding.scale, SHARE_BITS)));
    occ_value *steps_a_weight = occ_formula(node, row.at, occ_div(whole, total));

    occ_index at = occ_index_over(node, occ_shape_of(x.codes));
    occ_expr *share =
        occ_mul(weight_at(weights, x, largest, at), occ_load_broadcast(steps_a_weight, at));
    return occ_formula(node, at,
                       nearest_code(result_for(asked), share, occ_like(share, SHARE_BITS)));
}
