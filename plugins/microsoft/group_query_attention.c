/* Attention over a cache in which each sequence has a length of its own. */
#include <math.h>

#include "cache.h"
#include "heads.h"
#include "operators.h"

static void check_settings(occ_node *node) {
    if (!occ_input(node, K) != !occ_input(node, V) ||
        !occ_input(node, PAST_KEY) != !occ_input(node, PAST_VALUE))
        occ_refuse(node, "key and value must be given together, and so must their pasts");
    if (!occ_attr_int(node, "causal") && occ_attr_int(node, "local_window_size") != -1)
        occ_refuse(node, "local_window_size must be -1 unless the attention is causal");
    if (occ_input(node, QUERY_COUNTS) && !occ_input(node, PAST_KEY))
        occ_refuse(node, "query_seqlens needs past_key and past_value");
    int64_t shown = occ_attr_int(node, "qk_output");
    if (occ_wants_output(node, 3) && shown != 1 && shown != 2)
        occ_refuse(node, "output_qk needs a qk_output of 1 or 2");
    if (occ_wants_output(node, 3) && occ_attr_int(node, "sliding_window_cache"))
        occ_decline(node, "output_qk is not supported with a sliding cache");
}

static heads operands_of(occ_node *node) {
    occ_expr *many = size_attribute(node, "num_heads", 1),
             *few = size_attribute(node, "kv_num_heads", 1);
    occ_value *q = wide_input(node, Q);
    check_rank(node, "query", q, 3);
    if (!occ_input(node, K)) {
        occ_expr *depth = occ_div(occ_dim(q, 2), occ_add(many, occ_times(few, 2)));
        occ_shape widths = OCC_AXES(occ_mul(many, depth), occ_mul(few, depth), occ_mul(few, depth));
        return split_projections(node, q, widths, many, few);
    }
    heads in = {.q = by_heads(node, "query", q, many)};
    in.k = by_heads(node, "key", wide_input(node, K), few);
    in.v = by_heads(node, "value", wide_input(node, V), few);
    check_shape(node, "by heads, key", in.k,
                occ_with(occ_with(occ_shape_of(in.q), 1, few), 2, occ_dim(in.k, 2)));
    check_shape(node, "by heads, value", in.v, occ_shape_of(in.k));
    return in;
}

static occ_value *normalised(occ_node *node, occ_value *x, int position, const char *epsilon) {
    occ_value *weights = wide_input(node, position);
    if (!weights)
        return x;
    const char *op =
        occ_format(node, "RMSNormalization<epsilon = %.9g>",
                   occ_attr_float_or(node, epsilon, occ_attr_float(node, "qk_norm_epsilon")));
    return occ_build(node, op, 23, x, weights);
}

/* A first prompt counts on from the very first of position_ids, in every sequence. */
static occ_expr *given_position(occ_node *node, const lengths *all, occ_index at) {
    occ_value *given = occ_input(node, POSITIONS);
    occ_expr *zero = occ_size(node, 0);
    check_rank(node, "position_ids", given, 2);
    occ_expr *has_spare =
        occ_and(occ_equals(all->batch, 1), occ_less(all->queries, occ_dim(given, 1)));
    occ_require(node, occ_or(has_spare, occ_equal(occ_dim(given, 1), all->queries)),
                "position_ids %s must have a column for each of the %s queries",
                occ_describe(given), occ_show(all->queries));
    occ_require_broadcast(node, given, OCC_AXES(all->batch, occ_dim(given, 1)));
    occ_expr *counted =
        occ_add(occ_load(given, OCC_AXES(zero, zero)), occ_cast(at.at[1], OCC_INT64));
    return occ_select(all->is_prompt, counted, occ_load_broadcast(given, at));
}

static occ_value *positions_of(occ_node *node, const lengths *all) {
    occ_index at = occ_index_over(node, OCC_AXES(all->batch, all->queries));
    occ_expr *position =
        occ_input(node, POSITIONS)
            ? given_position(node, all, at)
            : occ_cast(occ_add(size_at(all->firsts, at.at[0]), at.at[1]), OCC_INT64);
    if (all->counts) /* padding may lie beyond the tables of angles */
        position = occ_select(occ_less(at.at[1], size_at(all->counts, at.at[0])), position,
                              occ_like(position, 0));
    return occ_formula(node, at, position);
}

static void rotate(occ_node *node, heads *in, const lengths *all) {
    occ_value *caches[] = {wide_input(node, COSINES), wide_input(node, SINES)};
    int64_t pairs;
    if (!caches[0] || !caches[1])
        occ_refuse(node, "do_rotary needs cos_cache and sin_cache");
    check_rank(node, "cos_cache", caches[0], 2);
    if (!occ_known_int(occ_dim(caches[0], 1), &pairs))
        occ_decline(node, "the width of cos_cache %s must be fixed", occ_describe(caches[0]));
    occ_value *positions = positions_of(node, all);
    bool interleaved = occ_attr_int(node, "rotary_interleaved");
    in->q = rotated(node, in->q, caches, positions, interleaved, 2 * pairs);
    positions = slice_of(node, positions, 1, occ_size(node, 0), occ_dim(in->k, 2));
    in->k = rotated(node, in->k, caches, positions, interleaved, 2 * pairs);
}

