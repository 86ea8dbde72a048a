/* Attention, QAttention and the kinds of MultiHeadAttention, which share their masks and caches. */
#include <float.h>

#include <onnxcc/kit/indexing.h>

#include "heads.h"
#include "operators.h"

enum { BATCH, HEAD, QUERY, KEY };

/* A list has each sequence's end, and may go on with each one's start. It may instead go on with
 * two lists of running totals, which say nothing more. */
static occ_expr *is_in_sequence(occ_node *node, occ_value *list, occ_expr *batch, occ_index at) {
    occ_expr *has_starts = occ_equal(occ_dim(list, 0), occ_times(batch, 2));
    occ_expr *has_totals = occ_equal(occ_dim(list, 0), occ_plus(occ_times(batch, 3), 2));
    occ_require(node, occ_or(occ_or(has_starts, has_totals), occ_equal(occ_dim(list, 0), batch)),
                "the mask %s must have one or two entries for each of the %s sequences, or three "
                "and two more",
                occ_describe(list), occ_show(batch));
    occ_expr *key = occ_cast(at.at[KEY], OCC_INT32), *start = occ_like(key, 0);
    if (!occ_is(has_starts, 0))
        start =
            occ_select(has_starts, occ_load(list, OCC_AXES(occ_add(batch, at.at[BATCH]))), start);
    return occ_and(occ_less_equal(start, key),
                   occ_less(key, occ_load(list, OCC_AXES(at.at[BATCH]))));
}

static occ_expr *is_unmasked(occ_node *node, occ_value *mask, occ_shape scores, occ_index at) {
    int rank = occ_rank(mask);
    if (rank == 1)
        return is_in_sequence(node, mask, scores.at[BATCH], at);
    if (rank != 2 && rank != 3)
        occ_decline(node, "the mask is %s, but only ranks 1 to 3 are supported",
                    occ_describe(mask));
    occ_require_broadcast(node, mask,
                          rank == 2 ? OCC_AXES(scores.at[BATCH], scores.at[KEY])
                                    : OCC_AXES(scores.at[BATCH], scores.at[QUERY], scores.at[KEY]));
    occ_expr *flag =
        occ_load_broadcast(mask, rank == 2 ? OCC_AXES(at.at[BATCH], at.at[KEY])
                                           : OCC_AXES(at.at[BATCH], at.at[QUERY], at.at[KEY]));
    return occ_less(occ_like(flag, 0), flag);
}

/* The last query sees every key, even if there are more new keys than queries. */
static occ_expr *causal_end(occ_shape scores, occ_expr *past, occ_expr *query) {
    return occ_select(occ_equal(occ_plus(query, 1), scores.at[QUERY]), scores.at[KEY],
                      occ_plus(occ_add(past, query), 1));
}

/* What the mask and `unidirectional` add to the scores; NULL for nothing. */
static occ_value *masking(occ_node *node, occ_value *mask, occ_shape scores, occ_expr *past) {
    bool is_causal = occ_attr_int(node, "unidirectional") == 1;
    if (!mask && !is_causal)
        return NULL;
    occ_expr *one = occ_size(node, 1), *term = occ_real(node, OCC_FLOAT, 0);
    bool has_rows = is_causal || occ_rank(mask) == 3;
    occ_index at =
        occ_index_over(node, OCC_AXES(mask ? scores.at[BATCH] : one, one,
                                      has_rows ? scores.at[QUERY] : one, scores.at[KEY]));
    if (mask)
        term = occ_select(is_unmasked(node, mask, scores, at), term,
                          occ_like(term, occ_attr_float(node, "mask_filter_value")));
    if (is_causal)
        term = occ_select(occ_less(at.at[KEY], causal_end(scores, past, at.at[QUERY])), term,
                          occ_like(term, -FLT_MAX));
    return occ_formula(node, at, term);
}

typedef struct {
    occ_value *mask, *bias, *past_keys, *past_values;
    occ_type type;          /* of the results */
    occ_value *past_length; /* the rows in use, if the past is a buffer of a fixed size */
    occ_value *beams; /* [batch, beams, rows]: the beam that each of those rows is read from */
} extras;

