/* DeepSeek-V3's router, which picks the best experts from the best groups of them. */
#include "operators.h"

/* Along the last axis: the values, and then their places. */
static occ_node *best_of(occ_node *node, occ_value *x, occ_expr *count) {
    occ_value *k = occ_vector(node, OCC_INT64, 1, &count);
    return occ_build_node(node, "TopK", 11, 2, OCC_LIST(occ_value *, x, k));
}

/* Whether `item` is one of the places in a token's row. */
static occ_expr *is_among(occ_node *node, occ_value *places, occ_expr *token, occ_expr *item) {
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(places, 1)));
    occ_expr *each = occ_load(places, OCC_AXES(token, over.at[0]));
    return occ_reduce(OCC_OR, over, occ_equal(each, occ_cast(item, OCC_INT64)));
}

static occ_value *chosen_experts(occ_node *node, occ_value *scores) {
    occ_expr *groups = size_attribute(node, "n_group", 1),
             *size = occ_div(occ_dim(scores, 1), groups);
    expect_width(node, "to suit n_group, logits", scores, occ_mul(groups, size));
    occ_expr *taken = size_attribute(node, "topk_group", 1), *k = size_attribute(node, "top_k", 1);
    occ_require(node, occ_less_equal(k, occ_mul(taken, size)),
                "top_k is %s, more than %s groups of %s experts hold", occ_show(k), occ_show(taken),
                occ_show(size));
    occ_value *grouped = occ_reshaped(node, scores, OCC_AXES(occ_dim(scores, 0), groups, size));
    occ_value *leaders =
        occ_output(best_of(node, grouped, occ_min(size_attribute(node, "group_topk", 1), size)), 0);
    occ_value *axis = occ_vector(node, OCC_INT64, OCC_LIST(occ_expr *, occ_size(node, 2)));
    occ_value *sums = occ_build(node, "ReduceSum<keepdims = 0>", 13, leaders, axis);
    occ_value *best = occ_output(best_of(node, sums, taken), 1);

    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_expr *allowed = occ_select(is_among(node, best, at.at[0], occ_div(at.at[1], size)),
                                   occ_load(scores, at), occ_lowest(node, OCC_FLOAT));
    return occ_output(best_of(node, occ_formula(node, at, allowed), k), 1);
}

void group_router(occ_node *node) {
    occ_value *logits = wide_input(node, 0), *bias = occ_input(node, 1),
              *projection = wide_input(node, 2);
    check_rank(node, "expert_bias", bias, 1);
    check_rank(node, "projection_weight", projection, 2);
    if (projection)
        logits = occ_build(node, "Gemm<transB = 1>", 13, logits, projection);
    expect_width(node, "logits", logits, occ_count(bias));
    occ_expr *tokens = occ_product(node, occ_part(occ_shape_of(logits), 0, occ_rank(logits) - 1));
    logits = occ_reshaped(node, logits, OCC_AXES(tokens, occ_count(bias)));
    occ_value *shares = occ_build(node, "Sigmoid", 13, logits), *scores = plus(node, shares, bias);
    occ_set_output(node, 1, scores);
    occ_set_output(node, 2, shares);
    if (!occ_wants_output(node, 0))
        return;

    /* These are logarithms, since MoE takes a softmax of them. */
    occ_index at = occ_index_over(node, occ_shape_of(shares));
    occ_expr *share = occ_load(shares, at);
    occ_expr *y = occ_select(is_among(node, chosen_experts(node, scores), at.at[0], at.at[1]),
                             occ_log(occ_max(share, occ_like(share, 1e-20))),
                             occ_like(share, occ_attr_float(node, "router_sentinel")));
    set_result(node, 0, occ_formula(node, at, y), occ_type_of(occ_input(node, 0)));
}
