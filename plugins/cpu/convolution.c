#include "convolution.h"

#include "pack.h"

/* A window that spans more than this many floats would make too large a band. */
#define LARGEST_WINDOW 0x1p26

static bool stays_inside(const conv_axis *axis, occ_expr *size) {
    return axis->kernel == 1 && occ_is(axis->pad, 0) &&
           occ_is(occ_less_equal(axis_span(axis, axis->outputs), size), 1);
}

bool is_pointwise(const convolution *c) {
    return stays_inside(&c->down, occ_dim(c->x, 1)) && stays_inside(&c->across, occ_dim(c->x, 2));
}

occ_expr *weight_or_gap(const convolution *c, occ_expr *exists, occ_expr *weight) {
    occ_expr *zero = occ_like(weight, 0);
    occ_expr *kept = c->has_gaps ? weight : occ_select(occ_equal(weight, zero), zero, weight);
    return occ_select(exists, kept, occ_like(weight, -0.0));
}

bool read_axis(const window *shape, int axis, conv_axis *found) {
    found->pad = shape->pads_begin.at[axis];
    found->outputs = shape->output.at[axis];
    return occ_known_int(shape->kernel.at[axis], &found->kernel) &&
           occ_known_int(shape->strides.at[axis], &found->stride) &&
           occ_known_int(shape->dilations.at[axis], &found->dilation);
}

static double reach_of(const conv_axis *axis) {
    return (double)(axis->kernel - 1) * (double)axis->dilation + (double)axis->stride;
}

/* One spatial axis becomes the width of an image one line high. */
static occ_value *with_two_spatial_axes(occ_node *node, occ_value *x) {
    if (occ_rank(x) == 4)
        return x;
    return occ_reshaped(node, x,
                        OCC_AXES(occ_dim(x, 0), occ_dim(x, 1), occ_size(node, 1), occ_dim(x, 2)));
}

bool read_last_axes(occ_node *node, occ_value *x, window shape, occ_value *y, convolution *c) {
    *c = (convolution){.groups = 1,
                       .down = {1, 1, 1, occ_size(node, 0), occ_size(node, 1)},
                       .result = unclamped(occ_type_of(y))};
    return read_axis(&shape, shape.rank - 1, &c->across) &&
           (shape.rank == 1 || read_axis(&shape, shape.rank - 2, &c->down)) &&
           occ_known_int(occ_dim(x, 1), &c->channels) &&
           occ_known_int(occ_dim(y, 1), &c->filters) && !occ_is(occ_count(x), 0) &&
           reach_of(&c->down) * reach_of(&c->across) * (double)larger_size(c->channels, 1024) <=
               LARGEST_WINDOW;
}

bool read_axes(occ_node *node, occ_value *x, window shape, occ_value *y, convolution *c) {
    if (shape.rank > 2 || !read_last_axes(node, x, shape, y, c))
        return false;
    c->x = occ_transposed(node, with_two_spatial_axes(node, x), (const int[]){0, 2, 3, 1});
    return true;
}

bool read_window(occ_node *node, occ_node *source, convolution *c) {
    conv_layer layer = conv_layer_of(source);
    occ_value *w = layer.sum.w;
    if (!occ_known_int(occ_count(w), NULL) || occ_is(occ_count(w), 0) ||
        !read_axes(node, layer.sum.x, layer.shape, occ_output(source, 0), c))
        return false;
    c->groups = layer.groups;
    c->w = with_two_spatial_axes(node, w);
    return true;
}

bool read_convolution(occ_node *node, occ_node *source, convolution *c) {
    weighted_sum sum = conv_layer_of(source).sum;
    if (is_of_codes(&sum) || !read_window(node, source, c))
        return false;
    occ_expr *steps = occ_size(node, c->down.kernel * c->across.kernel * (c->channels / c->groups));
    if (!repays_kernel(node, occ_output(source, 0), steps, TILE_WORK))
        return false;
    c->x = as_float(node, c->x);
    c->narrow = if_worth_keeping(sum.narrow);
    c->w = as_float(node, c->w);
    c->bias = as_float(node, sum.bias);
    c->result = sum.result;
    return true;
}

void replace_with_image(occ_node *node, occ_value *old, occ_value *y) {
    replace_with_result(node, old, occ_transposed(node, y, (const int[]){0, 3, 1, 2}));
}

occ_value *new_conv_result(occ_node *node, const convolution *c, occ_type type) {
    return occ_tensor(
        node, type,
        OCC_AXES(occ_dim(c->x, 0), c->down.outputs, c->across.outputs, occ_size(node, c->filters)));
}

