/* What an attention layer means. */
#include <onnxcc/kit/layers.h>

#include <math.h>

occ_value *shared_heads(occ_node *node, occ_value *x, occ_expr *sharers) {
    if (occ_is(sharers, 1))
        return x;
    occ_index at =
        occ_index_over(node, occ_with(occ_shape_of(x), -3, occ_mul(occ_dim(x, -3), sharers)));
    occ_expr *head = occ_div(at.at[at.rank - 3], sharers);
    return occ_formula(node, at, occ_load(x, occ_with(at, -3, head)));
}

static occ_index index_over_both(occ_node *node, const occ_value *a, const occ_value *b) {
    return occ_index_over(node, occ_broadcast_shapes(node, occ_shape_of(a), occ_shape_of(b)));
}

static occ_value *scaled(occ_node *node, occ_value *products, occ_expr *scale) {
    occ_index at = occ_index_over(node, occ_shape_of(products));
    return occ_formula(node, at, occ_mul(occ_load(products, at), scale));
}

static occ_value *capped(occ_node *node, occ_value *scores, double cap) {
    if (cap <= 0)
        return scores;
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_expr *score = occ_load(scores, at), *most = occ_like(score, cap);
    return occ_formula(node, at, occ_mul(most, occ_unary(OCC_TANH, occ_div(score, most))));
}

static occ_value *hidden(occ_node *node, occ_value *scores, occ_value *hiding) {
    if (!hiding)
        return scores;
    occ_index at = index_over_both(node, scores, hiding);
    occ_expr *other = occ_load_broadcast(hiding, at);
    return occ_formula(
        node, at,
        occ_select(occ_less(other, occ_like(other, 0)), other, occ_load_broadcast(scores, at)));
}

static occ_value *masked(occ_node *node, occ_value *scores, occ_value *mask) {
    if (!mask)
        return scores;
    occ_index at = index_over_both(node, scores, mask);
    return occ_formula(node, at,
                       occ_add(occ_load_broadcast(scores, at), occ_load_broadcast(mask, at)));
}

occ_value *key_spans(occ_node *node, occ_index at, occ_expr *first, occ_expr *end) {
    occ_index side = occ_index_over(node, OCC_AXES(occ_size(node, 2)));
    occ_expr *bound = occ_select(occ_equals(side.at[0], 0), first, end);
    bound = occ_clamp(bound, occ_size(node, 0), occ_size(node, INT32_MAX));
    return occ_formula(node, occ_join(at, side), occ_cast(bound, OCC_INT32));
}

occ_expr *is_in_span(occ_node *node, occ_value *spans, occ_index at) {
    occ_index row = occ_stretched(occ_shape_of(spans), at);
    occ_expr *key = occ_cast(at.at[at.rank - 1], OCC_INT32);
    return occ_and(occ_less_equal(occ_load(spans, occ_with(row, -1, occ_size(node, 0))), key),
                   occ_less(key, occ_load(spans, occ_with(row, -1, occ_size(node, 1)))));
}

/* `x`, with `other` outside the spans. */
static occ_value *within_spans(occ_node *node, occ_value *x, occ_value *spans, double other) {
    if (!spans)
        return x;
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *element = occ_load(x, at);
    return occ_formula(node, at,
                       occ_select(is_in_span(node, spans, at), element, occ_like(element, other)));
}

static occ_value *without_nan(occ_node *node, occ_value *x) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *element = occ_load(x, at);
    return occ_formula(node, at, occ_select(occ_is_nan(element), occ_like(element, 0), element));
}

void attention_stages(occ_node *node, const attention_layer *layer,
                      occ_value *stages[ATTENTION_STAGES]) {
    occ_type type = occ_type_of(layer->q);
    product_layer products = {{.x = layer->q,
                               .w = shared_heads(node, layer->keys, layer->key_sharers),
                               .result = unclamped(type)}};
    stages[RAW_SCORES] = scaled(node, build_product(node, &products), layer->scale);
    stages[CAPPED_SCORES] = capped(node, stages[RAW_SCORES], layer->cap);
    occ_value *scores =
        masked(node, hidden(node, stages[CAPPED_SCORES], layer->hiding), layer->mask);
    stages[MASKED_SCORES] = within_spans(node, scores, layer->spans, -INFINITY);
    occ_value *logits = occ_converted(node, stages[MASKED_SCORES], layer->softmax_type);
    occ_value *weights = occ_converted(node, occ_build(node, "Softmax", 13, logits), type);
    weights = within_spans(node, weights, layer->spans, 0);
    stages[ATTENTION_WEIGHTS] = layer->drops_nan ? without_nan(node, weights) : weights;
}
