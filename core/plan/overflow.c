/* Shows that index arithmetic fits in a ptrdiff_t. Each sum and product gets a bound on its partial
 * results. The greatest is checked as the file is built if it is a number, and else by each run. */
#include <math.h>

#include "plan/buffers.h"

/* A size that varies within this range is bounded by the range's end. */
enum { SMALL_RANGE = 256 };

/* A polynomial with no negative factor, over sizes that are known before the run. Each of those
 * counts as at least 1. A null pointer stands for a value that only data bounds. */
typedef struct {
    double factor;
    occ_expr *monomial;
} bound_term;
typedef LIST(bound_term) bound;

typedef struct {
    program *owner;
    map bounds[2];   /* by expression: on it, and on its negative */
    bound greatest;  /* over all that has been seen */
    map in_greatest; /* by monomial: its position there */
} checker;

static const bound *bound_of(checker *self, occ_expr *x, bool is_negated);

static bound *new_bound(checker *self, double factor, occ_expr *monomial) {
    bound *made = NEW(self->owner->ctx, bound);
    if (factor > 0)
        PUSH(self->owner->ctx, *made,
             ((bound_term){factor, monomial ? monomial : size_expr(self->owner, 1)}));
    return made;
}

static void merge_term(checker *self, bound *into, bound_term added, occ_op op) {
    enum { MOST_SEARCHED = 64 }; /* a repeated monomial only loosens the bound */
    for (size_t i = 0; i < into->count && i < MOST_SEARCHED; i++) {
        bound_term *known = &into->at[i];
        if (known->monomial == added.monomial) {
            known->factor =
                op == OCC_ADD ? known->factor + added.factor : fmax(known->factor, added.factor);
            return;
        }
    }
    PUSH(self->owner->ctx, *into, added);
}

static const bound *larger_of(checker *self, const bound *a, const bound *b) {
    bound *both = a && b ? new_bound(self, 0, NULL) : NULL;
    for (size_t i = 0; both && i < a->count + b->count; i++)
        merge_term(self, both, i < a->count ? a->at[i] : b->at[i - a->count], OCC_MAX);
    return both;
}

static const bound *product_of(checker *self, const bound *a, const bound *b) {
    bound *product = a && b ? new_bound(self, 0, NULL) : NULL;
    for (size_t i = 0; product && i < a->count * b->count; i++) {
        bound_term left = a->at[i / b->count], right = b->at[i % b->count];
        merge_term(self, product,
                   (bound_term){left.factor * right.factor, occ_mul(left.monomial, right.monomial)},
                   OCC_ADD);
    }
    return product;
}

static const bound *magnitude_of(checker *self, occ_expr *x) {
    return larger_of(self, bound_of(self, x, false), bound_of(self, x, true));
}

static const bound *monomial_bound(checker *self, occ_expr *monomial, bool is_negated) {
    if (monomial->kind != EXPR_PRODUCT)
        return bound_of(self, monomial, is_negated);
    const bound *product = new_bound(self, !is_negated || monomial->low < 0, NULL);
    for (int i = 0; i < monomial->count; i++)
        product = product_of(self, product, magnitude_of(self, monomial->operands[i]));
    return product;
}

/* Of the terms that have one sign. With `skips_data`, of those that do not depend on data. */
static const bound *sum_bound(checker *self, occ_expr *sum, bool is_negated, bool skips_data) {
    bound *total = new_bound(self, (is_negated ? -1 : 1) * (double)constant_term(sum), NULL);
    for (int i = 0; i < term_count(sum); i++) {
        term each = term_at(sum, i);
        const bound *part = monomial_bound(self, each.monomial, is_negated != (each.factor < 0));
        if (!part && !skips_data)
            return NULL;
        for (size_t j = 0; part && j < part->count; j++)
            merge_term(
                self, total,
                (bound_term){part->at[j].factor * fabs((double)each.factor), part->at[j].monomial},
                OCC_ADD);
    }
    return total;
}

