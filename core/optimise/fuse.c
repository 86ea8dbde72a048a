/* Fuses a formula into the one step that reads it, unless that would repeat its work. Work that
 * does not depend on a step's inner loops is done outside them, so a row's mean fuses too. */
#include <math.h>

#include "optimise/passes.h"

/* Bounds the size of a generated function, and the time that fusing takes. */
enum { MOST_PARTS = 160, MOST_REDUCTIONS = 8 };
/* So cheap a formula may be worked out a few times rather than stored. */
enum { CHEAP = 2, CHEAP_REPEATS = 3 };

typedef struct {
    int parts, cost, large_loads;
    double count; /* of the value's elements */
    const occ_value *wanted;
    expr_list loads, reductions; /* the loads are those of `wanted` */
} census;

static bool see_part(visitor *self, occ_expr *x) {
    census *found = self->state;
    if (x->type == OCC_SIZE && !(x->flags & (HAS_LOAD | HAS_REDUCE))) {
        found->cost += x->flags & HAS_DIVISION ? 1 : 0;
        return false;
    }
    found->parts += x->kind != EXPR_CONSTANT;
    if (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY)
        found->cost += facts_of_op(x->op)->cost;
    if (x->kind == EXPR_REDUCE || x->kind == EXPR_APPLY)
        found->cost += MOST_PARTS;
    if (x->kind == EXPR_REDUCE)
        PUSH(x->program->ctx, found->reductions, x);
    if (x->kind == EXPR_LOAD && x->value == found->wanted)
        PUSH(x->program->ctx, found->loads, x);
    found->large_loads += x->kind == EXPR_LOAD && occ_count(x->value)->estimate >= found->count;
    return true;
}

static census take_census(step *each, const occ_value *wanted) {
    census found = {.wanted = wanted, .count = occ_count(wanted)->estimate};
    visit_step(&(visitor){see_part, &found, 0}, each);
    return found;
}

/* How often `x` is evaluated, when it stands just inside the last loop that it depends on. */
static double evaluations(const step *reader, const census *parts, occ_expr *x, bool may_hoist) {
    expr_list indices = free_indices(x);
    double turns = 1, result = 1;
    for (int i = 0; i < reader->loop_count; i++) {
        turns *= extent_of(reader->loops[i])->estimate;
        result = may_hoist ? result : turns;
        EACH (index, indices)
            result = *index == reader->loops[i] ? turns : result;
    }
    EACH (reduction, parts->reductions) {
        occ_expr *variable = (*reduction)->operands[0];
        EACH (index, indices)
            if (*index == variable)
                result = fmax(result, extent_of(variable)->estimate *
                                          evaluations(reader, parts, *reduction, may_hoist));
    }
    return result;
}

static bool is_worth_fusing(occ_value *x, step *reader) {
    census own = take_census(x->formula, x), theirs = take_census(reader, x);
    size_t copies = theirs.loads.count;
    if (theirs.parts + own.parts * (int)copies > MOST_PARTS ||
        theirs.reductions.count + own.reductions.count * copies > MOST_REDUCTIONS ||
        reader->expr->depth + x->formula->expr->depth > MOST_PARTS)
        return false;
    /* A copy that changes the layout would make each turn of a reduction jump about. */
    if (x->strides && own.reductions.count > 0 && reader->expr->kind == EXPR_LOAD &&
        !reader->target.value->strides)
        return false;
    double total = 0;
    EACH (load, theirs.loads)
        total += evaluations(reader, &theirs, *load,
                             !(((*load)->flags | x->formula->expr->flags) & HAS_HAZARD));
    bool is_cheap = own.cost <= CHEAP && own.large_loads <= 1;
    return total <= own.count * (is_cheap ? CHEAP_REPEATS : 1);
}

static step *final_step(step *each) {
    while (each->merged_into)
        each = each->merged_into;
    return each;
}

static step *only_reading_step(const occ_value *x) {
    step *reader = x->readers.count ? final_step(x->readers.at[0]) : NULL;
    EACH (other, x->readers)
        if (final_step(*other) != reader)
            return NULL;
    return reader;
}

static occ_expr *inline_value(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_LOAD || x->value != self->state)
        return NULL;
    x = rewrite_operands(self, x);
    return x->kind == EXPR_LOAD ? formula_at(x->value, x->operands) : x;
}

void fuse_formulas(program *owner) {
    step_list steps = mark_live(owner);
    /* Last first, so that readers that will end up in one step are seen as one. */
    for (size_t i = steps.count; i-- > 0;) {
        step *each = steps.at[i];
        if (!is_formula(each) || each->target.value->is_snapshot)
            continue;
        occ_value *x = each->target.value;
        step *reader = only_reading_step(x);
        owner->current_node = each->node;
        if (reader && reader->kind == STEP_ASSIGN && reader->region == each->region &&
            is_worth_fusing(x, reader)) {
            rewrite_step(&(rewriter){inline_value, HAS_LOAD, x, 0}, reader);
            absorb_step(reader, each);
        }
    }
}
