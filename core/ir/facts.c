/* What the run's checks show about the caller's dimensions. Once a check has passed, later sizes
 * are simplified as if it always held, so conditions do not pile up from layer to layer. */
#include <stdlib.h>

#include "ir/program.h"
#include "ir/runtime/integers.h"

/* Longer sums are seldom met twice. Larger numbers could overflow while a fact is rearranged. */
enum { MOST_TERMS = 4, LARGEST_FACTOR = 1 << 24 };
#define LARGEST_BOUND (INT64_C(1) << 32)

static region *innermost(program *owner) {
    switch (owner->trusted_facts) {
    case FACTS_OF_REGION: return owner->current_region;
    case FACTS_OF_RUN: return &owner->top;
    default: return NULL;
    }
}

static bool has_facts(program *owner) {
    for (const region *each = innermost(owner); each; each = each->parent)
        if (each->facts.ranges.count || each->facts.equals.count)
            return true;
    return false;
}

static occ_expr *known_equal(const occ_expr *atom) {
    occ_expr *found = NULL;
    for (const region *each = innermost(atom->program); each && !found; each = each->parent)
        found = map_get_pointer(&each->facts.equals, atom);
    return found;
}

size_range known_range(const occ_expr *size) {
    for (const region *each = innermost(size->program); each; each = each->parent) {
        const size_range *found = map_get_pointer(&each->facts.ranges, size);
        if (found)
            return *found;
    }
    return (size_range){size->low, size->high};
}

/* A size as scale * part + offset, where `part` is the same for all multiples of one sum. */
typedef struct {
    occ_expr *part;
    int64_t scale, offset;
} scaled_sum;

static bool as_scaled_sum(occ_expr *size, scaled_sum *form) {
    int count = term_count(size);
    if (count < 1 || count > MOST_TERMS || !is_static(size) ||
        llabs(constant_term(size)) > LARGEST_BOUND)
        return false;
    *form = (scaled_sum){size_expr(size->program, 0), 0, constant_term(size)};
    for (int i = 0; i < count; i++) {
        if (llabs(term_at(size, i).factor) > LARGEST_FACTOR)
            return false;
        form->scale = common_factor(term_at(size, i).factor, form->scale);
    }
    form->scale *= term_at(size, 0).factor < 0 ? -1 : 1;
    for (int i = 0; i < count; i++)
        form->part = size_add_scaled(form->part, term_at(size, i).monomial,
                                     term_at(size, i).factor / form->scale);
    return true;
}

/* The values of `part` that keep the whole from being negative. */
static size_range range_not_negative(scaled_sum form) {
    int64_t limit = occ_size_div(form.offset, llabs(form.scale));
    return form.scale > 0 ? (size_range){-limit, INT64_MAX} : (size_range){INT64_MIN, limit};
}

bool is_known_not_negative(occ_expr *size) {
    scaled_sum form;
    if (!has_facts(size->program) || !as_scaled_sum(size, &form))
        return false;
    size_range known = known_range(form.part), enough = range_not_negative(form);
    return known.low >= enough.low && known.high <= enough.high;
}

/* Learning --------------------------------------------------------------------------------------
 */

static void record(program *owner, map *table, const occ_expr *key, const void *value) {
    map_put_pointer(owner->ctx, table, key, value);
    map_free(owner->ctx, &owner->current_region->facts.simplified);
}

static void record_equal(occ_expr *atom, occ_expr *size) {
    record(atom->program, &atom->program->current_region->facts.equals, atom, size);
}

static bool learn_not_negative(occ_expr *size);

/* Each term must make up for the most that the others can give. */
static void bound_each_term(occ_expr *size) {
    for (int i = 0; i < term_count(size); i++) {
        term each = term_at(size, i);
        occ_expr *others = size_add_scaled(size, each.monomial, -each.factor);
        if (llabs(others->high) <= LARGEST_BOUND)
            learn_not_negative(size_add_scaled(size_expr(size->program, others->high),
                                               each.monomial, each.factor));
    }
}

static void bound_operands(occ_expr *atom, size_range limits) {
    occ_expr *const *in = atom->operands;
    bool has_low = limits.low > INT64_MIN;
    int64_t limit = has_low ? limits.low : limits.high;
    for (int i = 0; i < 2 && is_op(atom, has_low ? OCC_MIN : OCC_MAX); i++)
        learn_not_negative(occ_times(occ_plus(in[i], -limit), has_low ? 1 : -1));
    if (is_op(atom, OCC_DIV) && in[1]->kind == EXPR_CONSTANT && in[1]->low > 0 &&
        in[1]->low <= LARGEST_FACTOR) {
        occ_expr *excess = occ_plus(in[0], -(has_low ? limit : limit + 1) * in[1]->low);
        learn_not_negative(has_low ? excess : occ_plus(occ_neg(excess), -1));
    }
}

