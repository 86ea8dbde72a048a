/* ConvTranspose as a plain convolution with a set of filters for each phase of the stride, whose
 * results are then interleaved. */
#include "convolution.h"
#include "fusions.h"
#include "volume.h"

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

/* Strides and dilations that pass over most places fill the weights with gaps. */
static double growth_of(const phased_axis *phased, const conv_axis *axis) {
    return (double)(phased->plain.kernel * phased->phases) / (double)axis->kernel;
}

static bool is_too_much(const occ_node *node, double growth) {
    return growth > (is_frugal(node) ? 2 : 9);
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
    occ_value *w = occ_formula(node, at, weight_or_gap(c, exists, weight));
    return occ_reshaped(node, w, occ_join(OCC_AXES(occ_product(node, filters)), window));
}

/* `filters` has the groups first and a group's filters last. Each phase between gets a copy. */
static occ_value *phased_bias(occ_node *node, occ_value *bias, occ_shape filters) {
    occ_index at = occ_index_over(node, filters);
    int last = filters.rank - 1;
    occ_expr *filter = occ_add(occ_mul(at.at[0], filters.at[last]), at.at[last]);
    return occ_reshaped(node, occ_formula(node, at, occ_load(bias, OCC_AXES(filter))),
                        OCC_AXES(occ_product(node, filters)));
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

/* NULL if the weights would grow too much, counting the `growth` that they have had. */
static occ_value *convolve_in_phases(occ_node *node, const convolution *c, double growth) {
    phased_axis down = split_into_phases(node, &c->down),
                across = split_into_phases(node, &c->across);
    growth *= growth_of(&down, &c->down) * growth_of(&across, &c->across);
    if (is_too_much(node, growth))
        return NULL;
    convolution plain = *c;
    plain.w = phased_weights(node, c, &down, &across);
    plain.has_gaps = growth > 1;
    plain.filters *= down.phases * across.phases;
    plain.bias = c->bias ? phased_bias(node, c->bias, filter_axes(node, c)) : NULL;
    plain.down = down.plain;
    plain.across = across.plain;
    return interleaved(node, c, convolve(node, &plain), &down, &across);
}

void fuse_conv_transpose(occ_node *node) {
    convolution c;
    if (!conv_layer_of(node).is_transposed || !read_convolution(node, node, &c))
        return;
    occ_value *y = convolve_in_phases(node, &c, 1);
    if (y)
        replace_with_image(node, occ_output(node, 0), y);
}

/* For stacked planes: [group, tap, channel] by [phase, filter], and then the other two axes. */
static occ_value *plane_weights(occ_node *node, const convolution *c, const phased_axis *deep) {
    occ_shape w = occ_shape_of(c->w), image = occ_part(w, 3, 5);
    occ_shape channels = OCC_AXES(occ_size(node, c->groups), occ_size(node, deep->plain.kernel),
                                  occ_size(node, c->channels / c->groups));
    occ_shape filters = OCC_AXES(occ_size(node, deep->phases), w.at[1]);
    occ_index at = occ_index_over(node, occ_join(occ_join(channels, filters), image));
    occ_expr *exists = occ_integer(node, OCC_BOOL, 1);
    occ_expr *tap = original_tap(node, deep, at.at[3], at.at[1], w.at[2], &exists);
    occ_expr *channel = occ_add(occ_mul(at.at[0], channels.at[2]), at.at[2]);
    occ_expr *weight = occ_load(c->w, OCC_AXES(channel, at.at[4], tap, at.at[5], at.at[6]));
    return occ_reshaped(
        node, occ_formula(node, at, weight_or_gap(c, exists, weight)),
        occ_join(OCC_AXES(occ_product(node, channels), occ_product(node, filters)), image));
}

/* The first axis is split into phases as the others are, but over stacked planes. */
void fuse_volume_conv_transpose(occ_node *node) {
    convolution c;
    conv_axis first;
    if (!conv_layer_of(node).is_transposed || !read_volume(node, &c, &first))
        return;
    phased_axis deep = split_into_phases(node, &first);
    if (is_too_much(node, growth_of(&deep, &first)))
        return;
    occ_shape filters = OCC_AXES(occ_size(node, c.groups), occ_size(node, deep.phases),
                                 occ_size(node, c.filters / c.groups));
    c.w = plane_weights(node, &c, &deep);
    c.has_gaps = growth_of(&deep, &first) > 1;
    c.bias = c.bias ? phased_bias(node, c.bias, filters) : NULL;
    c.filters *= deep.phases;
    stack_planes(node, &c, &deep.plain);
    occ_value *planes = convolve_in_phases(node, &c, growth_of(&deep, &first));
    if (!planes)
        return;

    occ_index at = occ_index_over(node, occ_shape_of(occ_output(node, 0)));
    occ_expr *depth = occ_add(at.at[2], deep.skipped);
    occ_expr *plane = occ_add(occ_mul(at.at[0], deep.plain.outputs), occ_div(depth, filters.at[1]));
    occ_index filter = OCC_AXES(occ_div(at.at[1], filters.at[2]), occ_mod(depth, filters.at[1]),
                                occ_mod(at.at[1], filters.at[2]));
    occ_index from = OCC_AXES(plane, at.at[3], at.at[4], occ_ravel(node, filter, filters));
    replace_with_result(node, occ_output(node, 0), occ_formula(node, at, occ_load(planes, from)));
}