static occ_expr *key_position(const lengths *all, occ_index at) {
    return all->origins ? occ_add(size_at(all->origins, at.at[0]), at.at[3]) : at.at[3];
}

/* The rows of the cache that each query sees. */
static occ_value *spans_of(occ_node *node, const lengths *all) {
    occ_index at = occ_index_over(node, OCC_AXES(all->batch, occ_size(node, 1), all->queries));
    occ_expr *zero = occ_size(node, 0), *last = size_at(all->lasts, at.at[0]);
    occ_expr *query = occ_add(size_at(all->firsts, at.at[0]), at.at[2]);
    occ_expr *end = occ_plus(occ_attr_int(node, "causal") ? occ_min(query, last) : last, 1);
    int64_t window = occ_attr_int(node, "local_window_size");
    occ_expr *first = window >= 0 && window < INT32_MAX ? occ_plus(query, 1 - window) : zero;
    if (all->counts)
        end = occ_select(occ_less(at.at[2], size_at(all->counts, at.at[0])), end, zero);
    occ_expr *origin = all->origins ? size_at(all->origins, at.at[0]) : zero;
    return key_spans(node, at, occ_sub(first, origin), occ_sub(end, origin));
}

static bool has_sinks(occ_node *node) {
    return occ_input(node, SINKS) || occ_attr_int(node, "smooth_softmax") == 1;
}

/* A mask of flags, unless there is something to add to the scores. The bias has a column for each
 * position, even if the cache slides. */
static occ_value *masking(occ_node *node, const lengths *all, occ_value *spans) {
    occ_value *bias = wide_input(node, SCORE_BIAS);
    check_rank(node, "attention_bias", bias, 4);
    occ_shape shape =
        OCC_AXES(all->batch, bias ? occ_dim(bias, 1) : occ_size(node, 1), all->queries, all->keys);
    occ_index at = occ_index_over(node, shape);
    if (!bias && !has_sinks(node))
        return occ_formula(node, at, is_in_span(node, spans, at));
    occ_expr *term = occ_real(node, OCC_FLOAT, 0);
    if (bias) {
        occ_require(node, occ_less_equal(all->total, occ_dim(bias, 3)),
                    "attention_bias %s has too few columns for %s keys", occ_describe(bias),
                    occ_show(all->total));
        occ_require_broadcast(node, bias, occ_with(shape, 3, occ_dim(bias, 3)));
        term = occ_load(bias,
                        occ_with(occ_stretched(occ_shape_of(bias), at), 3, key_position(all, at)));
    }
    return occ_formula(node, at,
                       occ_select(is_in_span(node, spans, at), term, occ_like(term, -INFINITY)));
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
    check_shape(node, "head_sink", sinks, OCC_AXES(occ_dim(in->q, 1)));
    occ_shape scores = occ_with(occ_shape_of(in->q), 3, keys);
    occ_require_broadcast(node, bias, scores);
    in->k = with_zero_row(node, in->k);
    in->v = with_zero_row(node, in->v);
    occ_index at = occ_index_over(node, occ_with(scores, 3, occ_plus(keys, 1)));
    occ_expr *sink = sinks ? occ_load(sinks, OCC_AXES(at.at[1])) : occ_real(node, OCC_FLOAT, 0);
    return occ_formula(node, at,
                       occ_select(occ_less(at.at[3], keys), occ_load_broadcast(bias, at), sink));
}

/* Without a sink's column, and with zeros for the keys that a query does not see. */
static occ_value *shown_scores(occ_node *node, occ_value *scores, const lengths *all,
                               occ_value *spans) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(scores), 3, all->keys));
    occ_expr *score = occ_load(scores, at);
    return occ_formula(node, at,
                       occ_select(is_in_span(node, spans, at), score, occ_like(score, 0)));
}

void group_query_attention(occ_node *node) {
    check_settings(node);
    occ_type type = occ_type_of(occ_input(node, Q));
    heads in = operands_of(node);
    lengths all = lengths_of(node, in.q, in.k);
    in.q = normalised(node, in.q, QUERY_NORM, "q_norm_epsilon");
    in.k = normalised(node, in.k, KEY_NORM, "k_norm_epsilon");
    if (occ_attr_int(node, "do_rotary"))
        rotate(node, &in, &all);
    in.k = update_cache(node, K, in.k, &all);
    in.v = update_cache(node, V, in.v, &all);

    occ_value *spans = spans_of(node, &all);
    if (!occ_input(node, SCORE_BIAS) && !has_sinks(node) && !occ_wants_output(node, 3)) {
        attend_within(node, in, spans, type);
        return;
    }
    occ_value *bias = masking(node, &all, spans);
    if (has_sinks(node))
        bias = add_sinks(node, &in, bias);
    occ_value *scores = attend(node, in, bias, type, occ_attr_int(node, "qk_output") == 2);
    if (scores)
        set_result(node, 3, shown_scores(node, scores, &all, spans), type);
}
