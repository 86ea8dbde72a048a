#include "cache.h"

#include <onnxcc/memory.h>

#include "codes.h"

occ_expr *size_at(occ_value *list, occ_expr *sequence) {
    return occ_cast(occ_load(list, OCC_AXES(sequence)), OCC_SIZE);
}

static occ_value *list_of(occ_node *node, occ_index at, occ_expr *size) {
    return occ_formula(node, at, occ_cast(size, OCC_INT32));
}

/* The positions that a sliding cache has dropped once it has seen `tokens`. When it is full it
 * drops all that lie outside the window. */
static occ_expr *evicted(occ_node *node, const lengths *all, occ_expr *tokens) {
    occ_expr *slack = occ_sub(all->capacity, size_attribute(node, "local_window_size", 1));
    occ_expr *step = occ_max(occ_plus(slack, 1), occ_size(node, 1));
    occ_expr *excess = occ_max(occ_sub(tokens, all->capacity), occ_size(node, 0));
    return occ_mul(occ_ceil_div(excess, step), step);
}

/* A sliding cache is joined to all the new keys, for a query may need rows that then drop out. */
static void measure_cache(occ_node *node, lengths *all, occ_expr *room) {
    occ_expr *most = occ_add(room, all->queries);
    occ_expr *total = occ_cast(occ_scalar(node, occ_input(node, TOTAL_LENGTH)), OCC_SIZE);
    if (occ_attr_int(node, "sliding_window_cache")) {
        occ_expr *window = size_attribute(node, "local_window_size", 1);
        occ_require(node, occ_less_equal(window, room),
                    "a sliding cache needs a past_key of at least %s rows, but it has %s",
                    occ_show(window), occ_show(room));
        all->total = total, all->keys = most, all->capacity = room;
        return;
    }
    if (all->grows) {
        occ_require(node, occ_equal(total, most),
                    "total_sequence_length is %s, but a cache that grows needs %s", occ_show(total),
                    occ_show(most));
        all->total = all->keys = all->capacity = most;
        return;
    }
    occ_require(node, occ_and(occ_less_equal(all->queries, total), occ_less_equal(total, most)),
                "total_sequence_length is %s, but must be from %s to %s", occ_show(total),
                occ_show(all->queries), occ_show(most));
    all->total = all->keys =
        occ_input(node, PAST_KEY) ? occ_bounded(node, total, most) : all->queries;
    all->capacity = occ_max(all->keys, room);
}

/* A layer that shares an earlier one's cache has no keys of its own, and finds all in its past. */
static occ_expr *shares_cache(occ_node *node, const occ_value *q, const occ_value *k) {
    occ_expr *has_own = occ_equal(occ_dim(k, 2), occ_dim(q, 2));
    bool may_share = occ_input(node, PAST_KEY) && !occ_is(has_own, 1);
    occ_require(
        node, may_share ? occ_or(has_own, occ_equals(occ_dim(k, 2), 0)) : has_own,
        "there are %s keys, but there must be one for each of the %s queries, or only a past",
        occ_show(occ_dim(k, 2)), occ_show(occ_dim(q, 2)));
    return may_share ? occ_not(has_own) : occ_integer(node, OCC_BOOL, 0);
}

