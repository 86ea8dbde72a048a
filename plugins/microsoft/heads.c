#include "heads.h"

#include <inttypes.h>

occ_value *by_heads(occ_node *node, const char *name, occ_value *x, occ_expr *count) {
    check_rank(node, name, x, 3);
    return split_heads(node, x, occ_format(node, "the number of heads of %s", name), count);
}

heads split_projections(occ_node *node, occ_value *x, occ_shape widths, occ_expr *query_heads,
                        occ_expr *key_heads) {
    occ_expr *q = widths.at[0], *k = widths.at[1], *v = widths.at[2];
    occ_require(node, occ_equal(occ_add(occ_add(q, k), v), occ_dim(x, 2)),
                "%s columns do not split into queries, keys and values of %s",
                occ_show(occ_dim(x, 2)), occ_show_shape(node, widths));
    heads split;
    split.q = by_heads(node, "query", slice_of(node, x, 2, occ_size(node, 0), q), query_heads);
    split.k = by_heads(node, "key", slice_of(node, x, 2, q, k), key_heads);
    split.v = by_heads(node, "value", slice_of(node, x, 2, occ_add(q, k), v), key_heads);
    return split;
}

occ_value *attend(occ_node *node, heads in, occ_value *bias, occ_type type, bool after_softmax) {
    double scale = occ_attr_float(node, "scale");
    const char *op = occ_format(node, "Attention<qk_matmul_output_mode = %d, softcap = %.9g%s>",
                                after_softmax ? 3 : 2, occ_attr_float_or(node, "softcap", 0),
                                scale == 0 ? "" : occ_format(node, ", scale = %.9g", scale));
    bool wants_scores = occ_wants_output(node, 3);
    occ_node *made = occ_build_node(node, op, 23, wants_scores ? 4 : 1,
                                    OCC_LIST(occ_value *, in.q, in.k, in.v, bias));
    set_result(node, 0, joined_heads(node, occ_output(made, 0)), type);
    return wants_scores ? occ_output(made, 3) : NULL;
}

void attend_within(occ_node *node, heads in, occ_value *spans, occ_type type) {
    check_attention(node, in.q, in.k, in.v);
    occ_expr *sharers = occ_div(occ_dim(in.q, 1), occ_dim(in.k, 1));
    attention_layer layer = {.q = in.q,
                             .keys = occ_transposed(node, in.k, (int[]){0, 1, 3, 2}),
                             .v = in.v,
                             .spans = spans,
                             .scale =
                                 attention_scale(node, in.q, occ_attr_float(node, "scale") != 0),
                             .cap = occ_attr_float_or(node, "softcap", 0),
                             .key_sharers = sharers,
                             .value_sharers = sharers,
                             .softmax_type = occ_type_of(in.q)};
    set_result(node, 0, joined_heads(node, build_attention(node, &layer)), type);
}

occ_value *rotated(occ_node *node, occ_value *x, occ_value *const caches[2], occ_value *positions,
                   bool interleaved, int64_t width) {
    const char *op =
        occ_format(node, "RotaryEmbedding<interleaved = %d, rotary_embedding_dim = %" PRId64 ">",
                   interleaved, width);
    return occ_build(node, op, 23, x, caches[0], caches[1], positions);
}
