/* Fuses a formula into the one step that reads it, unless that would repeat its work. Work that
 * does not depend on a step's inner loops is done outside them, so a row's mean fuses too. */
#include <math.h>

#include "optimise/passes.h"

/* Bounds the size of a generated function, and the time that fusing takes. */
enum { MOST_PARTS = 72, MOST_REDUCTIONS = 8 };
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

static bool is_listed(const expr_list *list, const occ_expr *x) {
    EACH (each, *list)
        if (*each == x)
            return true;
    return false;
}

/* The loops around `x`, when it stands just inside the last one that it depends on. */
static expr_list loops_around(const step *reader, const census *parts, occ_expr *x,
                              bool may_hoist) {
    expr_list indices = free_indices(x), loops = {0};
    int depth = reader->loop_count;
    while (may_hoist && depth > 0 && !is_listed(&indices, reader->loops[depth - 1]))
        depth--;
    for (int i = 0; i < depth; i++)
        PUSH(x->program->ctx, loops, reader->loops[i]);
    EACH (reduction, parts->reductions) {
        if (!is_listed(&indices, (*reduction)->operands[0]))
            continue;
        expr_list outer = loops_around(reader, parts, *reduction, may_hoist);
        PUSH(x->program->ctx, outer, (*reduction)->operands[0]);
        EACH (loop, outer)
            if (!is_listed(&loops, *loop))
                PUSH(x->program->ctx, loops, *loop);
    }
    return loops;
}

/* At least their turns; NULL if that is beyond counting. */
static occ_expr *turns_of(program *owner, expr_list loops) {
    occ_expr *turns = size_expr(owner, 1);
    double scale = 1;
    EACH (loop, loops) {
        occ_expr *extent = extent_of(*loop);
        extent = extent->flags & HAS_INDEX ? size_expr(owner, extent->high) : extent;
        if ((scale *= fmax(fabs(extent->estimate), 2)) > 0x1p52)
            return NULL;
        turns = occ_mul(turns, extent);
    }
    return turns;
}

/* Whether each turn reads an element of its own, for each loop moves along an axis of its own. */
static bool never_rereads(occ_expr *load, expr_list loops) {
    EACH (loop, loops) {
        bool has_axis = (*loop)->kind != EXPR_INDEX;
        for (int axis = 0; axis < load->count && !has_axis; axis++) {
            occ_expr *slope, *rest;
            has_axis = split_linear(load->operands[axis], *loop, &slope, &rest) &&
                       (slope->low > 0 || slope->high < 0) &&
                       !((slope->flags | rest->flags) & HAS_INDEX);
        }
        if (!has_axis)
            return false;
    }
    return true;
}

/* This must hold for all dimensions, not just likely ones, for repeats multiply along a chain. */
static bool evaluates_at_most(const occ_value *x, const step *reader, const census *parts,
                              int times) {
    occ_expr *total = size_expr(x->program, 0);
    bool is_direct = parts->loads.count <= (size_t)times;
    EACH (load, parts->loads) {
        expr_list loops = loops_around(reader, parts, *load,
                                       !(((*load)->flags | x->formula->expr->flags) & HAS_HAZARD));
        occ_expr *turns = turns_of(x->program, loops);
        total = total && turns ? occ_add(total, turns) : NULL;
        is_direct = is_direct && never_rereads(*load, loops);
    }
    return is_direct || (total && proves_at_most(total, occ_times(occ_count(x), times)));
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
    bool is_cheap = own.cost <= CHEAP && own.large_loads <= 1;
    return evaluates_at_most(x, reader, &theirs, is_cheap ? CHEAP_REPEATS : 1);
}

/* Where RAM is scarce, a light formula goes into a loop that reads a part of it in each iteration,
 * as the frames of a signal do. Those overlap, so some elements are worked out a few times. */
static bool is_worth_fusing_into_loop(occ_value *x, step *reader) {
    enum { LIGHT = 8, MOST_REPEATS = 6 };
    const symbol *counter = reader->region->counter;
    if (x->program->target->is_large || reader->region->parent != x->formula->region || !counter ||
        !counter->bound || x->formula->expr->flags & HAS_CHECK)
        return false;
    census own = take_census(x->formula, x), theirs = take_census(reader, x);
    double evaluations = counter->bound->estimate * estimate_work(reader, LIKELY_ITERATIONS);
    return own.cost <= LIGHT && own.large_loads <= 1 && theirs.parts + own.parts <= MOST_PARTS &&
           theirs.loads.count == 1 && evaluations <= MOST_REPEATS * own.count;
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
    return inline_load(self, x);
}

void fuse_formulas(program *owner, step_list steps) {
    /* Last first, so that readers that will end up in one step are seen as one. */
    for (size_t i = steps.count; i-- > 0;) {
        step *each = steps.at[i];
        if (!is_formula(each) || each->target.value->is_snapshot)
            continue;
        occ_value *x = each->target.value;
        step *reader = only_reading_step(x);
        owner->current_node = each->node;
        if (reader && reader->kind == STEP_ASSIGN &&
            (reader->region == each->region ? is_worth_fusing
                                            : is_worth_fusing_into_loop)(x, reader)) {
            rewrite_step(&(rewriter){inline_value, HAS_LOAD, x, 0}, reader);
            absorb_step(reader, each);
        }
    }
}
