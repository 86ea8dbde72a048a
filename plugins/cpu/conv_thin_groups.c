/* Groups with too few filters to fill a vector, as a depthwise convolution that has a channel for
 * each pair of a filter and one of its channels. */
#include <math.h>

#include "convolution.h"

static occ_value *clamped_sums(occ_node *node, const convolution *c, occ_value *pairs) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(pairs), 3, occ_dim(c->w, 0)));
    occ_expr *sum = c->bias ? occ_load(c->bias, OCC_AXES(at.at[3])) : occ_real(node, OCC_FLOAT, 0);
    for (int64_t channel = 0; channel < c->channels / c->groups; channel++) {
        occ_expr *pair = occ_plus(at.at[3], channel * c->filters);
        sum = occ_add(sum, occ_load(pairs, occ_with(at, 3, pair)));
    }
    if (c->result.low != -INFINITY)
        sum = occ_max(sum, occ_like(sum, c->result.low));
    if (c->result.high != INFINITY)
        sum = occ_min(sum, occ_like(sum, c->result.high));
    return occ_formula(node, at, sum);
}

occ_value *convolve_thin_groups(occ_node *node, const convolution *c) {
    enum { MOST_PAIRS = 8 }; /* in a group; the input is copied once for each of its filters */
    int64_t channels = c->channels / c->groups, filters = c->filters / c->groups;
    if (is_frugal(node) || c->groups < lanes_of(node) / 2 || filters > lanes_of(node) / 2 ||
        channels * filters > MOST_PAIRS)
        return NULL;
    convolution pairs = *c;
    pairs.groups = pairs.channels = pairs.filters = channels * c->filters;
    occ_expr *count = occ_size(node, pairs.groups);

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(c->x), 3, count));
    occ_index pair =
        occ_unravel(at.at[3], OCC_AXES(occ_size(node, channels), occ_size(node, c->groups),
                                       occ_size(node, filters)));
    occ_expr *channel = occ_add(occ_times(pair.at[1], channels), pair.at[0]);
    pairs.x = occ_formula(node, at, occ_load(c->x, occ_with(at, 3, channel)));
    pairs.w = occ_reshaped(node, occ_transposed(node, c->w, (const int[]){1, 0, 2, 3}),
                           OCC_AXES(count, occ_size(node, 1), occ_dim(c->w, 2), occ_dim(c->w, 3)));
    if (channels == 1)
        return convolve_depthwise(node, &pairs, NULL, false);
    pairs.bias = NULL;
    pairs.result = unclamped(OCC_FLOAT);
    return clamped_sums(node, c, convolve_depthwise(node, &pairs, NULL, false));
}
