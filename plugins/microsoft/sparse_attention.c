/* Phi-3-small's attention: GroupQueryAttention, with a mask of blocks for each head. */
#include "operators.h"

enum { PAST_KEY = 3, ROW_STARTS = 5, COLUMNS, TOTAL_LENGTH, LENGTHS, COSINES, SINES };

/* From compressed sparse rows to [layouts, blocks, blocks]. */
static occ_value *block_mask(occ_node *node) {
    occ_value *starts = occ_input(node, ROW_STARTS), *columns = occ_input(node, COLUMNS);
    check_rank(node, "block_row_indices", starts, 2);
    check_rank(node, "block_col_indices", columns, 2);
    occ_expr *layouts = occ_dim(starts, 0), *entries = occ_dim(columns, 1);
    check_shape(node, "block_col_indices", columns, OCC_AXES(layouts, entries));
    occ_require(node, occ_less(occ_size(node, 0), occ_count(starts)), "block_row_indices is empty");
    occ_expr *blocks = occ_max(occ_plus(occ_dim(starts, 1), -1), occ_size(node, 0));
    occ_index at = occ_index_over(node, OCC_AXES(layouts, blocks, blocks));
    occ_index over = occ_index_over(node, OCC_AXES(blocks));
    occ_expr *entry = occ_add(occ_cast(occ_load(starts, occ_part(at, 0, 2)), OCC_SIZE), over.at[0]);
    occ_expr *end = occ_cast(occ_load(starts, OCC_AXES(at.at[0], occ_plus(at.at[1], 1))), OCC_SIZE);
    occ_expr *column = occ_load(columns, OCC_AXES(at.at[0], occ_checked(entry, entries)));
    occ_expr *is_listed =
        occ_select(occ_less(entry, end), occ_equal(column, occ_cast(at.at[2], OCC_INT32)),
                   occ_integer(node, OCC_BOOL, 0));
    return occ_formula(node, at, occ_reduce(OCC_OR, over, is_listed));
}

/* The heads take the layouts in turn. A first prompt may be padded at its end. */
static occ_value *bias_of(occ_node *node, occ_value *lengths) {
    occ_value *q = occ_input(node, 0), *past = occ_input(node, PAST_KEY), *mask = block_mask(node);
    check_rank(node, "query", q, 3);
    check_rank(node, "past_key", past, 4);
    check_shape(node, "key_total_sequence_lengths", lengths, OCC_AXES(occ_dim(q, 0)));
    occ_expr *block = size_attribute(node, "sparse_block_size", 1), *queries = occ_dim(q, 1);
    occ_expr *total = occ_cast(occ_scalar(node, occ_input(node, TOTAL_LENGTH)), OCC_SIZE);
    occ_expr *most = occ_min(occ_dim(past, 2), occ_mul(occ_dim(mask, 1), block));
    occ_require(node, occ_and(occ_less_equal(queries, total), occ_less_equal(total, most)),
                "total_sequence_length is %s, but must be from %s to %s", occ_show(total),
                occ_show(queries), occ_show(most));
    occ_index at =
        occ_index_over(node, OCC_AXES(occ_dim(q, 0), size_attribute(node, "num_heads", 1), queries,
                                      occ_bounded(node, total, most)));
    occ_expr *length = occ_cast(occ_load(lengths, OCC_AXES(at.at[0])), OCC_SIZE);
    occ_expr *position = occ_add(occ_max(occ_sub(length, queries), occ_size(node, 0)), at.at[2]);
    occ_expr *is_seen =
        occ_load(mask, OCC_AXES(occ_mod(at.at[1], occ_dim(mask, 0)),
                                occ_checked(occ_div(position, block), occ_dim(mask, 1)),
                                occ_div(at.at[3], block)));
    occ_type type = occ_type_of(q);
    return occ_formula(node, at,
                       occ_select(is_seen, occ_real(node, type, 0), occ_lowest(node, type)));
}

void sparse_attention(occ_node *node) {
    occ_value *lengths = occ_input(node, LENGTHS), *bias = bias_of(node, lengths);
    occ_value *lasts = plus(node, lengths, number_like(node, lengths, -1));
    const char *op = occ_format(
        node,
        "com.microsoft::GroupQueryAttention<num_heads = %s, kv_num_heads = %s, scale = %.9g,"
        " do_rotary = %d, rotary_interleaved = %d>",
        occ_show(size_attribute(node, "num_heads", 1)),
        occ_show(size_attribute(node, "kv_num_heads", 1)), occ_attr_float(node, "scale"),
        !!occ_attr_int(node, "do_rotary"), !!occ_attr_int(node, "rotary_interleaved"));
    occ_node *made =
        occ_build_node(node, op, 1, 3,
                       OCC_LIST(occ_value *, occ_input(node, 0), occ_input(node, 1),
                                occ_input(node, 2), occ_input(node, PAST_KEY),
                                occ_input(node, PAST_KEY + 1), lasts, occ_input(node, TOTAL_LENGTH),
                                occ_input(node, COSINES), occ_input(node, SINES), NULL, bias));
    for (int i = 0; i < 3; i++)
        occ_set_output(node, i, occ_output(made, i));
}