static bool learn_not_negative(occ_expr *size) {
    program *owner = size->program;
    scaled_sum form;
    if (!as_scaled_sum(size, &form))
        return false;
    size_range known = known_range(form.part), limits = range_not_negative(form);
    if (known.low >= limits.low && known.high <= limits.high)
        return false;
    known.low = known.low > limits.low ? known.low : limits.low;
    known.high = known.high < limits.high ? known.high : limits.high;
    record(owner, &owner->current_region->facts.ranges, form.part,
           duplicate(owner->ctx, &known, sizeof known));
    if (form.part->kind == EXPR_SUM)
        bound_each_term(size);
    else if (known.low == known.high && form.part->kind != EXPR_PRODUCT)
        record_equal(form.part, size_expr(owner, known.low));
    else
        bound_operands(form.part, limits);
    return true;
}

static bool is_given(const occ_expr *atom) {
    return atom->kind == EXPR_SYMBOL && atom->symbol->kind == SYMBOL_INPUT;
}

/* Replacing must come to an end. So a dimension gives way only to other dimensions that stay, and
 * any other atom only to older ones. A dimension with a bound must not lose it. */
static bool can_replace(occ_expr *atom, occ_expr *size) {
    bool is_dimension = is_given(atom);
    if (atom->kind == EXPR_PRODUCT || known_equal(atom) ||
        (is_dimension &&
         (size->low < 0 || (atom->high < LARGEST_DIM && size->high >= LARGEST_DIM))))
        return false;
    for (int i = 0; i < term_count(size); i++) {
        occ_expr *monomial = term_at(size, i).monomial;
        for (int j = 0; j < atom_count(monomial); j++) {
            occ_expr *other = atom_at(monomial, j);
            if (is_dimension ? !is_given(other) || other == atom || known_equal(other)
                             : other->id >= atom->id)
                return false;
        }
    }
    return true;
}

static bool learn_zero(occ_expr *size) {
    for (int i = term_count(size); i-- > 0 && i + MOST_TERMS >= term_count(size);) {
        term each = term_at(size, i);
        if (llabs(each.factor) != 1)
            continue;
        occ_expr *solution = size_add_scaled(each.monomial, size, -each.factor);
        if (can_replace(each.monomial, solution)) {
            size_range limits = known_range(each.monomial);
            record_equal(each.monomial, solution);
            if (limits.low > 0 && limits.low <= LARGEST_BOUND)
                learn_not_negative(occ_plus(solution, -limits.low));
            return true;
        }
    }
    return learn_not_negative(size) + learn_not_negative(occ_neg(size)) > 0;
}

bool learn_fact(occ_expr *condition) {
    if (condition->program->trusted_facts != FACTS_OF_REGION || !is_static(condition) ||
        condition->kind != EXPR_BINARY || condition->operands[0]->type != OCC_SIZE)
        return false;
    occ_expr *margin = occ_sub(condition->operands[1], condition->operands[0]);
    if (condition->op == OCC_EQUAL)
        return learn_zero(margin);
    return learn_not_negative(occ_plus(margin, condition->op == OCC_LESS ? -1 : 0));
}

/* Simplifying -----------------------------------------------------------------------------------
 */

static occ_expr *apply_facts(rewriter *self, occ_expr *x) {
    map *simplified = self->state;
    occ_expr *result = map_get_pointer(simplified, x), *equal;
    if (result || !is_static(x))
        return result ? result : x->flags & (HAS_LOAD | HAS_INDEX) ? x : NULL;
    for (result = x; (equal = known_equal(result));)
        result = equal;
    if (result != x)
        return rewrite(self, result);
    result = rewrite_operands(self, x);
    /* A choice that was open when it was built may now be decided, with the same operands. */
    if (result == x && x->kind == EXPR_BINARY)
        result = occ_binary(x->op, x->operands[0], x->operands[1]);
    if ((equal = known_equal(result)))
        result = equal;
    map_put_pointer(x->program->ctx, simplified, x, result);
    return result;
}

occ_expr *under_facts(occ_expr *x) {
    if (!(x->flags & HAS_SYMBOL) || !has_facts(x->program))
        return x;
    return rewrite(
        &(rewriter){apply_facts, HAS_SYMBOL, &innermost(x->program)->facts.simplified, 0}, x);
}

occ_shape shape_under_facts(occ_shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        shape.at[axis] = under_facts(shape.at[axis]);
    return shape;
}
