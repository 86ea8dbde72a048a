/* Reading an image between its pixels, at positions that come from data. */
#ifndef ONNXCC_KIT_SAMPLE_H
#define ONNXCC_KIT_SAMPLE_H

#include <onnxcc/plugin.h>

typedef enum { SAMPLE_LINEAR, SAMPLE_NEAREST, SAMPLE_CUBIC } sample_mode;
/* What lies outside the image. */
typedef enum {
    OUTSIDE_ZERO,
    OUTSIDE_BORDER,
    OUTSIDE_MIRROR_AT_EDGE,
    OUTSIDE_MIRROR_AT_CENTRE
} outside_rule;

typedef struct {
    occ_value *image;
    sample_mode mode;
    outside_rule outside;
    bool takes_largest; /* of the weighted pixels, instead of their sum */
} sampler;

/* `at` is a batch and a channel, then a float position in pixels for each other axis. The result
 * has the type of those positions, or the image's if the mode is nearest. */
occ_expr *sampled(occ_node *node, const sampler *how, occ_index at);
/* A formula whose innermost loop is that of the channels, at[1], so that positions and weights are
 * worked out once for them all. */
occ_value *formula_across_channels(occ_node *node, occ_index at, occ_expr *element);
/* The cubic convolution kernel of Keys (1981), with its parameter `a`. */
occ_expr *cubic_weight(occ_expr *distance, double a);

#endif
