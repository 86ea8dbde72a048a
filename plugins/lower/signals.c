/* --stream: layers along time. Their padding becomes a formula, which the core turns into the start
 * of a history. A small layer is then a formula too, whose sums stay in registers and fuse with all
 * that follows. Any other declares its window, and keeps its kernel. */
#include <onnxcc/kit/products.h>
#include <onnxcc/stream.h>

#include "lower.h"

/* More weights than this need the kernels' care for caches. */
enum { MOST_SMALL_WEIGHTS = 1 << 17 };

typedef struct {
    int axis; /* of the operand */
    int64_t kernel, stride, dilation, pad;
    occ_expr *outputs;
} time_window;

static int64_t span_of(const time_window *along) {
    return (along->kernel - 1) * along->dilation + 1;
}

/* False unless time is a spatial axis. */
static bool read_time_window(const occ_value *x, const window *shape, time_window *along) {
    int axis = (along->axis = occ_time_axis(x)) - 2;
    along->outputs = axis < 0 ? NULL : shape->output.at[axis];
    return axis >= 0 && occ_known_int(shape->kernel.at[axis], &along->kernel) &&
           occ_known_int(shape->strides.at[axis], &along->stride) &&
           occ_known_int(shape->dilations.at[axis], &along->dilation) &&
           occ_known_int(shape->pads_begin.at[axis], &along->pad);
}

static occ_expr *padded_element(occ_value *x, occ_index at, int axis, occ_expr *fill) {
    return occ_select(occ_less(at.at[axis], occ_like(at.at[axis], 0)), fill, occ_load(x, at));
}

/* An operand for the same window with no padding along time. If the taps lie further apart than a
 * block is long, it has only those, or else the kernel would go through the whole history. */
static occ_value *without_padding(occ_node *node, occ_value *x, occ_expr *fill, time_window *along,
                                  window *shape) {
    time_window given = *along;
    bool picks_taps = given.kernel > 1 && given.dilation > occ_block_steps(x);
    if (picks_taps)
        along->stride = given.kernel, along->dilation = 1;
    int axis = given.axis - 2;
    shape->input.at[axis] =
        occ_plus(occ_times(occ_plus(given.outputs, -1), along->stride), span_of(along));
    shape->strides.at[axis] = occ_size(node, along->stride);
    shape->dilations.at[axis] = occ_size(node, along->dilation);
    shape->pads_begin.at[axis] = shape->pads_end.at[axis] = occ_size(node, 0);

    occ_index at =
        occ_index_over(node, occ_with(occ_shape_of(x), given.axis, shape->input.at[axis]));
    occ_expr *time = at.at[given.axis], *taps = occ_size(node, given.kernel);
    if (picks_taps)
        time = occ_add(occ_times(occ_div(time, taps), given.stride),
                       occ_times(occ_mod(time, taps), given.dilation));
    return occ_formula(
        node, at,
        padded_element(x, occ_with(at, given.axis, occ_plus(time, -given.pad)), given.axis, fill));
}

static bool is_small(occ_node *node, const weighted_sum *sum, occ_value *weights) {
    const occ_target *target = occ_target_of(node);
    return target->vector_formulas && target->is_large && sum->result.type == OCC_FLOAT &&
           !sum->narrow.stored && occ_is_constant(weights) &&
           !occ_is_op(occ_producer(weights), "DequantizeLinear") &&
           occ_estimate(occ_count(weights)) <= MOST_SMALL_WEIGHTS;
}

/* The oldest tap comes first, for a CPU can start on it before the layer in front has finished. */
static occ_value *small_conv(occ_node *node, const conv_layer *layer, const time_window *along) {
    const weighted_sum *sum = &layer->sum;
    occ_expr *filters = occ_dim(sum->w, 0), *depth = occ_dim(sum->w, 1);
    occ_value *packed = occ_transposed(node, sum->w, (const int[]){2, 1, 0});
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(sum->x, 0), filters, along->outputs));
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(sum->w, 2), depth));
    occ_expr *group = occ_div(at.at[1], occ_div(filters, occ_size(node, layer->groups)));
    occ_expr *time = occ_add(occ_times(at.at[2], along->stride),
                             occ_plus(occ_times(over.at[0], along->dilation), -along->pad));
    occ_index from = OCC_AXES(at.at[0], occ_add(occ_mul(group, depth), over.at[1]), time);
    occ_expr *term = occ_mul(padded_element(sum->x, from, 2, occ_real(node, OCC_FLOAT, 0)),
                             occ_load(packed, occ_join(over, OCC_AXES(at.at[1]))));
    return occ_formula(node, at, finished_sum(node, sum, occ_sum(over, term), at.at[1]));
}