/* A copy of `buffer` with `fresh` from the row `first` on. */
static occ_value *written_into(occ_node *node, occ_value *buffer, occ_value *fresh,
                               occ_expr *first) {
    check_shape(node, "the past", buffer, occ_with(occ_shape_of(fresh), 2, occ_dim(buffer, 2)));
    occ_value *y = writable_copy(node, buffer);
    occ_index at = occ_index_over(node, occ_shape_of(fresh));
    occ_assign(node, at, y, occ_with(at, 2, occ_add(first, at.at[2])), occ_load(fresh, at));
    return y;
}

static occ_value *rows_in_use(occ_node *node, occ_value *buffer, occ_value *beams, occ_expr *past,
                              occ_expr *total) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(buffer), 2, total)), from = at;
    if (beams) {
        check_rank(node, "cache_indirection", beams, 3);
        occ_expr *width = occ_dim(beams, 1), *group = occ_div(at.at[BATCH], width);
        occ_require(node,
                    occ_and(occ_equal(occ_mul(occ_dim(beams, 0), width), occ_dim(buffer, 0)),
                            occ_less_equal(past, occ_dim(beams, 2))),
                    "cache_indirection %s does not cover the past %s", occ_describe(beams),
                    occ_describe(buffer));
        occ_expr *beam = occ_load(beams, OCC_AXES(group, occ_mod(at.at[BATCH], width), at.at[2]));
        from.at[BATCH] =
            occ_select(occ_less(at.at[2], past),
                       occ_add(occ_mul(group, width), occ_checked(beam, width)), at.at[BATCH]);
    }
    return occ_formula(node, at, occ_load(buffer, from));
}

/* Puts the past in front of the keys and values, and gives its length. */
static occ_expr *join_past(occ_node *node, heads *in, heads *present, extras with) {
    *present = *in;
    if (!with.past_keys)
        return occ_size(node, 0);
    if (!with.past_length) {
        present->k = in->k = occ_build(node, "Concat<axis = 2>", 13, with.past_keys, in->k);
        present->v = in->v = occ_build(node, "Concat<axis = 2>", 13, with.past_values, in->v);
        return occ_dim(with.past_keys, 2);
    }
    check_rank(node, "past_key", with.past_keys, 4);
    check_shape(node, "past_value", with.past_values,
                occ_with(occ_shape_of(with.past_keys), 3, occ_dim(in->v, 3)));
    check_shape(node, "by heads, value", in->v,
                occ_with(occ_shape_of(in->k), 3, occ_dim(in->v, 3)));
    occ_expr *past = occ_cast(occ_scalar(node, with.past_length), OCC_SIZE),
             *room = occ_dim(with.past_keys, 2), *total = occ_add(past, occ_dim(in->k, 2));
    occ_require(node, occ_and(occ_less_equal(occ_size(node, 0), past), occ_less_equal(total, room)),
                "past_sequence_length is %s, which leaves no room in a past of %s rows",
                occ_show(past), occ_show(room));
    total = occ_bounded(node, total, room);
    present->k = written_into(node, with.past_keys, in->k, past);
    present->v = written_into(node, with.past_values, in->v, past);
    in->k = rows_in_use(node, present->k, with.beams, past, total);
    in->v = rows_in_use(node, present->v, with.beams, past, total);
    return past;
}

/* Gives the present keys and values. */
static heads attend_after_past(occ_node *node, heads in, extras with) {
    heads present;
    occ_expr *past = join_past(node, &in, &present, with);
    occ_shape scores = occ_with(occ_shape_of(in.q), KEY, occ_dim(in.k, 2));
    if (occ_attr_int(node, "unidirectional") == 1 && !with.mask && !with.bias &&
        !occ_wants_output(node, 3)) {
        occ_expr *one = occ_size(node, 1);
        occ_index at = occ_index_over(node, OCC_AXES(one, one, scores.at[QUERY]));
        occ_expr *end = causal_end(scores, past, at.at[QUERY]);
        attend_within(node, in, key_spans(node, at, occ_size(node, 0), end), with.type);
        return present;
    }
    occ_value *bias = masking(node, with.mask, scores, past);
    if (with.bias) {
        check_shape(node, "attention_bias", with.bias,
                    occ_with(occ_shape_of(with.bias), -1, scores.at[KEY]));
        bias = bias ? occ_build(node, "Add", 14, bias, with.bias) : with.bias;
    }
    occ_value *shown = attend(node, in, bias, with.type, false);
    if (shown)
        set_result(node, 3, shown, with.type);
    return present;
}

