/* Upper bounds on sizes that can be worked out before a run, to make room for tensors. */
#include <math.h>

#include "ir/program.h"

enum { DEFAULT_CAPACITY = 1024, SMALL_RANGE = 1 << 16 };

typedef struct {
    bool may_add_capacity;
    bool only_tries; /* it adds none, but goes on as if it had */
    map found;       /* by expression; an entry of `unbounded` stands for NULL */
} bounder;

static const occ_expr unbounded;

static occ_expr *bound_of(bounder *self, occ_expr *x);

static occ_expr *range_bound(occ_expr *x) {
    return occ_is_integer(x->type) && x->high <= SMALL_RANGE ? occ_like(x, (double)x->high) : NULL;
}

static occ_expr *symbol_bound(bounder *self, symbol *each) {
    if (each->kind == SYMBOL_DERIVED) {
        occ_expr *bound = bound_of(self, each->definition);
        return bound == each->definition ? each->expr : abbreviated(bound);
    }
    if (each->kind != SYMBOL_DATA)
        return each->expr;
    if (each->capacity)
        return each->capacity->expr;
    occ_expr *bound = each->bound ? bound_of(self, each->bound) : range_bound(each->expr);
    if (bound || !self->may_add_capacity)
        return bound;
    if (self->only_tries)
        return each->expr;
    each->capacity = new_symbol(each->expr->program, SYMBOL_CAPACITY, NULL, 1, LARGEST_DIM);
    each->capacity->likely = each->default_capacity ? each->default_capacity : DEFAULT_CAPACITY;
    return each->capacity->expr;
}

static occ_expr *at_least_zero(occ_expr *x) {
    return x ? occ_max(x, occ_like(x, 0)) : NULL;
}

static occ_expr *product_bound_of(bounder *self, occ_expr *monomial) {
    EACH (known, monomial->program->product_bounds) {
        occ_expr *others = monomial_quotient(monomial, known->product);
        occ_expr *bound = others ? bound_of(self, known->bound) : NULL;
        if (bound && (others = bound_of(self, others)))
            return occ_mul(bound, others);
    }
    if (monomial->kind != EXPR_PRODUCT)
        return NULL;
    occ_expr *product = occ_like(monomial, 1);
    for (int i = 0, signed_atoms = 0; product && i < monomial->count; i++) {
        occ_expr *atom = monomial->operands[i];
        signed_atoms += atom->low < 0;
        occ_expr *bound = signed_atoms < 2 ? at_least_zero(bound_of(self, atom)) : NULL;
        product = bound ? occ_mul(product, bound) : NULL;
    }
    return product;
}

static occ_expr *sum_bound(bounder *self, occ_expr *sum) {
    occ_expr *bound = size_expr(sum->program, constant_term(sum));
    for (int i = 0; bound && i < sum->count; i++) {
        occ_expr *monomial = sum->operands[i];
        occ_expr *worst =
            monomial->low >= -SMALL_RANGE ? size_expr(sum->program, monomial->low) : NULL;
        if (sum->factors[i] > 0)
            worst = bound_of(self, monomial);
        bound = worst ? size_add_scaled(bound, worst, sum->factors[i]) : NULL;
    }
    return bound;
}

/* Prefers operands that need no capacity. */
static occ_expr *minimum_bound(bounder *self, occ_expr *x) {
    bounder modest = {.may_add_capacity = false};
    bounder *first_try = self->may_add_capacity ? &modest : self;
    occ_expr *a = bound_of(first_try, x->operands[0]), *b = bound_of(first_try, x->operands[1]);
    map_free(x->program->ctx, &modest.found);
    if (a || b)
        return a && b ? occ_min(a, b) : a ? a : b;
    a = bound_of(self, x->operands[0]);
    return a ? a : bound_of(self, x->operands[1]);
}

static occ_expr *combined(bounder *self, occ_op op, occ_expr *a, occ_expr *b) {
    return (a = bound_of(self, a)) && (b = bound_of(self, b)) ? occ_binary(op, a, b) : NULL;
}