static occ_value *conv_along_time(occ_node *node, conv_layer layer, time_window along) {
    weighted_sum *sum = &layer.sum;
    if (layer.shape.rank == 1 && is_small(node, sum, sum->w))
        return small_conv(node, &layer, &along);
    occ_type type = occ_type_of(sum->x);
    occ_expr *fill = is_of_codes(sum) ? occ_cast(sum->x_zero, type) : occ_integer(node, type, 0);
    sum->x = without_padding(node, sum->x, fill, &along, &layer.shape);
    layer.time_axis = along.axis;
    if (layer.is_transposed) /* with a stride of 1, this leaves the outputs that have all their taps
                              */
        layer.shape.pads_begin.at[along.axis - 2] = layer.shape.pads_end.at[along.axis - 2] =
            occ_size(node, span_of(&along) - 1);
    occ_value *y = build_conv(node, &layer);
    occ_declare_window(occ_producer(y), along.stride, span_of(&along));
    return y;
}

/* Each group's filters once for each phase of the stride, with the taps that reach that phase. They
 * are those of a plain convolution if time is the only axis. */
static occ_value *phased_weights(occ_node *node, const conv_layer *layer, const time_window *along,
                                 int64_t taps) {
    occ_value *w = layer->sum.w;
    bool is_plain = layer->shape.rank == 1;
    occ_expr *filters = occ_dim(w, 1), *phased = occ_times(filters, along->stride);
    occ_expr *depth = occ_div(occ_dim(w, 0), occ_size(node, layer->groups));
    occ_shape shape =
        occ_with(occ_with(occ_shape_of(w), 1, phased), along->axis, occ_size(node, taps));
    if (is_plain)
        shape.at[0] = occ_times(phased, layer->groups), shape.at[1] = depth;
    occ_index at = occ_index_over(node, shape), from = at;
    if (is_plain)
        from = OCC_AXES(occ_add(occ_mul(occ_div(at.at[0], phased), depth), at.at[1]),
                        occ_mod(at.at[0], phased), occ_sub(occ_size(node, taps - 1), at.at[2]));
    occ_expr *distance =
        occ_add(occ_times(from.at[along->axis], along->stride), occ_div(from.at[1], filters));
    occ_expr *dilation = occ_size(node, along->dilation), *tap = occ_div(distance, dilation);
    occ_expr *exists = occ_and(occ_equals(occ_mod(distance, dilation), 0),
                               occ_less(tap, occ_size(node, along->kernel)));
    occ_expr *weight =
        occ_load(w, occ_with(occ_with(from, 1, occ_mod(from.at[1], filters)), along->axis, tap));
    return occ_formula(node, at, occ_select(exists, weight, occ_like(weight, 0)));
}

static occ_value *phased_bias(occ_node *node, const conv_layer *layer, int64_t phases) {
    occ_expr *filters = occ_dim(layer->sum.w, 1);
    occ_index at = occ_index_over(node, OCC_AXES(occ_times(filters, layer->groups * phases)));
    occ_expr *group = occ_div(at.at[0], occ_times(filters, phases));
    return occ_formula(node, at,
                       occ_load(layer->sum.bias, OCC_AXES(occ_add(occ_mul(group, filters),
                                                                  occ_mod(at.at[0], filters)))));
}

