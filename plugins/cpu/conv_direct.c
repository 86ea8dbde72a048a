/* Convolution by the direct kernel. */
#include <math.h>

#include "conv.h"
#include "convolution.h"
#include "narrow.h"

/* A padded image is copied a band at a time, before that band's results are written. */
static bool may_overwrite(const occ_node *node, const convolution *c) {
    bool is_padded = !occ_is(c->down.pad, 0) || !occ_is(c->across.pad, 0);
    return is_frugal(node) && is_padded && c->groups == 1 && !c->has_gaps;
}

/* A pool leaves its result at the start of a larger buffer, while a layer that widens its input
 * needs room before that. A copy lets the planner move it up, or leave it where it is. */
static occ_value *free_to_move(occ_node *node, const convolution *c) {
    if (!is_microcontroller(node) || !may_overwrite(node, c) || c->filters <= c->channels ||
        !occ_is_op(occ_producer(occ_input(node, 0)), POOL_LAYER))
        return c->x;
    occ_value *moved = occ_tensor(node, OCC_FLOAT, occ_shape_of(c->x));
    occ_call(node, &move_floats_kernel, occ_writes(moved), occ_overwritable(occ_reads(c->x), 0),
             occ_pass(occ_count(moved)));
    return moved;
}

static occ_value *call_conv(occ_node *node, const convolution *given) {
    convolution own = *given, *c = &own;
    own.x = free_to_move(node, given);
    occ_value *y = new_conv_result(node, c, OCC_FLOAT);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    bool in_place = is_pointwise(c) && c->channels > 1;
    occ_expr *capacity = in_place ? occ_size(node, 0) : band_capacity(node, c, sizeof(float));
    occ_arg *x = (in_place ? occ_reads_rows : occ_reads_strided)(c->x, image);
    x = may_overwrite(node, c) ? overwritable(x, c, 1) : x;
    occ_arg *band = in_place ? NULL : occ_scratch(node, OCC_FLOAT, capacity);
    occ_arg *epilogue = occ_pass_epilogue(y, occ_dim(y, -1));
    occ_value *packed = packed_filters(node, c);
    if (!c->narrow.stored || c->has_gaps) {
        call_in_parts(node, conv_work(c, y), image,
                      c->has_gaps ? &conv_with_gaps_kernel : &conv_kernel, occ_writes_at(y, image),
                      x, occ_reads(packed), occ_reads(c->bias), band, occ_pass(capacity),
                      pass_conv_shape(node, c), epilogue);
        return y;
    }
    narrow_operands w =
        narrow_operands_from(node, &c->narrow, packed, occ_estimate(occ_count(c->w)) / c->filters,
                             c->filters / c->groups);
    call_in_parts(node, conv_work(c, y), image, &narrow_conv_kernel, occ_writes_at(y, image), x,
                  w.codes, w.scratch, w.shape, occ_reads(c->bias), band, occ_pass(capacity),
                  pass_conv_shape(node, c), epilogue);
    return y;
}

/* For each pixel, when `pixels` of them make one row of a tile. */
static double joined_cycles(const occ_node *node, const convolution *c, int64_t pixels) {
    int64_t taps = c->down.kernel * (c->across.kernel + (pixels - 1) * c->across.stride);
    double multiplying = tile_cycles(node, pixels * c->filters) * (double)(taps * c->channels);
    return (multiplying + CYCLES_TO_START_ROW) / (double)pixels;
}

/* With few filters, tiles fill their vectors better by taking several pixels as one. */
static int64_t pixels_to_join(occ_node *node, const convolution *c) {
    if (is_frugal(node) || c->groups > 1 || c->across.dilation > 1 || !occ_is_constant(c->w))
        return 1;
    int64_t best = 1;
    double least = 0.9 * joined_cycles(node, c, 1);
    for (int64_t pixels = 2; pixels * c->filters <= 2 * lanes_of(node); pixels++) {
        double cycles = joined_cycles(node, c, pixels);
        if (cycles < least && occ_is(occ_mod(c->across.outputs, occ_size(node, pixels)), 0)) {
            best = pixels;
            least = cycles;
        }
    }
    return best;
}

double direct_cycles(occ_node *node, const convolution *c) {
    convolution group = *c;
    group.channels /= c->groups;
    group.filters /= c->groups;
    double pixels = (double)occ_estimate(c->down.outputs) * (double)occ_estimate(c->across.outputs);
    double each = joined_cycles(node, &group, pixels_to_join(node, c)) * (double)c->groups;
    return fmax(pixels * each, (double)occ_estimate(occ_count(c->w)) * CYCLES_PER_WEIGHT);
}

/* Each filter is repeated for every pixel, shifted to where that pixel's window lies. */
static convolution with_pixels_joined(occ_node *node, const convolution *c, int64_t pixels) {
    convolution joined = *c;
    joined.filters *= pixels;
    joined.across.kernel += (pixels - 1) * c->across.stride;
    joined.across.stride *= pixels;
    joined.across.outputs = occ_div(c->across.outputs, occ_size(node, pixels));

    occ_shape shape = occ_with(occ_shape_of(c->w), 0, occ_size(node, joined.filters));
    occ_index at = occ_index_over(node, occ_with(shape, 3, occ_size(node, joined.across.kernel)));
    occ_index from = occ_unravel(at.at[0], OCC_AXES(occ_size(node, pixels), occ_dim(c->w, 0)));
    occ_expr *tap = occ_sub(at.at[3], occ_times(from.at[0], c->across.stride));
    occ_expr *weight = occ_load(c->w, OCC_AXES(from.at[1], at.at[1], at.at[2], tap));
    joined.w = occ_formula(node, at, weight_or_gap(c, occ_within(tap, occ_dim(c->w, 3)), weight));
    joined.has_gaps = true;
    if (c->bias) {
        occ_index filter = occ_index_over(node, OCC_AXES(shape.at[0]));
        joined.bias = occ_formula(
            node, filter, occ_load(c->bias, OCC_AXES(occ_mod(filter.at[0], occ_dim(c->w, 0)))));
    }
    return joined;
}

occ_value *convolve_directly(occ_node *node, const convolution *c) {
    int64_t pixels = pixels_to_join(node, c);
    if (pixels == 1)
        return call_conv(node, c);
    convolution joined = with_pixels_joined(node, c, pixels);
    occ_shape shape =
        OCC_AXES(occ_dim(c->x, 0), c->down.outputs, c->across.outputs, occ_dim(c->w, 0));
    return occ_reshaped(node, call_conv(node, &joined), shape);
}
