/* Reshapes each assignment's loops: one whose variable is divided becomes two, and two that only
 * ever act as one become one. Only a formula's turns may change their order. */
#include "optimise/passes.h"

typedef struct {
    occ_expr *from[2], *to[2];
} change;

static void apply_change(step *assignment, int count, change variables) {
    assignment->expr = substitute(assignment->expr, count, variables.from, variables.to);
    assignment->target.at[0] =
        substitute(assignment->target.at[0], count, variables.from, variables.to);
}

static bool is_rectangular(const occ_expr *index) {
    return index->kind == EXPR_INDEX && !(index->operands[0]->flags & (HAS_INDEX | HAS_LOAD));
}

typedef struct {
    const occ_expr *index;
    occ_expr *divisor;
    bool is_divided; /* in any way, even one that splitting would not help */
} division;

static bool see_division(visitor *self, occ_expr *x) {
    division *found = self->state;
    if (x->type != OCC_SIZE || !(is_op(x, OCC_DIV) || is_op(x, OCC_MOD)))
        return x->flags & HAS_DIVISION;
    found->is_divided |= x->operands[0] == found->index;
    if (x->operands[0] == found->index && !found->divisor &&
        !(x->operands[1]->flags & (HAS_INDEX | HAS_LOAD)))
        found->divisor = x->operands[1];
    return true;
}

static division find_division(const occ_expr *index, occ_expr *a, occ_expr *b) {
    division found = {.index = index};
    visitor walk = {see_division, &found, 0};
    visit(&walk, a);
    visit(&walk, b);
    return found;
}

static bool split_loop(step *assignment, occ_index *loops, int position) {
    occ_expr *index = loops->at[position];
    occ_expr *divisor = find_division(index, assignment->expr, assignment->target.at[0]).divisor;
    if (!divisor || loops->rank == OCC_MAX_RANK || !occ_is(occ_mod(extent_of(index), divisor), 0))
        return false;
    occ_index parts = OCC_AXES(new_index(occ_div(extent_of(index), divisor)), new_index(divisor));
    apply_change(assignment, 1,
                 (change){{index}, {occ_add(occ_mul(parts.at[0], divisor), parts.at[1])}});
    *loops = occ_join(occ_join(occ_part(*loops, 0, position), parts),
                      occ_part(*loops, position + 1, loops->rank));
    return true;
}

/* One variable for two, or NULL if the expressions would have to divide it. */
static occ_expr *merge_variables(occ_expr *outer, occ_expr *inner, occ_expr **a, occ_expr **b) {
    if (!is_rectangular(outer) || !is_rectangular(inner))
        return NULL;
    occ_expr *width = extent_of(inner), *both = new_index(occ_mul(extent_of(outer), width));
    change variables = {{outer, inner}, {occ_div(both, width), occ_mod(both, width)}};
    occ_expr *new_a = substitute(*a, 2, variables.from, variables.to);
    occ_expr *new_b = substitute(*b, 2, variables.from, variables.to);
    if ((new_a->flags | new_b->flags) & ~((*a)->flags | (*b)->flags) & HAS_DIVISION ||
        find_division(both, new_a, new_b).is_divided)
        return NULL;
    *a = new_a;
    *b = new_b;
    return both;
}

static occ_expr *merge_reductions(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_REDUCE)
        return NULL;
    x = rewrite_operands(self, x);
    const occ_expr *inner = x->kind == EXPR_REDUCE ? x->operands[1] : NULL;
    if (!inner || inner->kind != EXPR_REDUCE || inner->op != x->op ||
        (double)x->operands[0]->high * (double)inner->operands[0]->high > LONGEST_PLAIN_SUM)
        return x;
    occ_expr *element = inner->operands[1], *same = element;
    occ_expr *both = merge_variables(x->operands[0], inner->operands[0], &element, &same);
    return both ? reduce_over(x->op, both, element) : x;
}

static void reshape(step *assignment) {
    occ_index loops = {0};
    bool rectangular = true;
    for (int i = 0; i < assignment->loop_count; i++) {
        if (assignment->loops[i]->kind == EXPR_INDEX) {
            occ_append(&loops, assignment->loops[i]);
            rectangular = rectangular && is_rectangular(assignment->loops[i]);
        }
    }
    for (int i = 0; rectangular && i < loops.rank; i++)
        while (split_loop(assignment, &loops, i))
            continue;
    for (int i = loops.rank - 2; rectangular && i >= 0; i--) {
        occ_expr *both = merge_variables(loops.at[i], loops.at[i + 1], &assignment->expr,
                                         &assignment->target.at[0]);
        if (both)
            loops = occ_join(occ_part(occ_with(loops, i, both), 0, i + 1),
                             occ_part(loops, i + 2, loops.rank));
    }
    if (rectangular && is_formula(assignment) && assignment->node->program->target->is_large)
        loops = tiled_loops(assignment, loops);
    set_loops(assignment, loops);
    assignment->expr =
        rewrite(&(rewriter){merge_reductions, HAS_REDUCE, NULL, 0}, assignment->expr);
}

void reshape_loops(program *owner, step_list steps) {
    EACH (each, steps) {
        owner->current_node = (*each)->node;
        if ((*each)->kind == STEP_ASSIGN)
            reshape(*each);
    }
    owner->current_node = NULL;
}
