/* A long float sum becomes a sum of short ones, so that its rounding error grows slowly. A length
 * that is left to run time counts as the longest that it could be. */
#include "optimise/passes.h"

enum { TERMS_IN_BLOCK = 1024, SHORTEST_BLOCK = 64 };

static occ_expr *sum_in_blocks(occ_expr *index, occ_expr *element, int64_t length) {
    occ_expr *extent = extent_of(index), *size = size_expr(index->program, length);
    occ_expr *block = new_index(occ_ceil_div(extent, size));
    occ_expr *first = occ_mul(block, size);
    occ_expr *within = new_index(occ_min(size, occ_sub(extent, first)));
    element = substitute(element, 1, &index, (occ_expr *[]){occ_add(first, within)});
    return reduce_over(OCC_ADD, block, reduce_over(OCC_ADD, within, element));
}

static occ_expr *split_long_sum(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_REDUCE)
        return NULL;
    x = rewrite_operands(self, x);
    if (!is_float_sum(x))
        return x;
    int64_t terms = terms_per_iteration(x), length = TERMS_IN_BLOCK / terms;
    if (extent_of(x->operands[0])->high <= LONGEST_PLAIN_SUM / terms)
        return x;
    return sum_in_blocks(x->operands[0], x->operands[1],
                         length > SHORTEST_BLOCK ? length : SHORTEST_BLOCK);
}

void split_long_sums(program *owner, step_list steps) {
    EACH (each, steps) {
        owner->current_node = (*each)->node;
        rewrite_step(&(rewriter){split_long_sum, HAS_REDUCE, NULL, 0}, *each);
    }
    owner->current_node = NULL;
}