lengths lengths_of(occ_node *node, const occ_value *q, const occ_value *k) {
    occ_value *past = occ_input(node, PAST_KEY), *counts = occ_input(node, QUERY_COUNTS);
    check_rank(node, "past_key", past, 4);
    lengths all = {.batch = occ_dim(q, 0), .queries = occ_dim(q, 2), .counts = counts};
    check_shape(node, "query_seqlens", counts, OCC_AXES(all.batch));
    occ_expr *room = past ? occ_dim(past, 2) : occ_size(node, 0);
    all.grows = past && occ_is_growing(past) && !occ_known_int(room, NULL) && !counts &&
                occ_dim(k, 2) == all.queries && !occ_attr_int(node, "sliding_window_cache");
    measure_cache(node, &all, room);
    all.is_prompt = counts ? occ_integer(node, OCC_BOOL, 0) : occ_equal(all.total, all.queries);
    all.lasts = occ_reshaped(node, occ_input(node, LAST_KEYS), OCC_AXES(all.batch));

    occ_index at = occ_index_over(node, OCC_AXES(all.batch));
    occ_expr *tokens = occ_plus(occ_checked(occ_load(all.lasts, at), all.total), 1);
    occ_expr *fresh =
        counts ? occ_checked(occ_load(counts, at), occ_plus(all.queries, 1)) : all.queries;
    occ_expr *first = occ_select(all.is_prompt, occ_size(node, 0), occ_sub(tokens, fresh));
    all.firsts = list_of(node, at, occ_checked(first, counts ? occ_plus(tokens, 1) : tokens));

    occ_expr *shares = shares_cache(node, q, k);
    occ_expr *kept = occ_select(shares, tokens, size_at(all.firsts, at.at[0]));
    if (occ_attr_int(node, "sliding_window_cache")) {
        all.origins = list_of(node, at, evicted(node, &all, kept));
        kept = occ_sub(kept, size_at(all.origins, at.at[0]));
    }
    bool is_plain = occ_is(shares, 0) && !all.origins && !counts;
    all.kept = is_plain ? all.firsts : list_of(node, at, occ_checked(kept, occ_plus(room, 1)));
    return all;
}

/* Each sequence's past, then its new rows, then zeros. In a state that grows, what padding has left
 * in the past stays there, for no query sees it. */
static occ_value *joined(occ_node *node, occ_value *past, occ_value *fresh, const lengths *all) {
    occ_expr *rows = all->origins ? all->keys : all->capacity;
    occ_value *y = occ_tensor(node, occ_type_of(fresh), occ_with(occ_shape_of(fresh), 2, rows));
    occ_index at = occ_index_over(node, occ_shape_of(all->grows ? past : y));
    occ_expr *old = occ_load(past, at);
    occ_expr *is_kept = occ_less(at.at[2], size_at(all->kept, at.at[0]));
    occ_assign(node, at, y, at, all->grows ? old : occ_select(is_kept, old, occ_like(old, 0)));
    at = occ_index_over(node, occ_shape_of(fresh));
    if (all->grows)
        occ_assign(node, at, y, occ_with(at, 2, occ_add(occ_dim(past, 2), at.at[2])),
                   occ_like(old, 0));
    occ_index place = occ_with(at, 2, occ_add(size_at(all->kept, at.at[0]), at.at[2]));
    occ_expr *element = occ_load(fresh, at);
    if (all->counts) { /* padding leaves the cache as it is, and may lie beyond it */
        place.at[2] = occ_min(place.at[2], occ_plus(rows, -1));
        element = occ_select(occ_less(at.at[2], size_at(all->counts, at.at[0])), element,
                             occ_load(y, place));
    }
    occ_assign(node, at, y, place, element);
    return y;
}

static occ_value *slid(occ_node *node, occ_value *rows, const lengths *all) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(rows), 2, all->capacity));
    occ_expr *tokens = occ_plus(size_at(all->lasts, at.at[0]), 1);
    occ_expr *position = occ_add(evicted(node, all, tokens), at.at[2]);
    occ_expr *row = occ_sub(position, size_at(all->origins, at.at[0]));
    occ_expr *element = occ_load(rows, occ_with(at, 2, row));
    occ_expr *is_held = occ_and(occ_less(position, tokens), occ_within(row, all->keys));
    return occ_formula(node, at, occ_select(is_held, element, occ_like(element, 0)));
}

/* Quantised caches ----------------------------------------------------------------------------- */

/* Codes of 8 bits are signed. Those of 4 come in pairs, and have 8 added. */
typedef struct {
    occ_value *scales; /* stretch to the cache; NULL if that holds floats */
    int bits;
} coding;