static const bound *quotient_bound(checker *self, const bound *dividend, occ_expr *divisor) {
    if (!dividend || term_count(divisor) > 1 || !is_static(divisor))
        return dividend;
    term under = term_count(divisor) ? term_at(divisor, 0) : (term){divisor->low, divisor};
    if (under.factor <= 0 || (term_count(divisor) && constant_term(divisor) < 0))
        return dividend;
    bound *quotient = new_bound(self, 1, NULL); /* for rounding away from 0 */
    EACH (each, *dividend) {
        occ_expr *rest = monomial_quotient(each->monomial, under.monomial);
        merge_term(self, quotient,
                   (bound_term){each->factor / (double)under.factor, rest ? rest : each->monomial},
                   OCC_ADD);
    }
    return quotient;
}

static double value_of(const bound *polynomial) {
    double total = 0;
    EACH (each, *polynomial)
        total += each->factor * fmax(each->monomial->estimate, 1);
    return total;
}

static const bound *binary_bound(checker *self, occ_expr *x, bool is_negated) {
    occ_expr *const *in = x->operands;
    if (x->op == OCC_MOD)
        return magnitude_of(self, in[1]);
    if (x->op == OCC_DIV)
        return quotient_bound(
            self, in[1]->low >= 0 ? bound_of(self, in[0], is_negated) : magnitude_of(self, in[0]),
            in[1]);
    const bound *a = bound_of(self, in[0], is_negated), *b = bound_of(self, in[1], is_negated);
    if (x->op == (is_negated ? OCC_MIN : OCC_MAX))
        return larger_of(self, a, b);
    return !a || (b && value_of(b) < value_of(a)) ? b : a;
}

static const bound *fresh_bound(checker *self, occ_expr *x, bool is_negated) {
    occ_expr *const *in = x->operands;
    if (x->kind == EXPR_SUM || x->kind == EXPR_PRODUCT)
        return sum_bound(self, x, is_negated, false);
    if (is_static(x)) /* bounding its parts would lose what cancels among them */
        return new_bound(self, 1, !is_negated ? x : occ_max(occ_neg(x), occ_like(x, 0)));
    switch (x->kind) {
    case EXPR_SYMBOL: return has_bound(x) ? bound_of(self, upper_bound(x), false) : NULL;
    case EXPR_INDEX: return bound_of(self, in[0], false);
    case EXPR_CHECK: return bound_of(self, in[1], false);
    case EXPR_BINARY: return binary_bound(self, x, is_negated);
    case EXPR_SELECT:
        return larger_of(self, bound_of(self, in[1], is_negated),
                         bound_of(self, in[2], is_negated));
    default: return NULL;
    }
}

/* Never below `x`, or below its negative. */
static const bound *bound_of(checker *self, occ_expr *x, bool is_negated) {
    static const bound unbounded;
    double limit = is_negated ? -(double)x->low : (double)x->high;
    const bound *found = map_get_pointer(&self->bounds[is_negated], x);
    if (found)
        return found == &unbounded ? NULL : found;
    if (is_negated && limit > 0 && is_static(x) && (x->is_length || proves_not_negative(x)))
        limit = 0;
    /* A range near 2^31 is only that of the type, which is smaller on a smaller CPU. */
    bool is_range_enough = limit <= SMALL_RANGE || x->kind == EXPR_CONSTANT ||
                           (!(x->flags & HAS_SYMBOL) && limit < (double)LARGEST_DIM &&
                            !(x->flags & (HAS_LOAD | HAS_REDUCE)));
    found = is_range_enough ? new_bound(self, limit, NULL) : fresh_bound(self, x, is_negated);
    map_put_pointer(self->owner->ctx, &self->bounds[is_negated], x, found ? found : &unbounded);
    return found;
}

