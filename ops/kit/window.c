#include <onnxcc/kit/window.h>

#include <onnxcc/kit/checks.h>

typedef enum { PAD_NOTSET, PAD_SAME_UPPER, PAD_SAME_LOWER, PAD_VALID } auto_pad;

occ_shape spatial_shape(occ_node *node, const occ_value *x) {
    if (occ_rank(x) < 3)
        occ_refuse(node, "input %s needs a batch axis, a channel axis and at least one more",
                   occ_describe(x));
    return occ_part(occ_shape_of(x), 2, occ_rank(x));
}

occ_shape spatial_attribute(occ_node *node, const occ_value *x, const char *name, int each,
                            int part, int least) {
    occ_shape values = spatial_shape(node, x);
    occ_ints given = occ_attr_ints(node, name);
    if (given.count > 0 && given.count != values.rank * each)
        occ_refuse(node, "%s has %s, but input %s has %s%s", name,
                   occ_plural(node, given.count, "value", "values"), occ_describe(x),
                   occ_plural(node, values.rank, "spatial axis", "spatial axes"),
                   each > 1 ? ", which need two each" : "");
    for (int axis = 0; axis < values.rank; axis++) {
        int64_t value = given.count ? given.at[part * values.rank + axis] : least;
        if (value < least || value > INT32_MAX)
            occ_refuse(node, "%s has the value %lld, but each must be from %d to %d", name,
                       (long long)value, least, INT32_MAX);
        values.at[axis] = occ_size(node, value);
    }
    return values;
}

static occ_expr *span_of(const window *shape, int axis) {
    return occ_plus(occ_mul(occ_plus(shape->kernel.at[axis], -1), shape->dilations.at[axis]), 1);
}

static void share_padding(window *shape, int axis, occ_expr *total, bool extra_at_end) {
    total = occ_max(total, occ_like(total, 0));
    shape->pads_begin.at[axis] = occ_div(occ_plus(total, !extra_at_end), occ_like(total, 2));
    shape->pads_end.at[axis] = occ_sub(total, shape->pads_begin.at[axis]);
}

static void pad_to_same(window *shape, int axis, bool extra_at_end) {
    occ_expr *size = shape->input.at[axis], *stride = shape->strides.at[axis];
    shape->output.at[axis] = occ_ceil_div(size, stride);
    occ_expr *covered =
        occ_add(occ_mul(occ_plus(shape->output.at[axis], -1), stride), span_of(shape, axis));
    share_padding(shape, axis, occ_sub(covered, size), extra_at_end);
}

static void fit_output(occ_node *node, const occ_value *x, window *shape, int axis,
                       bool rounds_up) {
    occ_expr *stride = shape->strides.at[axis],
             *reach = occ_add(shape->input.at[axis], shape->pads_begin.at[axis]);
    occ_expr *slack = occ_sub(occ_add(reach, shape->pads_end.at[axis]), span_of(shape, axis));
    occ_expr *size = occ_plus((rounds_up ? occ_ceil_div : occ_div)(slack, stride), 1);
    occ_require(node, occ_less_equal(occ_like(size, 0), size),
                "a window that spans %s does not fit in axis %d of input %s with its pads",
                occ_show(span_of(shape, axis)), axis + 2, occ_describe(x));
    /* A window must not start in the padding at the end. */
    shape->output.at[axis] = rounds_up ? occ_min(size, occ_ceil_div(reach, stride)) : size;
}

static auto_pad auto_pad_of(occ_node *node) {
    if (!occ_has_attr(node, "auto_pad") || !*occ_attr_string(node, "auto_pad"))
        return PAD_NOTSET;
    return (auto_pad)occ_attr_choice(node, "auto_pad", "NOTSET|SAME_UPPER|SAME_LOWER|VALID");
}

/* All but the output's sizes and the pads of SAME_UPPER and SAME_LOWER. */
static window stated_window(occ_node *node, const occ_value *x, occ_shape kernel) {
    window shape = {.rank = kernel.rank,
                    .input = spatial_shape(node, x),
                    .kernel = kernel,
                    .output = kernel,
                    .strides = spatial_attribute(node, x, "strides", 1, 0, 1),
                    .dilations = spatial_attribute(node, x, "dilations", 1, 0, 1),
                    .pads_begin = spatial_attribute(node, x, "pads", 2, 0, 0),
                    .pads_end = spatial_attribute(node, x, "pads", 2, 1, 0)};
    for (int axis = 0; auto_pad_of(node) == PAD_VALID && axis < shape.rank; axis++)
        shape.pads_begin.at[axis] = shape.pads_end.at[axis] = occ_size(node, 0);
    return shape;
}

window window_over(occ_node *node, const occ_value *x, occ_shape kernel) {
    window shape = stated_window(node, x, kernel);
    auto_pad mode = auto_pad_of(node);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (mode == PAD_SAME_UPPER || mode == PAD_SAME_LOWER)
            pad_to_same(&shape, axis, mode == PAD_SAME_UPPER);
        else
            fit_output(node, x, &shape, axis,
                       mode == PAD_NOTSET && flag_attribute(node, "ceil_mode"));
    }
    return shape;
}

