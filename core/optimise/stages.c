/* Windows that overlap along the last axis in memory are reduced in two steps: first over their
 * other axes, for whole rows and so in vectors, and then along the rows. Neighbours then share the
 * first part of the work. */
#include "optimise/passes.h"

enum { LEAST_TAPS = 2048, MOST_WRAPPERS = 4 };

/* The reduction that every element evaluates, under a few operations that finish it. */
static occ_expr *main_reduction(occ_expr *x) {
    for (int i = 0; i < MOST_WRAPPERS && x->kind != EXPR_REDUCE; i++)
        if (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY || x->kind == EXPR_CAST)
            x = x->operands[0];
    return x->kind == EXPR_REDUCE && x->type == OCC_FLOAT ? x : NULL;
}

static bool see_load(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_LOAD)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_LOAD;
}

/* The one load of a reduction, if its last axis is also the last in memory. */
static occ_expr *only_load(occ_expr *reduction) {
    expr_list loads = {0};
    visit(&(visitor){see_load, &loads, 0}, reduction);
    const occ_value *x = loads.count == 1 ? loads.at[0]->value : NULL;
    bool is_in_rows = x && x->rank > 0 && (!x->strides || occ_is(x->strides[x->rank - 1], 1));
    return is_in_rows && !x->is_constant ? loads.at[0] : NULL;
}

static occ_expr *without_reduction_over(rewriter *self, occ_expr *x) {
    return x->kind == EXPR_REDUCE && x->operands[0] == self->state ? x->operands[1] : NULL;
}

step *separate_window(step *assignment) {
    program *owner = assignment->node->program;
    occ_expr *window = is_formula(assignment) ? main_reduction(assignment->expr) : NULL;
    if (!window || !owner->target->is_large || owner->tensor_limit || window->flags & HAS_CHECK ||
        assignment->loop_count == 0 || estimate_work(assignment, LIKELY_ITERATIONS) < LEAST_TAPS)
        return NULL;
    occ_expr *innermost = window, *load = only_load(window);
    while (innermost->operands[1]->kind == EXPR_REDUCE && innermost->operands[1]->op == window->op)
        innermost = innermost->operands[1];
    if (!load || innermost == window)
        return NULL;

    occ_index at = occ_axes(assignment->target.rank, assignment->target.at);
    occ_expr *tap = innermost->operands[0], *column = at.at[at.rank - 1];
    occ_expr *source = load->operands[load->count - 1], *width = occ_dim(load->value, -1);
    bool overlaps = (double)extent_of(tap)->high * extent_of(column)->estimate > width->estimate;
    if (column->kind != EXPR_INDEX || !mentions(source, tap) || !mentions(source, column) ||
        !overlaps)
        return NULL;
    occ_expr *position = new_index(width);
    occ_expr *rest = rewrite(&(rewriter){without_reduction_over, HAS_REDUCE, tap, 0}, window);
    rest = substitute(rest, 1, &source, &position);
    if (mentions(rest, tap) || mentions(rest, column))
        return NULL;

    occ_value *rows = occ_formula(assignment->node, occ_with(at, -1, position), rest);
    remove_step(rows->formula);
    insert_step(assignment->region, rows->formula, assignment);
    occ_expr *along = reduce_over(window->op, tap, occ_load(rows, occ_with(at, -1, source)));
    assignment->expr = substitute(assignment->expr, 1, &window, &along);
    return rows->formula;
}