static coding coding_of(occ_node *node, int which, occ_shape shape) {
    enum { NONE, PER_TENSOR, PER_CHANNEL };
    const char *name = which == K ? "k_quant_type" : "v_quant_type";
    int kind = occ_attr_choice(node, name, "NONE|PER_TENSOR|PER_CHANNEL");
    occ_value *scales = occ_input(node, KEY_SCALE + which - K);
    if (kind == NONE)
        return (coding){0};
    int64_t bits = occ_attr_int_or(node, "kv_cache_bit_width", 0);
    if (!scales || (bits != 4 && bits != 8))
        occ_refuse(node, "%s needs a scale, and a kv_cache_bit_width of 4 or 8", name);
    occ_expr *one = occ_size(node, 1);
    occ_require(node, occ_equals(occ_mod(shape.at[3], occ_size(node, 8 / bits)), 0),
                "heads of %s elements do not fill whole bytes", occ_show(shape.at[3]));
    return (coding){
        occ_reshaped(node, scales,
                     kind == PER_TENSOR ? OCC_AXES(one) : OCC_AXES(shape.at[1], one, shape.at[3])),
        (int)bits};
}

static occ_expr *code_of(occ_value *x, coding used, occ_index at) {
    occ_expr *scale = occ_load_broadcast(used.scales, at);
    occ_expr *steps = occ_unary(OCC_ROUND, occ_div(occ_load(x, at), scale));
    int limit = 1 << (used.bits - 1);
    return occ_clamp(steps, occ_like(steps, -limit), occ_like(steps, limit - 1));
}

static occ_value *encoded_rows(occ_node *node, occ_value *x, coding used) {
    occ_expr *bytes = occ_div(occ_dim(x, 3), occ_size(node, 8 / used.bits));
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), 3, bytes));
    if (used.bits == 8)
        return occ_formula(node, at, occ_cast(code_of(x, used, at), OCC_INT8));
    occ_expr *low = occ_plus(code_of(x, used, occ_with(at, 3, occ_times(at.at[3], 2))), 8);
    occ_expr *high =
        occ_plus(code_of(x, used, occ_with(at, 3, occ_plus(occ_times(at.at[3], 2), 1))), 8);
    return occ_formula(node, at, occ_cast(occ_add(low, occ_times(high, 16)), OCC_UINT8));
}

static occ_value *decoded_rows(occ_node *node, occ_value *x, coding used) {
    occ_index at =
        occ_index_over(node, occ_with(occ_shape_of(x), 3, occ_times(occ_dim(x, 3), 8 / used.bits)));
    occ_expr *code = used.bits == 8 ? occ_load(x, at) : code_at(node, x, used.bits, at);
    occ_expr *zero = occ_like(code, used.bits == 8 ? 0 : 8);
    return occ_formula(node, at, decoded(code, zero, occ_load_broadcast(used.scales, at)));
}

occ_value *update_cache(occ_node *node, int which, occ_value *fresh, const lengths *all) {
    const char *name = which == K ? "past_key" : "past_value";
    coding used = coding_of(node, which, occ_shape_of(fresh));
    occ_value *past = wide_input(node, PAST_KEY + which - K);
    occ_value *rows = used.scales ? encoded_rows(node, fresh, used) : fresh;
    occ_type type = occ_type_of(used.scales ? rows : occ_input(node, Q));
    if (past) {
        if (occ_type_of(occ_input(node, PAST_KEY)) != type)
            occ_refuse(node, "%s must hold %s to suit the query and the quantisation, but is %s",
                       name, occ_type_name(type),
                       occ_describe(occ_input(node, PAST_KEY + which - K)));
        check_shape(node, name, past,
                    occ_with(occ_shape_of(rows), 2, occ_dim(occ_input(node, PAST_KEY), 2)));
        rows = joined(node, past, rows, all);
    }
    set_result(node, which, all->origins ? slid(node, rows, all) : rows, type);
    rows = slice_of(node, rows, 2, occ_size(node, 0), all->keys);
    return used.scales ? decoded_rows(node, rows, used) : rows;
}
