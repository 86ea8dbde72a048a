/* Engram's hashes of the few tokens that end at each position, which index its embeddings. */
#include "operators.h"

enum { IDS, MULTIPLIERS, SIZES, PAST, OFFSETS, END_TOKEN, SEGMENTS };

/* Whether one of the `back` tokens before `at` ends a text or lies in another segment. */
static occ_expr *is_cut_off(occ_node *node, occ_value *history, occ_index at, occ_expr *back,
                            occ_expr *reach) {
    occ_value *end = occ_input(node, END_TOKEN), *segments = occ_input(node, SEGMENTS);
    occ_index over = occ_index_over(node, OCC_AXES(back));
    occ_expr *cuts = occ_integer(node, OCC_BOOL, 0), *later = occ_sub(at.at[1], over.at[0]);
    occ_expr *earlier = occ_plus(later, -1);
    if (segments)
        cuts = occ_select(occ_less(occ_size(node, 0), later),
                          occ_not(occ_equal(occ_load(segments, OCC_AXES(at.at[0], earlier)),
                                            occ_load(segments, OCC_AXES(at.at[0], later)))),
                          cuts);
    if (end && occ_attr_int(node, "reset_on_eos"))
        cuts =
            occ_or(cuts, occ_equal(occ_load(history, OCC_AXES(at.at[0], occ_add(earlier, reach))),
                                   occ_scalar(node, end)));
    return occ_reduce(OCC_OR, over, cuts);
}

void ngram_hash_mapping(occ_node *node) {
    enum { LONGEST = 64 };
    occ_value *ids = occ_input(node, IDS), *multipliers = occ_input(node, MULTIPLIERS),
              *past = occ_input(node, PAST), *end = occ_input(node, END_TOKEN);
    int64_t order = occ_attr_int(node, "max_ngram_size");
    if (order < 2 || order > LONGEST)
        occ_refuse(node, "max_ngram_size must be from 2 to %d", LONGEST);
    occ_expr *reach = occ_size(node, order - 1),
             *each = size_attribute(node, "n_head_per_ngram", 1);
    occ_shape heads = OCC_AXES(occ_mul(reach, each));
    check_rank(node, "input_ids", ids, 2);
    check_rank(node, "multipliers", multipliers, 1);
    occ_require(node, occ_less(reach, occ_count(multipliers)),
                "multipliers %s has fewer than max_ngram_size entries", occ_describe(multipliers));
    check_shape(node, "vocab_sizes", occ_input(node, SIZES), heads);
    check_shape(node, "head_offsets", occ_input(node, OFFSETS), heads);
    check_shape(node, "segment_ids", occ_input(node, SEGMENTS), occ_shape_of(ids));
    check_shape(node, "past_ids", past, OCC_AXES(occ_dim(ids, 0), reach));

    occ_expr *filler = end ? occ_scalar(node, end)
                           : occ_integer(node, occ_type_of(ids), occ_attr_int(node, "pad_id"));
    past = past ? past : occ_fill(node, OCC_AXES(occ_dim(ids, 0), reach), filler);
    occ_value *history = occ_build(node, "Concat<axis = 1>", 13, past, ids);
    occ_index at = occ_index_over(node, occ_join(occ_shape_of(ids), heads));
    occ_expr *mix = occ_like(filler, 0), *longest = occ_plus(occ_div(at.at[2], each), 1);
    for (int64_t i = 0; i < order; i++) {
        occ_expr *back = occ_size(node, i);
        occ_expr *token = occ_load(history, OCC_AXES(at.at[0], occ_plus(at.at[1], order - 1 - i)));
        token = occ_select(is_cut_off(node, history, at, back, reach), filler, token);
        occ_expr *term = occ_mul(token, occ_element(multipliers, i));
        mix = occ_binary(OCC_XOR, mix,
                         occ_select(occ_less_equal(back, longest), term, occ_like(term, 0)));
    }
    mix = occ_mod(mix, occ_load(occ_input(node, SIZES), OCC_AXES(at.at[2])));
    occ_set_output(node, 0, plus(node, occ_formula(node, at, mix), occ_input(node, OFFSETS)));
    occ_set_output(node, 1, slice_of(node, history, 1, occ_dim(ids, 1), reach));
}