static occ_expr *binary_bound(bounder *self, occ_expr *x) {
    occ_expr *a = x->operands[0], *b = x->operands[1];
    bool never_wraps = x->is_exact || x->type == OCC_SIZE;
    switch (x->op) {
    case OCC_MIN: return minimum_bound(self, x);
    case OCC_MAX: return combined(self, OCC_MAX, a, b);
    case OCC_SUB:
        return never_wraps && b->kind == EXPR_CONSTANT ? combined(self, OCC_SUB, a, b) : NULL;
    case OCC_ADD: return never_wraps ? combined(self, OCC_ADD, a, b) : NULL;
    case OCC_MUL:
        return never_wraps && a->low >= 0 && b->low >= 0 ? combined(self, OCC_MUL, a, b) : NULL;
    case OCC_MOD:
        return b->low >= 0 && x->type == OCC_SIZE ? bound_of(self, occ_plus(b, -(b->low > 0)))
                                                  : NULL;
    case OCC_DIV:
        if (b->kind == EXPR_CONSTANT && b->estimate > 0)
            return combined(self, OCC_DIV, a, b);
        return x->type == OCC_SIZE && b->low >= 0 ? at_least_zero(bound_of(self, a)) : NULL;
    default: return NULL;
    }
}

static occ_expr *structural_bound(bounder *self, occ_expr *x) {
    occ_expr *const *in = x->operands;
    occ_expr *inner;
    switch (x->kind) {
    case EXPR_CONSTANT: return x;
    case EXPR_SYMBOL:
        return (inner = product_bound_of(self, x)) ? inner : symbol_bound(self, x->symbol);
    case EXPR_SUM: return sum_bound(self, x);
    case EXPR_PRODUCT: return product_bound_of(self, x);
    case EXPR_BINARY: return binary_bound(self, x);
    case EXPR_SELECT: return combined(self, OCC_MAX, in[1], in[2]);
    case EXPR_CHECK: return bound_of(self, in[1]);
    case EXPR_UNARY:
        if (x->op < OCC_FLOOR || x->op > OCC_SQRT)
            return NULL;
        return (inner = bound_of(self, in[0])) ? occ_unary(x->op, inner) : NULL;
    case EXPR_CAST:
        if (!x->is_exact && occ_type_bits(x->type) < 64)
            return NULL;
        return (inner = bound_of(self, in[0])) ? occ_cast(inner, x->type) : NULL;
    case EXPR_REDUCE:
        if (x->op != OCC_ADD || x->type != OCC_SIZE || in[1]->low < 0)
            return NULL;
        return combined(self, OCC_MUL, extent_of(in[0]), in[1]);
    default: return NULL;
    }
}

static occ_expr *bound_of(bounder *self, occ_expr *x) {
    if (x->kind == EXPR_CONSTANT)
        return x;
    if (x->type == OCC_BOOL)
        return bool_expr(x->program, true);
    /* A static size's bound depends on nothing but the facts, so it is kept once those are final.
     */
    bool lasts = is_static(x) && x->program->trusted_facts == FACTS_OF_RUN;
    map *found = lasts ? &x->program->static_bounds : &self->found;
    occ_expr *bound = map_get_pointer(found, x);
    if (bound)
        return bound == &unbounded ? NULL : bound;
    if (!(bound = structural_bound(self, x)) && !(bound = range_bound(x)) && is_static(x))
        bound = x; /* right for these dimensions, if not for smaller ones */
    map_put_pointer(x->program->ctx, found, x, bound ? bound : &unbounded);
    return bound;
}

static occ_expr *find_bound(occ_expr *size, bounder self) {
    occ_expr *bound = bound_of(&self, size);
    map_free(size->program->ctx, &self.found);
    return bound;
}

occ_expr *upper_bound(occ_expr *size) {
    occ_expr *bound = find_bound(size, (bounder){0});
    if (!bound && !(bound = find_bound(size, (bounder){.may_add_capacity = true})))
        refuse_current(size->program, "no bound can be found for the size %s", occ_show(size));
    return at_least_zero(bound);
}

bool has_bound(occ_expr *size) {
    return is_static(size) || find_bound(size, (bounder){0});
}

bool can_be_bounded(occ_expr *size) {
    return is_static(size) ||
           find_bound(size, (bounder){.may_add_capacity = true, .only_tries = true});
}

occ_expr *count_bound(program *owner, occ_shape shape) {
    occ_expr *bound = size_expr(owner, 1), *symbols = bound;
    for (int axis = 0; axis < shape.rank; axis++)
        if (occ_is(shape.at[axis], 0))
            return shape.at[axis];
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.at[axis]->kind == EXPR_SYMBOL)
            symbols = occ_mul(symbols, shape.at[axis]);
        else
            bound = occ_mul(bound, upper_bound(shape.at[axis]));
    }
    return occ_mul(bound, upper_bound(symbols));
}