occ_value *packed_filters(occ_node *node, const convolution *c) {
    int64_t filters = c->filters / c->groups, taps = c->down.kernel * c->across.kernel;
    int64_t count = c->channels * taps * rounded_up(filters, lanes_of(node));
    occ_value *packed = occ_tensor(node, OCC_FLOAT, OCC_AXES(occ_size(node, count)));
    occ_call(node, &pack_filters_kernel, occ_writes(packed), occ_reads(c->w),
             pass_size(node, c->groups), pass_size(node, filters),
             pass_size(node, c->channels / c->groups), pass_size(node, taps),
             pass_size(node, strip_of(node)), pass_size(node, lanes_of(node)));
    return packed;
}

/* A band shares L2 with two passes of weights and the outputs on their way. Weights that do not
 * stay there are read again for each band, so it grows with them. */
static int64_t band_floats(const occ_node *node, const convolution *c) {
    int64_t usual = is_frugal(node) ? (is_microcontroller(node) ? 256 : 512) * lanes_of(node)
                                    : 4096 * usual_lanes(node);
    return larger_size(usual, smaller_size(occ_estimate(occ_count(c->w)) / 8, 1 << 18));
}

/* Bands are whole lines, or pieces of the only one, and at least half of each is new. */
occ_expr *band_capacity(occ_node *node, const convolution *c, int64_t element_bytes) {
    occ_expr *one = occ_size(node, 1);
    occ_expr *width = axis_span(&c->across, occ_max(c->across.outputs, one));
    occ_expr *height = axis_span(&c->down, occ_max(c->down.outputs, one));
    occ_expr *row = occ_is(c->down.outputs, 1) ? axis_span(&c->across, one) : width;
    int64_t channels = c->channels / c->groups;
    occ_expr *least = occ_times(occ_mul(row, axis_span(&c->down, one)), 2 * channels);
    occ_expr *whole = occ_times(occ_mul(width, height), channels);
    return occ_min(whole, occ_max(least, occ_size(node, band_floats(node, c) * 4 / element_bytes)));
}

#define MEMBER(name, value) OCC_MEMBER(conv_shape, name, value)
#define FIXED(name, value) MEMBER(name, occ_size(node, value))

occ_arg *pass_conv_shape(occ_node *node, const convolution *c) {
    return occ_pass_struct(
        node, conv_shape, MEMBER(height, occ_dim(c->x, 1)), MEMBER(width, occ_dim(c->x, 2)),
        FIXED(channels, c->channels), MEMBER(y_step, occ_stride(c->x, 1)),
        MEMBER(x_step, occ_stride(c->x, 2)), MEMBER(channel_step, occ_stride(c->x, 3)),
        MEMBER(out_height, c->down.outputs), MEMBER(out_width, c->across.outputs),
        FIXED(out_channels, c->filters), FIXED(groups, c->groups),
        FIXED(kernel_height, c->down.kernel), FIXED(kernel_width, c->across.kernel),
        FIXED(stride_y, c->down.stride), FIXED(stride_x, c->across.stride),
        FIXED(dilation_y, c->down.dilation), FIXED(dilation_x, c->across.dilation),
        MEMBER(pad_top, c->down.pad), MEMBER(pad_left, c->across.pad),
        MEMBER(low, occ_real(node, OCC_FLOAT, c->result.low)),
        MEMBER(high, occ_real(node, OCC_FLOAT, c->result.high)), FIXED(has_gaps, c->has_gaps));
}

static int64_t first_position(const conv_axis *axis, int64_t output) {
    return larger_size(output * axis->stride - occ_estimate(axis->pad), 0);
}

occ_arg *overwritable(occ_arg *x, const convolution *c, int64_t together) {
    enum { MOST_PIXELS = 1 << 22 };
    int64_t height, width, x_width, lead = 0, lowest_unread = INT64_MAX;
    if (!occ_known_int(occ_count(c->x), NULL) || !occ_known_int(occ_dim(c->x, 2), &x_width) ||
        !occ_known_int(c->down.outputs, &height) || !occ_known_int(c->across.outputs, &width) ||
        height * width > MOST_PIXELS)
        return x;
    for (int64_t pixel = height * width; pixel-- > 0;) {
        int64_t corner = first_position(&c->down, pixel / width) * x_width +
                         first_position(&c->across, pixel % width);
        lowest_unread = smaller_size(lowest_unread, corner * c->channels);
        lead = larger_size(lead, (pixel + together) * c->filters - lowest_unread);
    }
    return occ_overwritable(x, lead * occ_type_bits(occ_type_of(c->x)) / 8);
}
