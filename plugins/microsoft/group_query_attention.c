/* Causal attention over a cache in which each sequence has a length of its own. */
#include <math.h>

#include "heads.h"
#include "operators.h"

enum {
    Q,
    K,
    V,
    PAST_KEY,
    PAST_VALUE,
    LAST_KEYS,
    TOTAL_LENGTH,
    COSINES,
    SINES,
    POSITIONS,
    SCORE_BIAS,
    SINKS,
    FIRST_UNSUPPORTED
};

typedef struct {
    occ_expr *batch, *queries;
    occ_expr *keys;     /* of the longest sequence */
    occ_expr *capacity; /* of the present cache: that of the past one, if it has room */
    occ_value *pasts;   /* each sequence's keys before the new ones */
    occ_value *lasts;   /* each sequence's last key; later ones are padding */
} lengths;

static void check_supported(occ_node *node) {
    static const char *const inputs[] = {"k_scale",       "v_scale",       "q_norm_weight",
                                         "k_norm_weight", "query_seqlens", NULL};
    for (int i = 0; inputs[i]; i++)
        expect_omitted(node, FIRST_UNSUPPORTED + i, inputs[i]);
    expect_setting(node, "causal", 1);
    expect_setting(node, "qk_output", 0);
    expect_setting(node, "sliding_window_cache", 0);
    occ_attr_choice(node, "k_quant_type", "NONE");
    occ_attr_choice(node, "v_quant_type", "NONE");
    if (occ_wants_output(node, 3))
        occ_decline(node, "the output output_qk is not supported");
    if (!occ_input(node, K) != !occ_input(node, V) ||
        !occ_input(node, PAST_KEY) != !occ_input(node, PAST_VALUE))
        occ_refuse(node, "key and value must be given together, and so must their pasts");
}

static heads operands_of(occ_node *node) {
    occ_expr *many = positive_attribute(node, "num_heads"),
             *few = positive_attribute(node, "kv_num_heads");
    occ_value *q = wide_input(node, Q);
    expect_rank(node, "query", q, 3);
    if (!occ_input(node, K)) {
        occ_expr *depth = occ_div(occ_dim(q, 2), occ_add(many, occ_times(few, 2)));
        occ_shape widths = OCC_AXES(occ_mul(many, depth), occ_mul(few, depth), occ_mul(few, depth));
        return split_projections(node, q, widths, many, few);
    }
    heads in = {.q = by_heads(node, "query", q, many)};
    in.k = by_heads(node, "key", wide_input(node, K), few);
    in.v = by_heads(node, "value", wide_input(node, V), few);
    expect_shape(node, "by heads, key", in.k, occ_with(occ_shape_of(in.q), 1, few));
    expect_shape(node, "by heads, value", in.v, occ_shape_of(in.k));
    return in;
}

static occ_expr *size_at(occ_value *list, occ_expr *place) {
    return occ_cast(occ_load(list, OCC_AXES(place)), OCC_SIZE);
}

/* A first prompt, which is as long as the total, may be padded at its end, and has no past. */
static lengths lengths_of(occ_node *node, const occ_value *q) {
    occ_value *past = occ_input(node, PAST_KEY);
    expect_rank(node, "past_key", past, 4);
    lengths all = {.batch = occ_dim(q, 0), .queries = occ_dim(q, 2)};
    occ_expr *room = past ? occ_dim(past, 2) : occ_size(node, 0);
    occ_expr *most = occ_add(room, all.queries);
    occ_expr *total = occ_cast(occ_scalar(node, occ_input(node, TOTAL_LENGTH)), OCC_SIZE);
    occ_require(node, occ_and(occ_less_equal(all.queries, total), occ_less_equal(total, most)),
                "total_sequence_length is %s, but must be from %s to %s", occ_show(total),
                occ_show(all.queries), occ_show(most));
    all.keys = past ? occ_bounded(node, total, most) : all.queries;
    all.capacity = occ_max(all.keys, room);

    all.lasts = occ_reshaped(node, occ_input(node, LAST_KEYS), OCC_AXES(all.batch));
    occ_index at = occ_index_over(node, OCC_AXES(all.batch));
    occ_expr *own = occ_plus(occ_checked(occ_load(all.lasts, at), all.keys), 1);
    occ_expr *before =
        occ_select(occ_equal(all.keys, all.queries), occ_size(node, 0), occ_sub(own, all.queries));
    all.pasts = occ_formula(node, at, occ_cast(occ_checked(before, own), OCC_INT32));
    return all;
}

static occ_value *positions_of(occ_node *node, const lengths *all) {
    if (occ_input(node, POSITIONS))
        return occ_input(node, POSITIONS);
    occ_index at = occ_index_over(node, OCC_AXES(all->batch, all->queries));
    return occ_formula(node, at,
                       occ_cast(occ_add(size_at(all->pasts, at.at[0]), at.at[1]), OCC_INT64));
}

