/* Attention as exporters write it out: MatMul, a scale, a mask, Softmax and MatMul. */
#include <onnxcc/kit/patterns.h>

#include "lower.h"

/* Exporters scale the operands as often as the scores. */
static occ_value *without_factor(occ_value *x, double *scale) {
    occ_node *mul = occ_producer(x);
    double factor;
    if (!mul || !occ_is_op(mul, "Mul") || !occ_only_reader(x) ||
        !is_number(occ_input(mul, 1), &factor) || !same_shape(x, occ_input(mul, 0)))
        return x;
    *scale *= factor;
    return occ_input(mul, 0);
}

static occ_value *after_scaling(occ_value *scores, double *scale) {
    occ_node *mul = followed_by(scores, "Mul"), *div = followed_by(scores, "Div");
    double factor;
    if (mul && is_number(other_operand(mul, scores), &factor)) {
        *scale *= factor;
        return occ_output(mul, 0);
    }
    if (div && is_number(occ_input(div, 1), &factor)) {
        *scale /= factor;
        return occ_output(div, 0);
    }
    return scores;
}

/* Far below any score. */
static bool is_hiding_number(occ_value *x) {
    double number;
    return is_number(x, &number) && number <= -1e30;
}

/* masked_fill: a Where that puts such a number in place of some scores. */
static occ_value *after_hiding(occ_node *node, occ_value *scores, occ_value **mask) {
    occ_node *where = followed_by(scores, "Where");
    int kept = where && has_operand(where, 1, scores) ? 1 : 2;
    if (!where || !has_operand(where, kept, scores) || occ_rank(occ_input(where, 0)) == 0 ||
        !is_hiding_number(occ_input(where, 3 - kept)))
        return scores;
    occ_value *condition = occ_input(where, 0);
    occ_index at = occ_index_over(node, occ_shape_of(condition));
    occ_expr *shown = kept == 1 ? occ_load(condition, at) : occ_not(occ_load(condition, at));
    occ_expr *hidden = occ_element(occ_input(where, 3 - kept), 0);
    *mask = occ_formula(node, at, occ_select(shown, occ_like(hidden, 0), hidden));
    return occ_output(where, 0);
}

static occ_value *after_masking(occ_value *scores, occ_value **mask) {
    occ_node *add = followed_by(scores, "Add");
    *mask = add && !occ_has_attr(add, "axis") ? other_operand(add, scores) : NULL;
    return *mask && occ_rank(*mask) > 0 ? occ_output(add, 0) : scores;
}

/* How many neighbouring heads are copies of one. Exporters write grouped-query attention as an
 * Expand of [batch, heads, 1, length, depth], a Reshape, and for the keys a Transpose. */
static int64_t head_copies(occ_value *x) {
    occ_node *reshape = occ_producer(x);
    if (occ_is_op(reshape, "Transpose")) {
        occ_ints order = occ_attr_ints(reshape, "perm");
        bool keeps_heads = order.count == 4 && order.at[1] == 1;
        reshape = keeps_heads ? occ_producer(occ_input(reshape, 0)) : NULL;
    }
    occ_node *expand = occ_is_op(reshape, "Reshape") ? occ_producer(occ_input(reshape, 0)) : NULL;
    if (!occ_is_op(expand, "Expand") || occ_rank(x) != 4)
        return 1;
    occ_value *once = occ_input(expand, 0), *all = occ_output(expand, 0);
    occ_value *joined = occ_output(reshape, 0);
    int64_t copies;
    bool are_copies = occ_rank(once) == 5 && occ_rank(all) == 5 && occ_is(occ_dim(once, 2), 1) &&
                      occ_known_int(occ_dim(all, 2), &copies) && copies > 0 &&
                      occ_dim(joined, 1) == occ_times(occ_dim(all, 1), copies) &&
                      occ_dim(joined, 2) == occ_dim(all, 3) &&
                      occ_dim(joined, 3) == occ_dim(all, 4);
    return are_copies ? copies : 1;
}

/* Leaves `x` one of each of its heads, so that no copies are made, and gives their sharers. */
static occ_expr *take_sharers(occ_node *node, occ_value **x) {
    occ_expr *copies = occ_size(node, head_copies(*x));
    if (occ_is(copies, 1))
        return copies;
    occ_shape shape = occ_with(occ_shape_of(*x), 1, occ_div(occ_dim(*x, 1), copies));
    occ_index at = occ_index_over(node, shape);
    *x = occ_formula(node, at, occ_load(*x, occ_with(at, 1, occ_mul(at.at[1], copies))));
    return copies;
}

/* PyTorch's scaled_dot_product_attention puts zeros in the rows that see no key. */
static occ_value *after_dropping_nan(occ_value *weights) {
    occ_node *test = occ_reader(weights, 0), *where = occ_reader(weights, 1);
    double other;
    bool drops = occ_is_op(test, "IsNaN") && occ_is_op(where, "Where") && !occ_reader(weights, 2) &&
                 followed_by(occ_output(test, 0), "Where") == where &&
                 has_operand(where, 0, occ_output(test, 0)) && occ_input(where, 2) == weights &&
                 is_number(occ_input(where, 1), &other) && other == 0 &&
                 same_shape(weights, occ_output(where, 0));
    return drops ? occ_output(where, 0) : weights;
}

/* The node that multiplies the softmax of `scores` by the values, or NULL. */
static occ_node *mixing_after(occ_value *scores, bool *drops_nan) {
    occ_node *softmax = followed_by(scores, "Softmax");
    if (!softmax || !is_row_softmax(softmax))
        return NULL;
    occ_value *weights = after_dropping_nan(occ_output(softmax, 0));
    *drops_nan = weights != occ_output(softmax, 0);
    occ_node *last = followed_by(weights, "MatMul");
    return last && has_operand(last, 0, weights) && other_operand(last, weights) ? last : NULL;
}

void lower_written_attention(occ_node *node) {
    occ_value *product = occ_output(node, 0);
    if (occ_type_of(product) != OCC_FLOAT)
        return;
    double scale = 1;
    attention_layer layer = {.softmax_type = OCC_FLOAT};
    layer.q = without_factor(occ_input(node, 0), &scale);
    layer.keys = without_factor(occ_input(node, 1), &scale);
    occ_value *scores = after_hiding(node, after_scaling(product, &scale), &layer.hiding);
    scores = after_masking(scores, &layer.mask);
    occ_node *last = mixing_after(scores, &layer.drops_nan);
    if (!last)
        return;
    layer.v = occ_input(last, 1);
    /* A mask may repeat over the queries and keys, but must not stretch them. */
    if (occ_rank(layer.q) < 2 || occ_rank(layer.keys) < 2 || occ_rank(layer.v) < 2 ||
        occ_dim(scores, -1) != occ_dim(product, -1) || occ_dim(scores, -2) != occ_dim(product, -2))
        return;
    layer.scale = occ_real(node, OCC_FLOAT, scale);
    layer.key_sharers = take_sharers(node, &layer.keys);
    layer.value_sharers = take_sharers(node, &layer.v);
    occ_replace(node, occ_output(last, 0), build_attention(node, &layer));
}
