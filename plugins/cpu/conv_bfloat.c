/* Convolutions and products by dot products of bfloat16, where --precision allows them. */
#include <math.h>

#include "bfloat.h"
#include "bfloat_pack.h"
#include "convolution.h"
#include "products.h"

/* Rough costs of rounding a vector of inputs, and of starting a layer. */
#define CYCLES_TO_ROUND 1.0
#define CYCLES_TO_START 200.0

/* As the dense driver sees it, with a pair in the place of each channel. */
static convolution in_pairs(const convolution *c) {
    convolution pairs = *c;
    pairs.channels = pieces_of(c->channels / c->groups, 2) * c->groups;
    return pairs;
}

static double bfloat_cycles(const occ_node *node, const convolution *c, const occ_tile *tile) {
    double pixels = (double)occ_estimate(c->down.outputs) * (double)occ_estimate(c->across.outputs);
    double steps = (double)(c->down.kernel * c->across.kernel * in_pairs(c).channels);
    const occ_tile *floats = tile_of(node, OCC_FLOAT, OCC_DENSE_DRIVER);
    double step_cycles = tile_cycles(node, c->filters / c->groups) * tile->cycles / floats->cycles;
    double multiplying = pixels * (steps * step_cycles + CYCLES_TO_START_ROW * (double)c->groups);
    int64_t filters = c->filters / c->groups;
    double fetching = steps * (double)filters * CYCLES_PER_WEIGHT;
    double inputs = pixels * (double)(c->down.stride * c->across.stride * c->channels);
    return fmax(multiplying, fetching) + inputs / (double)usual_lanes(node) * CYCLES_TO_ROUND +
           CYCLES_TO_START;
}

/* A layer keeps its accuracy unless it has something to gain. */
bool prefers_bfloat(occ_node *node, const convolution *c) {
    const occ_tile *tile = tile_of(node, OCC_BFLOAT16, OCC_DENSE_DRIVER);
    if (occ_precision(node) != OCC_BFLOAT16 || !tile || c->has_gaps || c->narrow.scales ||
        !occ_is_constant(c->w))
        return false;
    double in_floats = fmin(direct_cycles(node, c), winograd_cycles(node, c));
    return bfloat_cycles(node, c, tile) < 0.9 * in_floats;
}

occ_value *packed_bfloat_filters(occ_node *node, const convolution *c) {
    int64_t filters = c->filters / c->groups, taps = c->down.kernel * c->across.kernel;
    int64_t count = 2 * in_pairs(c).channels * taps * rounded_up(filters, lanes_of(node));
    occ_value *w = occ_reshaped(node, c->w,
                                OCC_AXES(occ_dim(c->w, 0), occ_dim(c->w, 1), occ_size(node, taps)));
    occ_value *packed = occ_tensor(node, OCC_UINT16, OCC_AXES(occ_size(node, count)));
    occ_shape steps = OCC_AXES(occ_stride(w, 0), occ_stride(w, 1), occ_stride(w, 2));
    occ_call(node, &pack_bfloat_filters_kernel, occ_writes(packed),
             occ_reads_strided(w, (occ_index){0}), occ_pass_sizes(node, steps),
             pass_size(node, c->groups), pass_size(node, filters),
             pass_size(node, c->channels / c->groups), pass_size(node, taps),
             pass_size(node, strip_of(node)), pass_size(node, lanes_of(node)));
    return packed;
}

static occ_arg *read_image(const convolution *c, occ_index image) {
    return (is_pointwise(c) && c->channels > 1 ? occ_reads_rows : occ_reads_strided)(c->x, image);
}

occ_value *rounded_image(occ_node *node, const convolution *c) {
    occ_shape shape = occ_with(occ_shape_of(c->x), 3, occ_size(node, rounded_up(c->channels, 2)));
    occ_value *pairs = occ_tensor(node, OCC_UINT16, shape);
    occ_index image = occ_index_over(node, OCC_AXES(shape.at[0]));
    occ_call_over(node, image, &round_image_kernel, occ_writes_at(pairs, image),
                  read_image(c, image), pass_conv_shape(node, c));
    return pairs;
}

occ_value *convolve_in_bfloat(occ_node *node, const convolution *c) {
    if (!prefers_bfloat(node, c))
        return NULL;
    occ_value *y = new_conv_result(node, c, OCC_FLOAT);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    convolution pairs = in_pairs(c);
    occ_expr *capacity = band_capacity(node, &pairs, sizeof(float));
    /* Few pixels take as long as several, since they wait for the weights. */
    double work = conv_work(c, y) * (occ_estimate(row_count(node, y)) < 4 ? 16 : 1);
    call_in_parts(node, work, image, &bfloat_conv_kernel, occ_writes_at(y, image),
                  read_image(c, image), occ_reads(packed_bfloat_filters(node, c)),
                  occ_reads(c->bias), occ_scratch(node, OCC_FLOAT, capacity), occ_pass(capacity),
                  pass_conv_shape(node, c), occ_pass_epilogue(y, occ_dim(y, -1)));
    return y;
}

/* A product is a pointwise convolution of an image one line high. */
occ_value *multiply_in_bfloat(occ_node *node, const weighted_sum *sum) {
    occ_expr *one = occ_size(node, 1), *zero = occ_size(node, 0), *rows = occ_dim(sum->x, 0);
    convolution c = {.groups = 1,
                     .down = {1, 1, 1, zero, one},
                     .across = {1, 1, 1, zero, rows},
                     .result = sum->result,
                     .narrow = sum->narrow};
    if (occ_precision(node) != OCC_BFLOAT16 || occ_rank(sum->w) != 2 || sum->narrow.scales ||
        !occ_known_int(occ_dim(sum->w, 0), &c.channels) ||
        !occ_known_int(occ_dim(sum->w, 1), &c.filters))
        return NULL;
    occ_expr *depth = occ_dim(sum->w, 0), *columns = occ_dim(sum->w, 1);
    c.x = occ_reshaped(node, as_float(node, sum->x), OCC_AXES(one, one, rows, depth));
    c.w = occ_reshaped(node, occ_transposed(node, as_float(node, sum->w), (const int[]){1, 0}),
                       OCC_AXES(columns, depth, one, one));
    c.bias = as_float(node, sum->bias);
    occ_value *y = convolve_in_bfloat(node, &c);
    return y ? occ_reshaped(node, y, OCC_AXES(rows, columns)) : NULL;
}
