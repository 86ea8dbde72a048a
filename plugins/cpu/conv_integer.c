/* Layers of codes by the vector kernels. */
#include "integer_conv.h"
#include "integer_depthwise.h"
#include "integer_layer.h"
#include "integer_pack.h"

static occ_value *in_float_steps(occ_node *node, const integer_layer *layer, occ_value *x,
                                 occ_value *zero) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *centred =
        occ_sub(occ_cast(occ_load(x, at), OCC_FLOAT), per_filter(zero, at.at[0], OCC_FLOAT));
    return occ_formula(node, at, occ_mul(centred, per_filter(layer->factors, at.at[0], OCC_FLOAT)));
}

static occ_value *filter_channels(occ_node *node, const integer_layer *layer) {
    convolution c = layer->c;
    c.w = in_float_steps(node, layer, c.w, layer->w_zero);
    c.result.low -= (double)layer->c.result.zero;
    c.result.high -= (double)layer->c.result.zero;
    depthwise_operands with = depthwise_operands_of(node, &c);
    occ_value *y = new_conv_result(node, &c, layer->c.result.type);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    call_in_parts(node, conv_work(&c, y), image, &integer_depthwise_kernel, occ_writes_at(y, image),
                  occ_reads_rows(c.x, image), with.w,
                  occ_reads(in_float_steps(node, layer, c.bias, NULL)), with.scratch, with.band,
                  pass_code_terms(node, layer, false, false), pass_conv_shape(node, &c));
    return y;
}

static occ_value *packed_strips(occ_node *node, const convolution *c) {
    int64_t filters = c->filters / c->groups, channels = c->channels / c->groups;
    int64_t taps = c->down.kernel * c->across.kernel;
    int64_t run_taps = taps_in_run(c->across.kernel, c->across.dilation);
    int64_t depth = taps / run_taps * rounded_up(run_taps * channels, 4);
    occ_expr *count = occ_size(node, c->groups * rounded_up(filters, STRIP_FILTERS) * depth);
    occ_value *packed = occ_tensor(node, OCC_INT8, OCC_AXES(count));
    occ_call(node, &pack_strips_kernel, occ_writes(packed), occ_reads(c->w),
             pass_size(node, c->groups), pass_size(node, filters), pass_size(node, channels),
             pass_size(node, taps), pass_size(node, run_taps));
    return packed;
}

/* Only these can use the multiplication of bytes that saturates. */
static bool are_small(occ_node *node, occ_value *packed) {
    occ_value *largest = occ_tensor(node, OCC_INT32, (occ_shape){0});
    occ_call(node, &largest_pair_kernel, occ_writes(largest), occ_reads(packed),
             occ_pass(occ_count(packed)));
    const int32_t *found = occ_constant_data(largest);
    return found && *found <= 128;
}

/* NULL unless the target may multiply pairs of 16 bits, and enough windows repay widening. */
static occ_arg *room_to_widen(occ_node *node, const convolution *c, occ_value *packed,
                              occ_expr *capacity) {
    enum { FEWEST_WINDOWS = 16 };
    occ_expr *windows = occ_mul(c->down.outputs, c->across.outputs);
    if (tile_of(node, OCC_INT8, OCC_DENSE_DRIVER)->activations != OCC_INT16 ||
        occ_is(occ_less(windows, occ_size(node, FEWEST_WINDOWS)), 1))
        return NULL;
    int64_t strips = c->groups * pieces_of(c->filters / c->groups, STRIP_FILTERS);
    occ_expr *bytes = occ_plus(capacity, 3 + occ_estimate(occ_count(packed)) / strips);
    return occ_scratch(node, OCC_INT32, occ_ceil_div(bytes, occ_size(node, 2)));
}

occ_value *convolve_codes(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    if (is_depthwise(c) && layer->factors)
        return filter_channels(node, layer);
    occ_value *w = packed_strips(node, c), *y = new_conv_result(node, c, layer->c.result.type);
    occ_expr *capacity = band_capacity(node, c, 1);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    bool is_small = are_small(node, w);
    call_in_parts(node, conv_work(c, y) / 2, image, &integer_conv_kernel, occ_writes_at(y, image),
                  occ_reads_strided(c->x, image), occ_reads(w), occ_reads(layer->w_zero),
                  occ_reads(c->bias), occ_reads(filter_sums(node, layer)),
                  occ_reads(layer->factors), occ_scratch(node, OCC_UINT8, occ_plus(capacity, 3)),
                  is_small ? NULL : room_to_widen(node, c, w, capacity), occ_pass(capacity),
                  pass_code_terms(node, layer, false, is_small), pass_conv_shape(node, c));
    return y;
}
