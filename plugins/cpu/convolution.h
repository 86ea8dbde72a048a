/* A convolution in the one form that the kernels take: two spatial axes, channels last. */
#ifndef ONNXCC_CPU_CONVOLUTION_H
#define ONNXCC_CPU_CONVOLUTION_H

#include <onnxcc/kit/window.h>

#include "narrow_weights.h"
#include "tuning.h"

typedef struct {
    int64_t kernel, stride, dilation;
    occ_expr *pad, *outputs;
} conv_axis;

typedef struct {
    occ_value *x;    /* [batch, height, width, channels] */
    occ_value *w;    /* [filters, channels / groups, kernel height, kernel width] */
    occ_value *bias; /* or NULL */
    int64_t channels, filters, groups;
    conv_axis down, across;
    layer_result result;
    narrow_weights narrow; /* how `w` is stored, if in 16 bits */
    bool has_gaps;         /* see weight_or_gap */
} convolution;

/* The input positions that `outputs` neighbouring outputs span. */
static inline occ_expr *axis_span(const conv_axis *axis, occ_expr *outputs) {
    return occ_plus(occ_times(occ_plus(outputs, -1), axis->stride),
                    (axis->kernel - 1) * axis->dilation + 1);
}

static inline bool is_depthwise(const convolution *c) {
    return c->groups > 1 && c->groups == c->channels && c->groups == c->filters;
}

static inline double conv_work(const convolution *c, const occ_value *y) {
    /* A depthwise tap costs several of a tile's. */
    int64_t depth = is_depthwise(c) ? 8 : c->channels / c->groups;
    return work_for(y, c->down.kernel * c->across.kernel * depth);
}

/* For weights that are made from `c`'s, with gaps where a tap does not exist. A gap is a -0, which
 * tells it from the model's own zeros when an input is not finite. */
occ_expr *weight_or_gap(const convolution *c, occ_expr *exists, occ_expr *weight);

/* Whether each output reads one pixel, which is inside the image. */
bool is_pointwise(const convolution *c);

/* False unless the axis has a fixed kernel. */
bool read_axis(const window *shape, int axis, conv_axis *found);
/* As read_axes, but it ignores any axes before the last two, and leaves out `c->x`. */
bool read_last_axes(occ_node *node, occ_value *x, window shape, occ_value *y, convolution *c);
/* For any window from `x` to `y`, such as a pool's: one group, and no weights. */
bool read_axes(occ_node *node, occ_value *x, window shape, occ_value *y, convolution *c);
/* Reads the layer `source`, but for its bias and result; new values belong to `node`. False if the
 * kernels cannot do it. */
bool read_window(occ_node *node, occ_node *source, convolution *c);
/* The same with those, for a layer of floats that repays a kernel. */
bool read_convolution(occ_node *node, occ_node *source, convolution *c);
/* As occ_replace, for a result that has the form above. */
void replace_with_image(occ_node *node, occ_value *old, occ_value *y);

/* What the calls of the kernels share. */
occ_value *new_conv_result(occ_node *node, const convolution *c, occ_type type);
/* In elements. */
occ_expr *band_capacity(occ_node *node, const convolution *c, int64_t element_bytes);
occ_value *packed_filters(occ_node *node, const convolution *c);
occ_arg *pass_conv_shape(occ_node *node, const convolution *c);
/* As occ_overwritable, for a kernel that gives a few pixels together, first to last. They are as
 * wide as the input's. */
occ_arg *overwritable(occ_arg *x, const convolution *c, int64_t together);
typedef struct {
    occ_arg *w, *scratch, *band;
} depthwise_operands;
depthwise_operands depthwise_operands_of(occ_node *node, const convolution *c);

/* These call kernels, and give the result. convolve chooses among the others. */
occ_value *convolve(occ_node *node, const convolution *c);
occ_value *convolve_directly(occ_node *node, const convolution *c);
/* `expansion` is NULL, or the pointwise convolution that gives c->x, with a SiLU after if `silu`.
 */
occ_value *convolve_depthwise(occ_node *node, const convolution *c, const convolution *expansion,
                              bool silu);
/* These give NULL where they would be no faster. */
occ_value *convolve_thin_groups(occ_node *node, const convolution *c);
occ_value *convolve_by_winograd(occ_node *node, const convolution *c);
occ_value *convolve_in_bfloat(occ_node *node, const convolution *c);

/* Rough costs: weights arrive from memory at a float a cycle, and a tile's row has to be started
 * and stored. */
#define CYCLES_PER_WEIGHT 0.95
#define CYCLES_TO_START_ROW 8.0
/* For one image. Winograd's are infinite where that method is not used. */
double direct_cycles(occ_node *node, const convolution *c);
double winograd_cycles(const occ_node *node, const convolution *c);

/* Whether --precision allows bfloat16, and that beats the methods in float. */
bool prefers_bfloat(occ_node *node, const convolution *c);
/* The operands as pairs; see kernels/bfloat_pack.c. The image needs one group. */
occ_value *packed_bfloat_filters(occ_node *node, const convolution *c);
occ_value *rounded_image(occ_node *node, const convolution *c);

#endif
