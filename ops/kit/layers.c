#include <onnxcc/kit/layers.h>

#include <math.h>

#define BUILD(node, op, layer, ...)                                                                \
    occ_build_described(node, op, layer, sizeof *(layer), OCC_LIST(occ_value *, __VA_ARGS__))

occ_value *build_conv(occ_node *node, const conv_layer *layer) {
    return BUILD(node, CONV_LAYER, layer, layer->sum.x, layer->sum.w, layer->sum.bias);
}

occ_value *build_product(occ_node *node, const product_layer *layer) {
    return BUILD(node, PRODUCT_LAYER, layer, layer->sum.x, layer->sum.w, layer->sum.bias);
}

occ_value *build_attention(occ_node *node, const attention_layer *layer) {
    return BUILD(node, ATTENTION_LAYER, layer, layer->q, layer->keys, layer->v, layer->hiding,
                 layer->mask, layer->spans);
}

occ_value *build_pool(occ_node *node, const pool_layer *layer) {
    return BUILD(node, POOL_LAYER, layer, layer->x);
}

occ_value *build_code_sum(occ_node *node, const code_sum_layer *layer) {
    return BUILD(node, CODE_SUM_LAYER, layer, layer->a, layer->b);
}

/* Fusions may have replaced the inputs since the layer was built. */
static void read_operands(const occ_node *node, weighted_sum *sum) {
    sum->x = occ_input(node, 0);
    sum->w = occ_input(node, 1);
    sum->bias = occ_input(node, 2);
}

/* Along that axis, each output has all its taps within `x`. */
static void follow_length(window *shape, const occ_value *x, int time_axis) {
    int axis = time_axis - 2;
    if (axis < 0)
        return;
    shape->input.at[axis] = occ_dim(x, time_axis);
    occ_expr *reach = occ_mul(occ_plus(shape->kernel.at[axis], -1), shape->dilations.at[axis]);
    occ_expr *slack = occ_plus(occ_sub(shape->input.at[axis], reach), -1);
    shape->output.at[axis] = occ_plus(occ_div(slack, shape->strides.at[axis]), 1);
}

conv_layer conv_layer_of(const occ_node *node) {
    conv_layer layer;
    occ_read_description(node, &layer, sizeof layer);
    read_operands(node, &layer.sum);
    follow_length(&layer.shape, layer.sum.x, layer.time_axis);
    return layer;
}

product_layer product_layer_of(const occ_node *node) {
    product_layer layer;
    occ_read_description(node, &layer, sizeof layer);
    read_operands(node, &layer.sum);
    return layer;
}

attention_layer attention_layer_of(const occ_node *node) {
    attention_layer layer;
    occ_read_description(node, &layer, sizeof layer);
    occ_value **operands[] = {&layer.q,      &layer.keys, &layer.v,
                              &layer.hiding, &layer.mask, &layer.spans};
    for (int i = 0; i < (int)(sizeof operands / sizeof *operands); i++)
        *operands[i] = occ_input(node, i);
    return layer;
}

pool_layer pool_layer_of(const occ_node *node) {
    pool_layer layer;
    occ_read_description(node, &layer, sizeof layer);
    layer.x = occ_input(node, 0);
    follow_length(&layer.shape, layer.x, layer.time_axis);
    return layer;
}

code_sum_layer code_sum_layer_of(const occ_node *node) {
    code_sum_layer layer;
    occ_read_description(node, &layer, sizeof layer);
    layer.a = occ_input(node, 0);
    layer.b = occ_input(node, 1);
    return layer;
}

layer_result unclamped(occ_type type) {
    return (layer_result){type, -INFINITY, INFINITY, 0};
}