static void rotate(occ_node *node, heads *in, const lengths *all) {
    occ_value *caches[] = {wide_input(node, COSINES), wide_input(node, SINES)};
    int64_t pairs;
    if (!caches[0] || !caches[1])
        occ_refuse(node, "do_rotary needs cos_cache and sin_cache");
    expect_rank(node, "cos_cache", caches[0], 2);
    if (!occ_known_int(occ_dim(caches[0], 1), &pairs))
        occ_decline(node, "the width of cos_cache %s must be fixed", occ_describe(caches[0]));
    occ_value *positions = positions_of(node, all);
    bool interleaved = occ_attr_int(node, "rotary_interleaved");
    in->q = rotated(node, in->q, caches, positions, interleaved, 2 * pairs);
    in->k = rotated(node, in->k, caches, positions, interleaved, 2 * pairs);
}

/* Each sequence's past, then its new entries, then zeros. */
static occ_value *present_of(occ_node *node, int position, occ_value *fresh, const lengths *all) {
    occ_value *past = wide_input(node, position);
    if (!past)
        return fresh;
    occ_shape shape = occ_shape_of(fresh);
    expect_shape(node, position == PAST_KEY ? "past_key" : "past_value", past,
                 occ_with(shape, 2, occ_dim(occ_input(node, PAST_KEY), 2)));
    occ_value *present = occ_tensor(node, OCC_FLOAT, occ_with(shape, 2, all->capacity));
    occ_index at = occ_index_over(node, occ_shape_of(present));
    occ_expr *is_past = occ_less(at.at[2], size_at(all->pasts, at.at[0]));
    occ_assign(node, at, present, at,
               occ_select(is_past, occ_load(past, at), occ_real(node, OCC_FLOAT, 0)));
    at = occ_index_over(node, shape);
    occ_expr *place = occ_add(size_at(all->pasts, at.at[0]), at.at[2]);
    occ_assign(node, at, present, occ_with(at, 2, place), occ_load(fresh, at));
    return present;
}

static occ_value *masking(occ_node *node, const lengths *all) {
    occ_index at =
        occ_index_over(node, OCC_AXES(all->batch, occ_size(node, 1), all->queries, all->keys));
    occ_expr *own =
        occ_min(occ_add(size_at(all->pasts, at.at[0]), at.at[2]), size_at(all->lasts, at.at[0]));
    occ_expr *age = occ_sub(own, at.at[3]), *zero = occ_real(node, OCC_FLOAT, 0);
    int64_t window = occ_attr_int(node, "local_window_size");
    occ_expr *is_seen = window >= 0 && window < INT32_MAX ? occ_within(age, occ_size(node, window))
                                                          : occ_less_equal(at.at[3], own);
    occ_value *mask = occ_formula(node, at, occ_select(is_seen, zero, occ_like(zero, -INFINITY)));

    occ_value *bias = wide_input(node, SCORE_BIAS);
    if (!bias)
        return mask;
    expect_rank(node, "attention_bias", bias, 4);
    occ_require(node, occ_less_equal(all->keys, occ_dim(bias, 3)),
                "attention_bias %s has too few columns for %s keys", occ_describe(bias),
                occ_show(all->keys));
    return occ_build(node, "Add", 14, mask, slice_of(node, bias, 3, occ_size(node, 0), all->keys));
}

static occ_value *with_zero_row(occ_node *node, occ_value *x) {
    occ_shape row = occ_with(occ_shape_of(x), 2, occ_size(node, 1));
    return occ_build(node, "Concat<axis = 2>", 13, x,
                     occ_fill(node, row, occ_real(node, OCC_FLOAT, 0)));
}

/* A sink takes a share of the softmax and gives nothing, as does a key of zeros with a bias. */
static occ_value *add_sinks(occ_node *node, heads *in, occ_value *bias) {
    occ_value *sinks = wide_input(node, SINKS);
    occ_expr *keys = occ_dim(in->k, 2);
    expect_shape(node, "head_sink", sinks, OCC_AXES(occ_dim(in->q, 1)));
    occ_shape scores = occ_with(occ_shape_of(in->q), 3, keys);
    occ_require_broadcast(node, bias, scores);
    in->k = with_zero_row(node, in->k);
    in->v = with_zero_row(node, in->v);
    occ_index at = occ_index_over(node, occ_with(scores, 3, occ_plus(keys, 1)));
    occ_expr *sink = sinks ? occ_load(sinks, OCC_AXES(at.at[1])) : occ_real(node, OCC_FLOAT, 0);
    return occ_formula(node, at,
                       occ_select(occ_less(at.at[3], keys), occ_load_broadcast(bias, at), sink));
}

void group_query_attention(occ_node *node) {
    check_supported(node);
    occ_type type = occ_type_of(occ_input(node, Q));
    heads in = operands_of(node);
    lengths all = lengths_of(node, in.q);
    if (occ_attr_int(node, "do_rotary"))
        rotate(node, &in, &all);
    in.k = present_of(node, PAST_KEY, in.k, &all);
    in.v = present_of(node, PAST_VALUE, in.v, &all);
    set_result(node, 1, in.k, type);
    set_result(node, 2, in.v, type);

    in.k = slice_of(node, in.k, 2, occ_size(node, 0), all.keys);
    in.v = slice_of(node, in.v, 2, occ_size(node, 0), all.keys);
    occ_value *bias = masking(node, &all);
    if (occ_input(node, SINKS) || occ_attr_int(node, "smooth_softmax") == 1)
        bias = add_sinks(node, &in, bias);
    attend(node, in, bias, type);
}