static void include_bound(checker *self, const bound *polynomial) {
    EACH (each, *polynomial) {
        size_t *position = map_get_pointer(&self->in_greatest, each->monomial);
        if (!position) {
            position = duplicate(self->owner->ctx, &self->greatest.count, sizeof *position);
            map_put_pointer(self->owner->ctx, &self->in_greatest, each->monomial, position);
            PUSH(self->owner->ctx, self->greatest, *each);
        }
        bound_term *known = &self->greatest.at[*position];
        known->factor = fmax(known->factor, each->factor);
    }
}

static bool see_arithmetic(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_SUM || x->kind == EXPR_PRODUCT)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    else if (x->kind == EXPR_INDEX)
        PUSH(x->program->ctx, *(expr_list *)self->state, extent_of(x));
    return true;
}

/* Data is left out: it saturates as it becomes a size, and its operator checks or clamps it. */
static void include_arithmetic(checker *self, expr_list *found) {
    EACH (each, *found)
        for (int is_negated = 0; is_negated < 2; is_negated++)
            include_bound(self, sum_bound(self, *each, is_negated, true));
    found->count = 0;
}

/* At the largest dimensions; infinite if they have no bound. */
static double greatest_value(const bound *polynomial) {
    double total = 0;
    EACH (each, *polynomial) {
        double product = each->factor;
        for (int i = 0; i < atom_count(each->monomial) && product < INFINITY; i++) {
            int64_t most = most_of(upper_bound(atom_at(each->monomial, i)));
            product *= most < 0 ? INFINITY : fmax((double)most, 1);
        }
        if ((total += product) == INFINITY)
            break;
    }
    return total;
}

static occ_expr *as_guard(program *owner, const bound *polynomial) {
    expr_list terms = {0};
    EACH (each, *polynomial) {
        occ_expr *product = constant_expr(owner, OCC_FLOAT, (scalar){.real = (float)each->factor});
        for (int i = 0; i < atom_count(each->monomial); i++) {
            occ_expr *atom = atom_at(each->monomial, i), *size = rough_size(atom);
            product = occ_mul(atom->kind == EXPR_SYMBOL ? size : occ_max(size, occ_like(size, 1)),
                              product);
        }
        PUSH(owner->ctx, terms, product);
    }
    return sum_of_floats(terms);
}

/* Hands what has been seen over to the plan, and starts afresh. */
static void conclude(checker *self, plan *result) {
    double most = greatest_value(&self->greatest);
    if (most <= (double)LARGEST_DIM)
        result->largest_index = fmax(result->largest_index, ceil(most));
    else if (self->greatest.count == 1 && self->greatest.at[0].monomial->kind == EXPR_CONSTANT)
        result->largest_index = fmax(result->largest_index, most);
    else
        PUSH(self->owner->ctx, result->rough_indices, as_guard(self->owner, &self->greatest));
    self->greatest = (bound){0};
    map_free(self->owner->ctx, &self->in_greatest);
}

void bound_indices(program *owner, plan *result) {
    checker self = {.owner = owner};
    expr_list found = {0};
    visitor walk = {see_arithmetic, &found, 0};
    /* Later guards work these out, so each must be known to fit by then. */
    for (size_t i = 0; i < owner->symbols.count; i++) {
        if (owner->symbols.at[i]->kind != SYMBOL_DERIVED)
            continue;
        visit(&(visitor){see_arithmetic, &found, 0}, owner->symbols.at[i]->definition);
        include_arithmetic(&self, &found);
        conclude(&self, result);
    }
    EACH (each, result->steps)
        visit_step(&walk, *each);
    EACH (condition, owner->conditions)
        visit(&walk, *condition);
    for (size_t i = 0; i < port_count(owner); i++)
        PUSH(owner->ctx, found, result->port_counts[i]);
    result->largest_index = fmax(result->largest_index, (double)result->most_bytes);
    include_arithmetic(&self, &found);
    conclude(&self, result);
    for (int i = 0; i < 2; i++)
        map_free(owner->ctx, &self.bounds[i]);
}
