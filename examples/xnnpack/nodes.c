#include "nodes.h"

#include <float.h>
#include <math.h>

#include <onnxcc/kit/layers.h>
#include <onnxcc/kit/patterns.h>

/* A runtime is built for one set of shapes. */
static bool is_fixed_floats(const occ_value *x) {
    int64_t count;
    return occ_type_of(x) == OCC_FLOAT && occ_rank(x) <= 4 && occ_known_int(occ_count(x), &count) &&
           count > 0 && count < INT32_MAX;
}

static bool take_result(layer_result result, blob_node *row) {
    row->low = (float)result.low;
    row->high = (float)result.high;
    return row->low < row->high;
}

static bool take_window(const window *shape, blob_node *row) {
    for (int axis = 0; axis < 2 && shape->rank == 2; axis++) {
        row->before[axis] = (int32_t)occ_estimate(shape->pads_begin.at[axis]);
        row->kernel[axis] = (int32_t)occ_estimate(shape->kernel.at[axis]);
        row->strides[axis] = (int32_t)occ_estimate(shape->strides.at[axis]);
        row->dilations[axis] = (int32_t)occ_estimate(shape->dilations.at[axis]);
        /* This is the padding that the last window reaches, which also serves for ceil_mode. */
        int64_t beyond = (occ_estimate(shape->output.at[axis]) - 1) * row->strides[axis] +
                         (int64_t)(row->kernel[axis] - 1) * row->dilations[axis] + 1 -
                         row->before[axis] - occ_estimate(shape->input.at[axis]);
        row->after[axis] = beyond > 0 ? (int32_t)beyond : 0;
    }
    return shape->rank == 2 && row->before[0] >= 0 && row->before[1] >= 0;
}

static bool take_sum(const weighted_sum *sum, translation *found) {
    found->other = sum->w;
    found->bias = sum->bias;
    return occ_is_constant(sum->w) && (!sum->bias || occ_is_constant(sum->bias)) &&
           take_result(sum->result, &found->row);
}

static bool take_conv(occ_node *node, translation *found) {
    conv_layer layer = conv_layer_of(node);
    found->row.groups = (int32_t)layer.groups;
    return !layer.is_transposed && take_window(&layer.shape, &found->row) &&
           take_sum(&layer.sum, found);
}

static bool take_product(occ_node *node, translation *found) {
    product_layer layer = product_layer_of(node);
    return occ_rank(layer.sum.w) == 2 && occ_rank(layer.sum.x) < 4 && take_sum(&layer.sum, found);
}

static bool take_pool(occ_node *node, translation *found) {
    pool_layer layer = pool_layer_of(node);
    blob_node *row = &found->row;
    row->operation = layer.is_mean ? BLOB_MEAN_POOL : BLOB_MAX_POOL;
    bool fits = take_window(&layer.shape, row) && row->kernel[0] * row->kernel[1] > 1;
    for (int axis = 0; fits && axis < 2; axis++) {
        int32_t pad = row->before[axis] > row->after[axis] ? row->before[axis] : row->after[axis];
        fits = row->dilations[axis] == 1 && row->strides[axis] <= row->kernel[axis] &&
               pad < (layer.counts_pads ? 1 : row->kernel[axis]);
    }
    return fits && take_result(layer.result, row);
}

static bool take_global_pool(occ_node *node, translation *found) {
    (void)node;
    return occ_rank(found->x) == 4;
}

/* Both operands get the result's order of axes, which only a constant can be given for free. */
static bool take_binary(occ_node *node, translation *found) {
    int rank = occ_rank(occ_output(node, 0));
    found->other = occ_input(node, 1);
    return occ_opset(node) >= 7 && (occ_rank(found->x) == rank || occ_is_constant(found->x)) &&
           (occ_rank(found->other) == rank || occ_is_constant(found->other));
}

static bool take_relu(occ_node *node, translation *found) {
    (void)node;
    found->row.low = 0;
    return true;
}

static bool take_clip(occ_node *node, translation *found) {
    layer_result bounds = {OCC_FLOAT, -FLT_MAX, FLT_MAX, 0};
    return read_clip_bounds(node, &bounds.low, &bounds.high) && take_result(bounds, &found->row);
}

static bool is_same_with_channels_last(const occ_value *x) {
    return occ_rank(x) != 4 || occ_is(occ_dim(x, 1), 1) ||
           (occ_is(occ_dim(x, 2), 1) && occ_is(occ_dim(x, 3), 1));
}

static bool take_reshape(occ_node *node, translation *found) {
    return is_same_with_channels_last(found->x) && is_same_with_channels_last(occ_output(node, 0));
}

static const struct {
    const char *op;
    blob_operation operation;
    bool (*take)(occ_node *node, translation *found); /* NULL if every such node will do */
} rules[] = {{CONV_LAYER, BLOB_CONV, take_conv},
             {PRODUCT_LAYER, BLOB_DENSE, take_product},
             {POOL_LAYER, BLOB_MAX_POOL, take_pool},
             {"GlobalAveragePool", BLOB_GLOBAL_POOL, take_global_pool},
             {"Add", BLOB_ADD, take_binary},
             {"Mul", BLOB_MULTIPLY, take_binary},
             {"Relu", BLOB_CLAMP, take_relu},
             {"Clip", BLOB_CLAMP, take_clip},
             {"Sigmoid", BLOB_SIGMOID, NULL},
             {"HardSwish", BLOB_HARD_SWISH, NULL},
             {"Flatten", BLOB_RESHAPE, take_reshape},
             {"Reshape", BLOB_RESHAPE, take_reshape}};

bool translate(occ_node *node, translation *found) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (!occ_is_op(node, rules[i].op))
            continue;
        *found =
            (translation){{.operation = rules[i].operation, .low = -INFINITY, .high = INFINITY},
                          .x = occ_input(node, 0)};
        const occ_value *y = occ_output(node, 0);
        return is_fixed_floats(found->x) && is_fixed_floats(y) && occ_rank(y) > 0 &&
               (!rules[i].take || rules[i].take(node, found)) &&
               (!found->other || is_fixed_floats(found->other));
    }
    return false;
}