/* Each input step gives one stride of outputs, as the channels of a window with a stride of 1. */
static occ_value *transposed_along_time(occ_node *node, const conv_layer *layer,
                                        time_window along) {
    occ_expr *stride = occ_size(node, along.stride), *filters = occ_dim(layer->sum.w, 1);
    int64_t taps = (span_of(&along) + along.stride - 1) / along.stride;
    time_window inner = {
        along.axis, taps, 1, 1, taps - 1, occ_ceil_div(occ_plus(along.outputs, along.pad), stride)};
    conv_layer phased = *layer;
    phased.sum.w = phased_weights(node, layer, &along, taps);
    phased.sum.bias = layer->sum.bias ? phased_bias(node, layer, along.stride) : NULL;
    phased.sum.narrow = (narrow_weights){0};
    phased.is_transposed = layer->shape.rank > 1;
    phased.shape.kernel.at[along.axis - 2] = occ_size(node, taps);
    phased.shape.output.at[along.axis - 2] = inner.outputs;
    occ_value *y = conv_along_time(node, phased, inner);

    occ_index at = occ_index_over(node, occ_shape_of(occ_output(node, 0)));
    occ_expr *time = occ_plus(at.at[along.axis], along.pad);
    occ_expr *phase = occ_add(occ_mul(occ_div(at.at[1], filters), stride), occ_mod(time, stride));
    occ_index from = occ_with(at, 1, occ_add(occ_mul(phase, filters), occ_mod(at.at[1], filters)));
    return occ_formula(node, at, occ_load(y, occ_with(from, along.axis, occ_div(time, stride))));
}

void stream_conv(occ_node *node) {
    conv_layer layer = conv_layer_of(node);
    time_window along;
    if (occ_time_axis(layer.sum.w) >= 0)
        return;
    if (occ_time_axis(layer.sum.x) == 0) /* a batch of frames */
        occ_declare_window(node, 1, 1);
    if (!read_time_window(layer.sum.x, &layer.shape, &along) ||
        (layer.is_transposed && is_of_codes(&layer.sum)))
        return;
    occ_replace(node, occ_output(node, 0),
                layer.is_transposed ? transposed_along_time(node, &layer, along)
                                    : conv_along_time(node, layer, along));
}

void stream_pool(occ_node *node) {
    pool_layer layer = pool_layer_of(node);
    time_window along;
    if (!read_time_window(layer.x, &layer.shape, &along) ||
        (layer.is_mean && !layer.counts_pads && along.pad > 0))
        return;
    occ_type type = occ_type_of(layer.x);
    occ_expr *fill = layer.is_mean ? occ_integer(node, type, layer.x_zero) : occ_lowest(node, type);
    layer.x = without_padding(node, layer.x, fill, &along, &layer.shape);
    layer.time_axis = along.axis;
    occ_value *y = build_pool(node, &layer);
    if (!occ_is_float(type)) /* no target has a kernel for the others */
        occ_declare_window(occ_producer(y), along.stride, span_of(&along));
    occ_replace(node, occ_output(node, 0), y);
}

/* A matrix on the left is stored by columns, so that its results are adjacent too. */
static occ_value *small_product(occ_node *node, const weighted_sum *sum) {
    product_terms terms = matmul_terms(node, sum->x, sum->w);
    occ_expr *left = occ_load(sum->x, terms.left);
    if (occ_is_constant(sum->x) && occ_rank(sum->x) == 2)
        left = occ_load(occ_transposed(node, sum->x, (const int[]){1, 0}),
                        OCC_AXES(terms.left.at[1], terms.left.at[0]));
    occ_expr *total = occ_sum(terms.over, occ_mul(left, occ_load(sum->w, terms.right)));
    return occ_formula(node, terms.at,
                       finished_sum(node, sum, total, terms.right.at[terms.right.rank - 1]));
}

void stream_product(occ_node *node) {
    weighted_sum sum = product_layer_of(node).sum;
    int rows = occ_time_axis(sum.x), columns = occ_time_axis(sum.w);
    if (is_small(node, &sum, occ_is_constant(sum.x) ? sum.x : sum.w))
        occ_replace(node, occ_output(node, 0), small_product(node, &sum));
    else if ((rows < 0) != (columns < 0) && occ_time_axis(occ_output(node, 0)) >= 0)
        occ_declare_window(node, 1, 1);
}