window pool_window(occ_node *node, const occ_value *x) {
    if (occ_attr_ints(node, "kernel_shape").count == 0)
        occ_refuse(node, "kernel_shape needs a value for each spatial axis of input %s",
                   occ_describe(x));
    return window_over(node, x, spatial_attribute(node, x, "kernel_shape", 1, 0, 1));
}

/* Pads of 0 are let through, as are a pool's, which ONNX Runtime ignores too. */
static void check_one_padding(occ_node *node) {
    occ_ints pads = occ_attr_ints(node, "pads");
    for (int i = 0; i < pads.count; i++)
        if (pads.at[i] != 0 && auto_pad_of(node) != PAD_NOTSET)
            occ_refuse(node, "auto_pad is %s, so pads must not be given",
                       occ_attr_string(node, "auto_pad"));
}

static occ_shape kernel_of(occ_node *node, const occ_value *x, const occ_value *weights) {
    occ_shape declared = spatial_attribute(node, x, "kernel_shape", 1, 0, 1);
    if (occ_rank(weights) != occ_rank(x))
        occ_refuse(node, "the weights %s and input %s must have the same rank",
                   occ_describe(weights), occ_describe(x));
    occ_shape kernel = spatial_shape(node, weights);
    for (int axis = 0; axis < kernel.rank; axis++) {
        occ_require(node, occ_less(occ_size(node, 0), kernel.at[axis]),
                    "the weights %s have an empty kernel", occ_describe(weights));
        if (occ_attr_ints(node, "kernel_shape").count > 0)
            kernel.at[axis] = occ_same(node, kernel.at[axis], declared.at[axis],
                                       "kernel_shape is %s, but the weights are %s",
                                       occ_show_shape(node, declared), occ_describe(weights));
    }
    return kernel;
}

static long long group_count(occ_node *node) {
    long long groups = occ_attr_int_or(node, "group", 1);
    if (groups < 1 || groups > INT32_MAX)
        occ_refuse(node, "group is %lld, but must be from 1 to %d", groups, INT32_MAX);
    return groups;
}

static void check_bias(occ_node *node, const occ_value *bias, const occ_value *weights,
                       occ_expr *filters) {
    if (bias)
        occ_require(node,
                    occ_rank(bias) == 1 ? occ_equal(occ_dim(bias, 0), filters)
                                        : occ_integer(node, OCC_BOOL, 0),
                    "the bias %s needs one value for each output channel of the weights %s",
                    occ_describe(bias), occ_describe(weights));
}

window conv_window(occ_node *node, const occ_value *x, const occ_value *weights,
                   const occ_value *bias) {
    occ_shape kernel = kernel_of(node, x, weights);
    long long groups = group_count(node);
    occ_expr *filters = occ_dim(weights, 0), *channels = occ_times(occ_dim(weights, 1), groups);
    occ_require(node, occ_equal(occ_dim(x, 1), channels),
                "the weights %s with group %lld need %s channels, but input %s has %s",
                occ_describe(weights), groups, occ_show(channels), occ_describe(x),
                occ_show(occ_dim(x, 1)));
    occ_require(node, occ_equals(occ_mod(filters, occ_size(node, groups)), 0),
                "group is %lld, which does not divide the output channels of the weights %s",
                groups, occ_describe(weights));
    check_bias(node, bias, weights, filters);
    check_one_padding(node);
    return window_over(node, x, kernel);
}

/* NULL unless output_shape gives it. Some exporters list the batch and channels there too. */
static occ_expr *stated_output(occ_node *node, const occ_value *x, int axis) {
    occ_ints given = occ_attr_ints(node, "output_shape");
    if (given.count == occ_rank(x) && given.at[axis + 2] >= 0 && given.at[axis + 2] <= INT32_MAX)
        return occ_size(node, given.at[axis + 2]);
    return given.count ? spatial_attribute(node, x, "output_shape", 1, 0, 0).at[axis] : NULL;
}

static void fit_transposed_output(occ_node *node, const occ_value *x, window *shape, int axis) {
    occ_expr *stride = shape->strides.at[axis], *size = stated_output(node, x, axis);
    occ_expr *extra = spatial_attribute(node, x, "output_padding", 1, 0, 0).at[axis];
    occ_require(node, occ_less(extra, occ_max(stride, shape->dilations.at[axis])),
                "output_padding has the value %s, but each must be below its stride or dilation",
                occ_show(extra));
    occ_expr *full = occ_add(occ_mul(occ_plus(shape->input.at[axis], -1), stride),
                             occ_add(span_of(shape, axis), extra));
    auto_pad mode = auto_pad_of(node);
    if (!size && (mode == PAD_SAME_UPPER || mode == PAD_SAME_LOWER))
        size = occ_mul(shape->input.at[axis], stride);
    if (size)
        share_padding(shape, axis, occ_sub(full, size), mode == PAD_SAME_UPPER);
    else
        size = occ_sub(full, occ_add(shape->pads_begin.at[axis], shape->pads_end.at[axis]));
    occ_require(node, occ_less_equal(occ_like(size, 0), size),
                "pads remove more than the %s elements that axis %d of input %s grows to",
                occ_show(full), axis + 2, occ_describe(x));
    shape->output.at[axis] = size;
}