static occ_shape projection_widths(occ_node *node, occ_expr *total) {
    occ_ints given = occ_attr_ints(node, "qkv_hidden_sizes");
    if (given.count != 0 && given.count != 3)
        occ_refuse(node, "qkv_hidden_sizes must have 3 entries, but has %d", given.count);
    occ_shape widths = {0};
    for (int i = 0; i < 3; i++) {
        if (given.count && (given.at[i] < 1 || given.at[i] > INT32_MAX))
            occ_refuse(node, "each of qkv_hidden_sizes must be from 1 to 2^31 - 1");
        occ_append(&widths,
                   given.count ? occ_size(node, given.at[i]) : occ_div(total, occ_size(node, 3)));
    }
    return widths;
}

/* `past` has the keys, then the values. */
static void attend_to_self(occ_node *node, occ_value *product, occ_value *past, extras with) {
    expect_setting(node, "do_rotary", 0);
    expect_setting(node, "past_present_share_buffer", 0);
    check_rank(node, "input", occ_input(node, 0), 3);
    check_rank(node, "the weights", occ_input(node, 1), 2);
    check_rank(node, "past", past, 5);
    if (past)
        check_shape(node, "past", past, occ_with(occ_shape_of(past), 0, occ_size(node, 2)));
    with.past_keys = layer_of(node, past, 0, 0);
    with.past_values = layer_of(node, past, 0, 1);

    occ_expr *count = size_attribute(node, "num_heads", 1);
    heads in = split_projections(node, plus(node, product, wide_input(node, 2)),
                                 projection_widths(node, occ_dim(product, 2)), count, count);
    in = attend_after_past(node, in, with);
    if (occ_wants_output(node, 1)) {
        check_shape(node, "with present, the values", in.v, occ_shape_of(in.k));
        set_result(node, 1, stacked(node, 0, OCC_LIST(occ_value *, in.k, in.v)), with.type);
    }
}

void attention(occ_node *node) {
    enum { INPUT, WEIGHTS, MASK = 3, PAST, SCORE_BIAS };
    occ_value *x = wide_input(node, INPUT), *weights = wide_input(node, WEIGHTS);
    extras with = {.mask = occ_input(node, MASK),
                   .bias = wide_input(node, SCORE_BIAS),
                   .type = occ_type_of(occ_input(node, INPUT))};
    occ_value *product = occ_build(node, "MatMul", 13, x, weights);
    attend_to_self(node, product, wide_input(node, PAST), with);
}

void quantised_attention(occ_node *node) {
    enum { X, W, BIAS, X_SCALE, W_SCALE, MASK, X_ZERO, W_ZERO, PAST };
    quantised x = {occ_input(node, X), wide_input(node, X_SCALE), occ_input(node, X_ZERO)};
    quantised w = {occ_input(node, W), wide_input(node, W_SCALE), occ_input(node, W_ZERO)};
    extras with = {.mask = occ_input(node, MASK), .type = occ_type_of(occ_input(node, BIAS))};
    occ_value *product = real_product(node, x, w);
    attend_to_self(node, product, wide_input(node, PAST), with);
}

/* MultiHeadAttention ----------------------------------------------------------------------------
 */

enum { Q, K, V, BIAS, MASK, SCORE_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH, CACHE_INDIRECTION };

/* One of the `parts` of [batch, length, heads, parts, depth], as [batch, length, heads * depth]. */
static occ_value *unpacked(occ_node *node, int position, int parts, int part) {
    occ_value *x = wide_input(node, position);
    const char *name = position == Q ? "without key, query" : "without value, key";
    check_rank(node, name, x, 5);
    occ_expr *count = size_attribute(node, "num_heads", 1), *depth = occ_dim(x, 4);
    occ_shape tokens = occ_part(occ_shape_of(x), 0, 2);
    check_shape(node, name, x, occ_join(tokens, OCC_AXES(count, occ_size(node, parts), depth)));
    return occ_reshaped(node, layer_of(node, x, 3, part),
                        occ_join(tokens, OCC_AXES(occ_mul(count, depth))));
}

