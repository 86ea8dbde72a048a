/* Convolution by Winograd's method, which trades multiplications for larger weights. */
#include <math.h>

#include "convolution.h"
#include "winograd.h"
#include "winograd_filters.h"

/* Sampling or interpolating takes a few cycles a vector. */
#define CYCLES_PER_SAMPLE 4.5
/* Smaller layers keep the direct method's rounding, and need none of this code. */
#define LEAST_CYCLES 5e4
/* The most floats of weights that stay in L2, and of scratch. */
#define CACHED_WEIGHTS 160000
#define MOST_SCRATCH 450000

static bool is_plain_3(const conv_axis *axis) {
    return axis->kernel == 3 && axis->stride == 1 && axis->dilation == 1;
}

static double tile_count(const convolution *c, int64_t tile) {
    return (double)pieces_of(occ_estimate(c->down.outputs), tile) *
           (double)pieces_of(occ_estimate(c->across.outputs), tile);
}

static int64_t sample_count(int64_t tile) {
    return (tile + 2) * (tile + 2);
}

/* A `tile` of 1 is the direct method. */
static double cycles_with(const occ_node *node, const convolution *c, int64_t tile) {
    double depth = (double)(sample_count(tile) * c->channels);
    double multiplying = tile_count(c, tile) * depth * tile_cycles(node, c->filters);
    double fetching = depth * (double)c->filters * CYCLES_PER_WEIGHT;
    int64_t vectors =
        pieces_of(c->channels, usual_lanes(node)) + pieces_of(c->filters, usual_lanes(node));
    double samples = tile == 1 ? 0 : tile_count(c, tile) * (double)(sample_count(tile) * vectors);
    return fmax(multiplying, fetching) + samples * CYCLES_PER_SAMPLE;
}

/* The scratch for one sample of one tile. */
static int64_t floats_per_sample(const occ_node *node, const convolution *c) {
    return rounded_up(c->channels, lanes_of(node)) +
           smaller_size(rounded_up(c->filters, lanes_of(node)), panel_of(node));
}

/* Weights that do not stay in cache are read once a block, so their blocks are larger. */
static int64_t tiles_per_block(const occ_node *node, const convolution *c, int64_t tile) {
    bool cached = sample_count(tile) * c->channels * c->filters <= CACHED_WEIGHTS;
    int64_t fit = MOST_SCRATCH / (sample_count(tile) * floats_per_sample(node, c));
    int64_t most = cached ? 24 : smaller_size(larger_size(fit / 6 * 6, 12), 60);
    if (!occ_known_int(c->down.outputs, NULL) || !occ_known_int(c->across.outputs, NULL))
        return most;
    double tiles = tile_count(c, tile), blocks = ceil(tiles / (double)most);
    int64_t even = (int64_t)ceil(tiles / blocks);
    return rounded_up(even, blocks > 1 ? 6 : 2);
}

static occ_value *sampled_filters(occ_node *node, const convolution *c, int64_t tile) {
    int64_t count = sample_count(tile) * c->channels * rounded_up(c->filters, lanes_of(node));
    occ_value *packed = occ_tensor(node, OCC_FLOAT, OCC_AXES(occ_size(node, count)));
    occ_call(node, &pack_winograd_kernel, occ_writes(packed), occ_reads(c->w),
             pass_size(node, c->filters), pass_size(node, c->channels), pass_size(node, tile),
             pass_size(node, strip_of(node)), pass_size(node, lanes_of(node)));
    return packed;
}

static int64_t best_tile(const occ_node *node, const convolution *c) {
    return cycles_with(node, c, 4) < cycles_with(node, c, 2) ? 4 : 2;
}

double winograd_cycles(const occ_node *node, const convolution *c) {
    if (is_frugal(node) || c->narrow.stored || c->groups > 1 || c->channels < lanes_of(node) / 2 ||
        !is_plain_3(&c->down) || !is_plain_3(&c->across) || !occ_is_constant(c->w))
        return INFINITY;
    double direct = cycles_with(node, c, 1), cycles = cycles_with(node, c, best_tile(node, c));
    return direct < LEAST_CYCLES || cycles > 0.85 * direct ? INFINITY : cycles;
}

occ_value *convolve_by_winograd(occ_node *node, const convolution *c) {
    if (isinf(winograd_cycles(node, c)))
        return NULL;
    int64_t tile = best_tile(node, c);
    int64_t block = tiles_per_block(node, c, tile);
    int64_t scratch =
        sample_count(tile) * (block * floats_per_sample(node, c) + 3 * lanes_of(node));
    occ_value *y = new_conv_result(node, c, OCC_FLOAT);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    call_in_parts(node, conv_work(c, y), image,
                  tile == 4 ? &winograd_4x4_kernel : &winograd_2x2_kernel, occ_writes_at(y, image),
                  occ_reads_rows(c->x, image), occ_reads(sampled_filters(node, c, tile)),
                  occ_reads(packed_filters(node, c)), occ_reads(c->bias),
                  occ_scratch(node, OCC_FLOAT, occ_size(node, scratch)), pass_size(node, block),
                  pass_conv_shape(node, c), occ_pass_epilogue(y, occ_dim(y, -1)));
    return y;
}
