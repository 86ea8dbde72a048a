/* Operators that have no standard counterpart, and are one formula each. */
#include <math.h>

#include "operators.h"

/* From the differences, for a product of matrices would cancel between close points. */
void cdist(occ_node *node) {
    bool takes_root = occ_attr_choice(node, "metric", "sqeuclidean|euclidean");
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    check_rank(node, "A", a, 2);
    check_rank(node, "B", b, 2);
    occ_expr *depth =
        occ_same(node, occ_dim(a, 1), occ_dim(b, 1), "A %s and B %s must have as many columns",
                 occ_describe(a), occ_describe(b));
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(a, 0), occ_dim(b, 0)));
    occ_index over = occ_index_over(node, OCC_AXES(depth));
    occ_expr *gap = occ_sub(occ_load(a, OCC_AXES(at.at[0], over.at[0])),
                            occ_load(b, OCC_AXES(at.at[1], over.at[0])));
    occ_expr *sum = occ_sum(over, occ_mul(gap, gap));
    occ_set_output(node, 0, occ_formula(node, at, takes_root ? occ_sqrt(sum) : sum));
}

void unfold_tensor(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int rank = occ_rank(x), axis = occ_axis(node, "dim", occ_attr_int(node, "dim"), rank);
    occ_expr *size = size_attribute(node, "size", 1), *step = size_attribute(node, "step", 1);
    occ_require(node, occ_less_equal(size, occ_dim(x, axis)), "size is %s, more than axis %d of %s",
                occ_show(size), axis, occ_describe(x));
    occ_expr *count = occ_plus(occ_div(occ_sub(occ_dim(x, axis), size), step), 1);
    occ_shape shape = occ_with(occ_shape_of(x), axis, occ_max(count, occ_size(node, 0)));
    occ_index at = occ_index_over(node, occ_join(shape, OCC_AXES(size)));
    occ_expr *place = occ_add(occ_mul(at.at[axis], step), at.at[rank]);
    occ_set_output(
        node, 0, occ_formula(node, at, occ_load(x, occ_with(occ_part(at, 0, rank), axis, place))));
}

/* Bans each token that once followed the tokens with which the sequence now ends. */
void ngram_repeat_block(occ_node *node) {
    occ_value *ids = occ_input(node, 0), *scores = occ_input(node, 1);
    check_rank(node, "input_ids", ids, 2);
    check_rank(node, "scores", scores, 2);
    check_shape(node, "scores", scores, OCC_AXES(occ_dim(ids, 0), occ_dim(scores, 1)));
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(scores));
    occ_index at = occ_index_over(node, occ_shape_of(y));
    occ_assign(node, at, y, at, occ_load(scores, at));

    occ_expr *prefix = occ_plus(size_attribute(node, "ngram_size", 1), -1),
             *zero = occ_size(node, 0);
    occ_expr *starts = occ_max(occ_sub(occ_dim(ids, 1), prefix), zero);
    at = occ_index_over(node, OCC_AXES(occ_dim(ids, 0), starts));
    occ_index over = occ_index_over(node, OCC_AXES(prefix));
    occ_expr *matches =
        occ_reduce(OCC_AND, over,
                   occ_equal(occ_load(ids, occ_with(at, 1, occ_add(at.at[1], over.at[0]))),
                             occ_load(ids, occ_with(at, 1, occ_add(starts, over.at[0])))));
    occ_expr *next = occ_load(ids, occ_with(at, 1, occ_add(at.at[1], prefix)));
    occ_index place = occ_with(at, 1, occ_checked(next, occ_dim(y, 1)));
    occ_assign(node, at, y, place,
               occ_select(matches, occ_real(node, OCC_FLOAT, -INFINITY), occ_load(y, place)));
    occ_set_output(node, 0, y);
}
