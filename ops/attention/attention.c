#include <math.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/layers.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

enum { Q, K, V, MASK, PAST_KEY, PAST_VALUE, LENGTHS };

static occ_value *operand_by_heads(occ_node *node, int position) {
    static const char *const names[] = {"Q", "K", "V"};
    occ_value *x = occ_input(node, position);
    const char *attribute = position == Q ? "q_num_heads" : "kv_num_heads";
    if (occ_rank(occ_input(node, Q)) != 3) {
        check_rank(node, names[position], x, 4);
        if (occ_has_attr(node, attribute))
            occ_require(node, occ_equals(occ_dim(x, 1), occ_attr_int(node, attribute)),
                        "%s is %lld, but %s is %s", attribute,
                        (long long)occ_attr_int(node, attribute), names[position], occ_describe(x));
        return x;
    }
    check_rank(node, names[position], x, 3);
    return split_heads(node, x, attribute, size_attribute(node, attribute, 1));
}

static void check_cache(occ_node *node, occ_value *q) {
    occ_value *past = occ_input(node, PAST_KEY), *lengths = occ_input(node, LENGTHS);
    if (!past != !occ_input(node, PAST_VALUE))
        occ_refuse(node, "past_key and past_value must be given together");
    if (past && lengths)
        occ_refuse(
            node,
            "nonpad_kv_seqlen is for a cache outside the node, so past_key must not be given");
    check_rank(node, "past_key", past, 4);
    check_rank(node, "past_value", occ_input(node, PAST_VALUE), 4);
    check_shape(node, "nonpad_kv_seqlen", lengths, OCC_AXES(occ_dim(q, 0)));
}

/* NULL if that side is open. */
static occ_expr *window_side(occ_node *node, const char *name) {
    int64_t size = occ_has_attr(node, name) ? ranged_attribute(node, name, -1, INT64_MAX) : -1;
    return size < 0 || size >= INT32_MAX ? NULL : occ_size(node, size);
}

/* The keys that each query may see, going by their positions alone; NULL if that is all. */
static occ_value *spans_for(occ_node *node, occ_value *q, occ_value *k) {
    occ_value *past = occ_input(node, PAST_KEY), *lengths = occ_input(node, LENGTHS);
    occ_expr *left = window_side(node, "left_window_size"),
             *right = window_side(node, "right_window_size");
    if (flag_attribute(node, "is_causal"))
        right = occ_size(node, 0);
    if (!lengths && !left && !right)
        return NULL;
    occ_expr *one = occ_size(node, 1), *queries = occ_dim(q, 2), *end = occ_dim(k, 2);
    occ_index at = occ_index_over(node, OCC_AXES(lengths ? occ_dim(q, 0) : one, one, queries));
    occ_expr *position = past ? occ_add(at.at[2], occ_dim(past, 2)) : at.at[2];
    if (lengths) {
        end = occ_cast(occ_load(lengths, OCC_AXES(at.at[0])), OCC_SIZE);
        position = occ_add(position, occ_sub(end, queries));
    }
    return key_spans(node, at, left ? occ_sub(position, left) : occ_size(node, 0),
                     right ? occ_min(end, occ_plus(occ_add(position, right), 1)) : end);
}

/* A mask that has too few columns hides the remaining keys. */
static occ_expr *mask_term(occ_value *mask, occ_index at, occ_expr *hidden) {
    occ_index from = occ_stretched(occ_shape_of(mask), at);
    occ_expr *element = occ_load(mask, from.rank ? occ_with(from, -1, at.at[3]) : from);
    element = occ_type_of(mask) == OCC_BOOL ? occ_select(element, occ_like(hidden, 0), hidden)
                                            : occ_cast(element, occ_expr_type(hidden));
    return from.rank ? occ_select(occ_less(at.at[3], occ_dim(mask, -1)), element, hidden) : element;
}