window transposed_window(occ_node *node, const occ_value *x, occ_shape kernel) {
    window shape = stated_window(node, x, kernel);
    for (int axis = 0; axis < shape.rank; axis++)
        fit_transposed_output(node, x, &shape, axis);
    return shape;
}

window conv_transpose_window(occ_node *node, const occ_value *x, const occ_value *weights,
                             const occ_value *bias) {
    occ_shape kernel = kernel_of(node, x, weights);
    long long groups = group_count(node);
    occ_require(node, occ_equal(occ_dim(x, 1), occ_dim(weights, 0)),
                "the weights %s need %s channels, but input %s has %s", occ_describe(weights),
                occ_show(occ_dim(weights, 0)), occ_describe(x), occ_show(occ_dim(x, 1)));
    occ_require(node, occ_equals(occ_mod(occ_dim(weights, 0), occ_size(node, groups)), 0),
                "group is %lld, which does not divide the channels of input %s", groups,
                occ_describe(x));
    check_bias(node, bias, weights, occ_times(occ_dim(weights, 1), groups));
    check_one_padding(node);
    return transposed_window(node, x, kernel);
}

window_taps taps_inside(occ_node *node, const window *shape, occ_index at) {
    occ_shape counts = shape->kernel;
    occ_index firsts = at, origins = at;
    for (int axis = 0; axis < shape->rank; axis++) {
        occ_expr *dilation = shape->dilations.at[axis], *zero = occ_size(node, 0);
        origins.at[axis] =
            occ_sub(occ_mul(at.at[axis], shape->strides.at[axis]), shape->pads_begin.at[axis]);
        firsts.at[axis] = occ_max(occ_ceil_div(occ_neg(origins.at[axis]), dilation), zero);
        occ_expr *end = occ_ceil_div(occ_sub(shape->input.at[axis], origins.at[axis]), dilation);
        counts.at[axis] =
            occ_max(occ_sub(occ_min(end, shape->kernel.at[axis]), firsts.at[axis]), zero);
    }
    window_taps taps = {.over = occ_index_over(node, counts),
                        .tap = at,
                        .source = at,
                        .count = occ_product(node, counts)};
    for (int axis = 0; axis < shape->rank; axis++) {
        taps.tap.at[axis] = occ_add(firsts.at[axis], taps.over.at[axis]);
        taps.source.at[axis] =
            occ_add(origins.at[axis], occ_mul(taps.tap.at[axis], shape->dilations.at[axis]));
    }
    return taps;
}

spread_taps taps_reaching(occ_node *node, const window *shape, occ_index at) {
    spread_taps taps = {.exists = occ_integer(node, OCC_BOOL, 1)};
    occ_expr *zero = occ_size(node, 0);
    for (int axis = 0; axis < shape->rank; axis++) {
        occ_expr *stride = shape->strides.at[axis], *dilation = shape->dilations.at[axis];
        occ_expr *place = occ_add(at.at[axis], shape->pads_begin.at[axis]);
        occ_expr *first =
            occ_max(occ_plus(occ_div(occ_sub(place, span_of(shape, axis)), stride), 1), zero);
        occ_expr *end = occ_min(occ_plus(occ_div(place, stride), 1), shape->input.at[axis]);
        taps.over =
            occ_join(taps.over, occ_index_over(node, OCC_AXES(occ_max(occ_sub(end, first), zero))));
        occ_append(&taps.source, occ_add(first, taps.over.at[axis]));
        occ_expr *distance = occ_sub(place, occ_mul(taps.source.at[axis], stride));
        occ_append(&taps.tap, occ_div(distance, dilation));
        taps.exists = occ_and(taps.exists, occ_equals(occ_mod(distance, dilation), 0));
    }
    return taps;
}

occ_range window_reach(const window *shape, int axis, occ_range outputs) {
    int64_t stride = occ_estimate(shape->strides.at[axis]);
    int64_t pad = occ_estimate(shape->pads_begin.at[axis]);
    return (occ_range){outputs.first * stride - pad,
                       (outputs.end - 1) * stride - pad + occ_estimate(span_of(shape, axis))};
}

window part_of_window(occ_node *node, window shape, int axis, occ_range outputs) {
    occ_range reach = window_reach(&shape, axis, outputs);
    int64_t size = occ_estimate(shape.input.at[axis]);
    int64_t first = reach.first > 0 ? reach.first : 0, end = reach.end < size ? reach.end : size;
    shape.input.at[axis] = occ_size(node, end - first);
    shape.output.at[axis] = occ_size(node, outputs.end - outputs.first);
    shape.pads_begin.at[axis] = occ_size(node, first - reach.first);
    /* With ceil_mode a window may reach beyond the padding. */
    shape.pads_end.at[axis] = occ_min(occ_size(node, reach.end - end), shape.pads_end.at[axis]);
    return shape;
}
