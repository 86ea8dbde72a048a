/* A long inner loop that reads across rows uses one element of each cache line, and the lines are
 * gone before the loop along the rows comes back for the next. So it goes a block at a time. */
#include "optimise/passes.h"

enum { BLOCK = 32, FEWEST_BLOCKS = 4, FEWEST_LAST = 3, LINE_BYTES = 64 };

/* In bytes; 0 unless the load moves evenly with the variable. */
static double stride_of(const occ_expr *load, occ_expr *index) {
    occ_expr *slope, *rest;
    bool is_even = split_linear(load->operands[0], index, &slope, &rest) && is_static(slope);
    return is_even ? slope->estimate * (double)element_bytes(load->type) : 0;
}

typedef struct {
    occ_index loops;
    int along_rows; /* the position of that loop, or -1 */
} search;

static bool see_load_across_rows(visitor *self, occ_expr *x) {
    search *hunt = self->state;
    int inner = hunt->loops.rank - 1;
    if (x->kind == EXPR_ELEMENT && stride_of(x, hunt->loops.at[inner]) >= LINE_BYTES)
        for (int i = 0; i < inner; i++)
            if (stride_of(x, hunt->loops.at[i]) == (double)element_bytes(x->type))
                hunt->along_rows = i;
    return x->flags & HAS_LOAD;
}

occ_index tiled_loops(step *assignment, occ_index loops) {
    if (loops.rank < 2 || loops.rank == OCC_MAX_RANK || assignment->expr->flags & HAS_REDUCE)
        return loops;
    occ_expr *inner = loops.at[loops.rank - 1], *length = extent_of(inner);
    search hunt = {loops, -1};
    if (length->estimate >= BLOCK * FEWEST_BLOCKS)
        visit(&(visitor){see_load_across_rows, &hunt, 0}, assignment->expr);
    if (hunt.along_rows < 0)
        return loops;

    occ_expr *width = occ_like(length, BLOCK), *block = new_index(occ_ceil_div(length, width));
    occ_expr *start = occ_mul(block, width);
    occ_expr *within = new_index(occ_min(occ_sub(length, start), width));
    if (extent_of(within)->estimate < FEWEST_LAST) /* the printer would take all blocks as short */
        return loops;
    occ_expr *place = occ_add(start, within);
    assignment->expr = substitute(assignment->expr, 1, &inner, &place);
    assignment->target.at[0] = substitute(assignment->target.at[0], 1, &inner, &place);
    occ_index others = occ_join(occ_part(loops, 0, hunt.along_rows),
                                occ_part(loops, hunt.along_rows + 1, loops.rank - 1));
    return occ_join(others, OCC_AXES(block, loops.at[hunt.along_rows], within));
}