static occ_value *operand_of(occ_node *node, int which) {
    if (!occ_input(node, K))
        return unpacked(node, Q, 3, which);
    if (!occ_input(node, V) && which != Q)
        return unpacked(node, K, 2, which - K);
    return wide_input(node, which);
}

/* Keys and values that come by heads are from a cache, and have had their bias. */
static heads biased_heads(occ_node *node) {
    static const char *const names[] = {"query", "key", "value"};
    occ_value *bias = wide_input(node, BIAS), *made[3];
    occ_expr *count = size_attribute(node, "num_heads", 1), *used = occ_size(node, 0);
    check_rank(node, "bias", bias, 1);
    for (int i = Q; i <= V; i++) {
        occ_value *x = made[i] = operand_of(node, i);
        if (i != Q && occ_rank(x) == 4)
            continue;
        check_rank(node, names[i], x, 3);
        occ_expr *width = occ_dim(x, 2), *end = occ_add(used, width);
        if (bias)
            occ_require(node, occ_less_equal(end, occ_dim(bias, 0)), "bias %s ends before the %s",
                        occ_describe(bias), names[i]);
        made[i] =
            by_heads(node, names[i], plus(node, x, slice_of(node, bias, 0, used, width)), count);
        used = end;
    }
    return (heads){made[Q], made[K], made[V]};
}

void multi_head_attention(occ_node *node) {
    if (occ_input(node, CACHE_INDIRECTION) && occ_input(node, PAST_KEY) &&
        !occ_input(node, PAST_LENGTH))
        occ_refuse(node, "cache_indirection needs past_sequence_length");
    if (!occ_input(node, PAST_KEY) != !occ_input(node, PAST_VALUE))
        occ_refuse(node, "past_key and past_value must be given together");
    extras with = {occ_input(node, MASK),
                   wide_input(node, SCORE_BIAS),
                   wide_input(node, PAST_KEY),
                   wide_input(node, PAST_VALUE),
                   occ_type_of(occ_input(node, Q)),
                   occ_input(node, PAST_LENGTH),
                   occ_input(node, CACHE_INDIRECTION)};
    heads present = attend_after_past(node, biased_heads(node), with);
    set_result(node, 1, present.k, with.type);
    set_result(node, 2, present.v, with.type);
}

/* The same, for one token, with the inputs in another order. */
void decoder_masked_attention(occ_node *node) {
    enum { BEAM_WIDTH = 8, BEAMS, OWN_BIAS, INPUTS = CACHE_INDIRECTION + 1, OUTPUTS = 4 };
    occ_value *in[INPUTS] = {[BIAS] = occ_input(node, OWN_BIAS)};
    for (int i = Q; i <= PAST_LENGTH; i++)
        if (i != BIAS)
            in[i] = occ_input(node, i < BIAS ? i : i - 1);
    in[CACHE_INDIRECTION] = occ_input(node, BEAM_WIDTH) ? occ_input(node, BEAMS) : NULL;
    if (in[PAST_KEY] && in[PAST_LENGTH])
        expect_setting(node, "past_present_share_buffer", 1);
    occ_value *packed = in[K] ? NULL : in[Q];
    check_rank(node, "query", in[Q], 3);
    occ_expr *width = occ_div(occ_dim(in[Q], 2), occ_size(node, 3));
    if (packed)
        expect_width(node, "without key, query", packed, occ_times(width, 3));
    for (int i = Q; packed && i <= V; i++)
        in[i] = slice_of(node, packed, 2, occ_times(width, i), width);
    const char *op = occ_format(
        node,
        "com.microsoft::MultiHeadAttention<num_heads = %s, scale = %.9g, mask_filter_value = %.9g>",
        occ_show(size_attribute(node, "num_heads", 1)), occ_attr_float(node, "scale"),
        occ_attr_float(node, "mask_filter_value"));
    int outputs = occ_wants_output(node, 3) ? OUTPUTS : OUTPUTS - 1;
    occ_node *made = occ_build_node(node, op, 1, outputs, INPUTS, in);
    for (int i = 0; i < outputs; i++)
        occ_set_output(node, i, occ_output(made, i));
}