/* What the mask adds to the scores, with size 1 for the axes that it ignores; NULL for no mask. */
static occ_value *bias_for(occ_node *node, occ_value *q, occ_value *k) {
    occ_value *mask = occ_input(node, MASK);
    if (!mask)
        return NULL;
    occ_shape shape = occ_with(occ_shape_of(q), 3, occ_dim(k, 2));
    int rank = occ_rank(mask);
    if (rank > 0) {
        occ_require_broadcast(node, mask, occ_with(shape, 3, occ_dim(mask, -1)));
        occ_require(node, occ_less_equal(occ_dim(mask, -1), shape.at[3]),
                    "attn_mask %s has more columns than the %s keys", occ_describe(mask),
                    occ_show(shape.at[3]));
    }
    for (int axis = -4; axis < -1; axis++)
        if (rank < -axis || occ_is(occ_dim(mask, axis), 1))
            shape = occ_with(shape, axis, occ_size(node, 1));
    occ_index at = occ_index_over(node, shape);
    return occ_formula(node, at, mask_term(mask, at, occ_real(node, occ_type_of(q), -INFINITY)));
}

/* The rows of `x` for queries that the mask leaves no key become 0, where Softmax left NaN. */
static occ_value *without_blind_rows(occ_node *node, occ_value *x, occ_value *bias,
                                     occ_value *spans) {
    if (!bias)
        return x;
    occ_expr *one = occ_size(node, 1);
    occ_shape rows = occ_with(occ_shape_of(bias), 3, one);
    if (spans)
        rows = occ_broadcast_shapes(node, rows, occ_with(occ_shape_of(spans), 3, one));
    occ_index row = occ_index_over(node, rows);
    occ_index key = occ_index_over(node, OCC_AXES(occ_dim(bias, 3)));
    occ_expr *term = occ_load(bias, occ_with(occ_stretched(occ_shape_of(bias), row), 3, key.at[0]));
    if (spans)
        term = occ_select(is_in_span(node, spans, occ_with(row, 3, key.at[0])), term,
                          occ_like(term, -INFINITY));
    occ_value *largest = occ_formula(node, row, occ_reduce(OCC_MAX, key, term));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *most = occ_load_broadcast(largest, at), *element = occ_load(x, at);
    return occ_formula(
        node, at,
        occ_select(occ_equal(most, occ_like(most, -INFINITY)), occ_like(element, 0), element));
}

static void attention(occ_node *node) {
    occ_value *q = widened(node, operand_by_heads(node, Q));
    check_cache(node, q);
    occ_value *k = after_past(node, occ_input(node, PAST_KEY), operand_by_heads(node, K));
    occ_value *v = after_past(node, occ_input(node, PAST_VALUE), operand_by_heads(node, V));
    check_attention(node, q, k, v);
    occ_set_output(node, 1, k);
    occ_set_output(node, 2, v);

    occ_type type = occ_type_of(q);
    occ_value *mask = occ_input(node, MASK), *bias = bias_for(node, q, k);
    /* Adding -infinity would not hide a NaN. */
    bool only_hides = !mask || occ_type_of(mask) == OCC_BOOL;
    occ_expr *sharers = occ_div(occ_dim(q, 1), occ_dim(k, 1));
    attention_layer layer = {.q = q,
                             .keys = occ_transposed(node, widened(node, k), (int[]){0, 1, 3, 2}),
                             .v = occ_converted(node, v, type),
                             .hiding = only_hides ? bias : NULL,
                             .mask = only_hides ? NULL : bias,
                             .spans = spans_for(node, q, k),
                             .scale = attention_scale(node, q, occ_has_attr(node, "scale")),
                             .cap = occ_attr_float(node, "softcap"),
                             .key_sharers = sharers,
                             .value_sharers = sharers,
                             .softmax_type = softmax_precision(node, type)};
    occ_value *y = without_blind_rows(node, build_attention(node, &layer), bias, layer.spans);
    set_rounded_output(node, 0, occ_rank(occ_input(node, Q)) == 3 ? joined_heads(node, y) : y);

    int64_t shown = ranged_attribute(node, "qk_matmul_output_mode", RAW_SCORES, ATTENTION_WEIGHTS);
    if (!occ_wants_output(node, 3))
        return;
    occ_value *stages[ATTENTION_STAGES];
    attention_stages(node, &layer, stages);
    set_rounded_output(node, 3,
                       without_blind_rows(node, stages[shown],
                                          shown == ATTENTION_WEIGHTS ? bias : NULL, layer.spans));
}

OCC_PLUGIN({.schema = &onnx_Attention, .since = 23, .define = attention})
