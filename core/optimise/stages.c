/* Reductions that run faster in two stages, with a tensor of partial results between them. */
#include "optimise/passes.h"

/* The reduction that every element evaluates, under a few operations that finish it. */
static occ_expr *main_reduction(occ_expr *x) {
    enum { MOST_WRAPPERS = 4 };
    for (int i = 0; i < MOST_WRAPPERS && x->kind != EXPR_REDUCE; i++)
        if (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY || x->kind == EXPR_CAST)
            x = x->operands[0];
    return x->kind == EXPR_REDUCE && x->type == OCC_FLOAT && !(x->flags & HAS_CHECK) ? x : NULL;
}

/* It is kept from fusing, which would undo the split. */
static occ_value *first_stage(step *reader, occ_index at, occ_expr *element) {
    occ_value *partial = occ_formula(reader->node, at, element);
    partial->is_snapshot = true;
    remove_step(partial->formula);
    insert_step(reader->region, partial->formula, reader);
    return partial;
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

/* Windows that overlap along a row are first reduced over their other axes, for whole rows and so
 * in vectors. Neighbours then share that part of the work. */
static step *separate_window(step *assignment, occ_expr *window) {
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

    occ_value *rows = first_stage(assignment, occ_with(at, -1, position), rest);
    occ_expr *along = reduce_over(window->op, tap, occ_load(rows, occ_with(at, -1, source)));
    assignment->expr = substitute(assignment->expr, 1, &window, &along);
    return rows->formula;
}

typedef struct {
    occ_expr *row, *column;
    double work; /* the number of terms in the whole step */
    bool found;
} search;

/* Looks for a row-major matrix of which each element is read about once. */
static bool see_matrix(visitor *self, occ_expr *x) {
    search *hunt = self->state;
    if (x->kind == EXPR_LOAD && x->count > 1 && !x->value->strides && !x->value->is_constant &&
        x->operands[x->count - 1] == hunt->column && occ_count(x->value)->estimate >= hunt->work)
        for (int axis = 0; axis < x->count - 1; axis++)
            hunt->found |= x->operands[axis] == hunt->row;
    return x->flags & HAS_LOAD;
}

/* Going down long columns takes one vector from each row, and each term waits for the one before.
 * Reducing bands of a few rows first reads in order, and in short chains that the CPU overlaps. */
static step *reduce_in_bands(step *assignment, occ_expr *total) {
    enum { BAND = 12, FEWEST_ROWS = 128, FEWEST_COLUMNS = 64 };
    occ_index at = occ_axes(assignment->target.rank, assignment->target.at);
    if (total->operands[1]->flags & HAS_REDUCE || at.rank == OCC_MAX_RANK)
        return NULL;
    occ_expr *row = total->operands[0], *rows = extent_of(row), *column = at.at[at.rank - 1];
    if (!is_static(rows) || rows->estimate < FEWEST_ROWS ||
        extent_of(column)->estimate < FEWEST_COLUMNS)
        return NULL;
    search hunt = {row, column, rows->estimate * occ_count(assignment->target.value)->estimate,
                   false};
    visit(&(visitor){see_matrix, &hunt, 0}, total);
    if (!hunt.found)
        return NULL;

    occ_expr *height = occ_like(rows, BAND), *band = new_index(occ_ceil_div(rows, height));
    occ_expr *top = occ_mul(band, height), *within = new_index(occ_min(occ_sub(rows, top), height));
    occ_expr *element =
        substitute(total->operands[1], 1, &row, (occ_expr *[]){occ_add(top, within)});
    at = occ_join(occ_with(at, -1, band), OCC_AXES(column));
    occ_value *bands = first_stage(assignment, at, reduce_over(total->op, within, element));
    at.at[at.rank - 2] = new_index(extent_of(band));
    occ_expr *rest = reduce_over(total->op, at.at[at.rank - 2], occ_load(bands, at));
    assignment->expr = substitute(assignment->expr, 1, &total, &rest);
    return bands->formula;
}

step *stage_reduction(step *assignment) {
    enum { FEWEST_TERMS = 2048 };
    const program *owner = assignment->node->program;
    occ_expr *reduction = is_formula(assignment) ? main_reduction(assignment->expr) : NULL;
    if (!reduction || !owner->target->is_large || owner->tensor_limit ||
        assignment->loop_count == 0 || estimate_work(assignment, LIKELY_ITERATIONS) < FEWEST_TERMS)
        return NULL;
    step *first = separate_window(assignment, reduction);
    return first ? first : reduce_in_bands(assignment, reduction);
}
