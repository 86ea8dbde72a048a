/* ConvTranspose as a plain convolution with a set of filters for each phase of the stride, whose
 * results are then interleaved. */
#include "convolution.h"
#include "fusions.h"

/* How one axis of the result lies in that of the plain convolution. */
typedef struct {
    conv_axis plain;
    int64_t phases, dilation; /* the latter is what remains to spread the taps by */
    occ_expr *skipped;        /* phases before the first output */
} phased_axis;

static phased_axis split_into_phases(occ_node *node, const conv_axis *axis) {
    int64_t kept = axis->stride == 1 ? axis->dilation : 1, spread = axis->dilation / kept;
    int64_t taps = pieces_of((axis->kernel - 1) * spread + 1, axis->stride);
    occ_expr *stride = occ_size(node, axis->stride), *skipped = occ_mod(axis->pad, stride);
    occ_expr *pad = occ_sub(occ_size(node, (taps - 1) * kept), occ_div(axis->pad, stride));
    occ_expr *outputs = occ_ceil_div(occ_add(axis->outputs, skipped), stride);
    return (phased_axis){{taps, 1, kept, pad, outputs}, axis->stride, spread, skipped};
}

/* Strides and dilations that pass over most places fill the weights with zeros. */
static double growth_of(const phased_axis *phased, const conv_axis *axis) {
    return (double)(phased->plain.kernel * phased->phases) / (double)axis->kernel;
}

/* The node's own tap behind a phase's `tap`. Adds to `exists` the condition that there is one. */
static occ_expr *original_tap(occ_node *node, const phased_axis *axis, occ_expr *phase,
                              occ_expr *tap, occ_expr *kernel, occ_expr **exists) {
    occ_expr *reversed = occ_sub(occ_size(node, axis->plain.kernel - 1), tap);
    occ_expr *place = occ_add(occ_times(reversed, axis->phases), phase);
    occ_expr *dilation = occ_size(node, axis->dilation), *original = occ_div(place, dilation);
    *exists = occ_and(*exists,
                      occ_and(occ_equals(occ_mod(place, dilation), 0), occ_less(original, kernel)));
    return original;
}

/* The filters of the plain convolution, as [group, phase down, phase across, filter]. */
static occ_shape filter_axes(occ_node *node, const convolution *c) {
    return OCC_AXES(occ_size(node, c->groups), occ_size(node, c->down.stride),
                    occ_size(node, c->across.stride), occ_size(node, c->filters / c->groups));
}

static occ_value *phased_weights(occ_node *node, const convolution *c, const phased_axis *down,
                                 const phased_axis *across) {
    int64_t channels = c->channels / c->groups;
    occ_shape filters = filter_axes(node, c);
    occ_shape window = OCC_AXES(occ_size(node, channels), occ_size(node, down->plain.kernel),
                                occ_size(node, across->plain.kernel));
    occ_index at = occ_index_over(node, occ_join(filters, window));
    occ_expr *exists = occ_integer(node, OCC_BOOL, 1);
    occ_expr *y = original_tap(node, down, at.at[1], at.at[5], occ_dim(c->w, 2), &exists);
    occ_expr *x = original_tap(node, across, at.at[2], at.at[6], occ_dim(c->w, 3), &exists);
    occ_expr *channel = occ_add(occ_times(at.at[0], channels), at.at[4]);
    occ_expr *weight = occ_load(c->w, OCC_AXES(channel, at.at[3], y, x));
    occ_value *w = occ_formula(node, at, occ_select(exists, weight, occ_like(weight, 0)));
    return occ_reshaped(node, w, occ_join(OCC_AXES(occ_product(node, filters)), window));
}

static occ_value *phased_bias(occ_node *node, const convolution *c) {
    occ_shape filters = filter_axes(node, c);
    occ_index at = occ_index_over(node, filters);
    occ_expr *filter = occ_add(occ_mul(at.at[0], filters.at[3]), at.at[3]);
    return occ_formula(node, at, occ_load(c->bias, OCC_AXES(filter)));
}

static occ_value *interleaved(occ_node *node, const convolution *c, occ_value *phased,
                              const phased_axis *down, const phased_axis *across) {
    occ_shape filters = filter_axes(node, c);
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(c->x, 0), c->down.outputs,
                                                 c->across.outputs, occ_size(node, c->filters)));
    occ_expr *y = occ_add(at.at[1], down->skipped), *x = occ_add(at.at[2], across->skipped);
    occ_index filter = OCC_AXES(occ_div(at.at[3], filters.at[3]), occ_mod(y, filters.at[1]),
                                occ_mod(x, filters.at[2]), occ_mod(at.at[3], filters.at[3]));
    occ_index from = OCC_AXES(at.at[0], occ_div(y, filters.at[1]), occ_div(x, filters.at[2]),
                              occ_ravel(node, filter, filters));
    return occ_formula(node, at, occ_load(phased, from));
}

void fuse_conv_transpose(occ_node *node) {
    convolution c;
    if (!read_convolution(node, node, &c))
        return;
    phased_axis down = split_into_phases(node, &c.down),
                across = split_into_phases(node, &c.across);
    if (growth_of(&down, &c.down) * growth_of(&across, &c.across) > (is_frugal(node) ? 2 : 9))
        return;
    convolution plain = c;
    plain.w = phased_weights(node, &c, &down, &across);
    plain.bias = c.bias ? phased_bias(node, &c) : NULL;
    plain.filters *= down.phases * across.phases;
    plain.down = down.plain;
    plain.across = across.plain;
    plain.bounds = clamp_after(occ_output(node, 0));
    if (plain.bias)
        plain.bias = occ_reshaped(node, plain.bias, OCC_AXES(occ_size(node, plain.filters)));
    occ_value *y = interleaved(node, &c, convolve(node, &plain), &down, &across);
    replace_with_image(node, plain.bounds.result, y);
}
