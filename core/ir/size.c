/* Division, extremes and comparisons of sizes. A zero divisor only comes with an empty tensor, so
 * the rules assume a divisor that cancels is not zero. */
#include <stdlib.h>

#include "ir/program.h"

static occ_expr *raw_binary(occ_op op, occ_expr *a, occ_expr *b) {
    return intern_node(EXPR_BINARY, op, is_comparison(op) ? OCC_BOOL : OCC_SIZE,
                       OCC_LIST(occ_expr *, a, b));
}

/* dividend = quotient * divisor + rest */
typedef struct {
    occ_expr *quotient, *rest;
} division;

static division take_out_constant(occ_expr *dividend, int64_t divisor) {
    scalar whole =
        scalar_binary(OCC_DIV, OCC_SIZE, (scalar){constant_term(dividend)}, (scalar){divisor});
    occ_expr *quotient = size_expr(dividend->program, whole.integer);
    for (int i = 0; i < term_count(dividend); i++) {
        term each = term_at(dividend, i);
        if (each.factor % divisor == 0)
            quotient = size_add_scaled(quotient, each.monomial, each.factor / divisor);
    }
    return (division){quotient, size_add_scaled(dividend, quotient, -divisor)};
}

static term leading_term(occ_expr *size) {
    term leader = term_at(size, 0);
    for (int i = 1; i < term_count(size); i++)
        if (atom_count(term_at(size, i).monomial) >= atom_count(leader.monomial))
            leader = term_at(size, i);
    return leader;
}

/* Long division by the divisor's leading term. */
static division take_out(occ_expr *dividend, occ_expr *divisor) {
    enum { MOST_ROUNDS = 64 };
    if (divisor->kind == EXPR_CONSTANT)
        return take_out_constant(dividend, divisor->constant.integer);
    term leader = leading_term(divisor);
    division result = {size_expr(dividend->program, 0), dividend};
    for (int i = 0, rounds = 0; i < term_count(result.rest) && rounds < MOST_ROUNDS; i++) {
        term each = term_at(result.rest, i);
        occ_expr *part = monomial_quotient(each.monomial, leader.monomial);
        if (!part || each.factor % leader.factor != 0)
            continue;
        part = occ_times(part, each.factor / leader.factor);
        result = (division){occ_add(result.quotient, part),
                            occ_sub(result.rest, occ_mul(part, divisor))};
        i = -1;
        rounds++;
    }
    return result;
}

int64_t common_factor(int64_t a, int64_t b) {
    return b ? common_factor(b, a % b) : llabs(a);
}

/* (g * x + y) / (g * m) is x / m where 0 <= y < g. Gives the largest such g, or 1. */
static int64_t removable_factor(occ_expr *dividend, occ_expr *divisor) {
    int64_t best = 1;
    for (int i = 0; divisor->kind == EXPR_CONSTANT && i < term_count(dividend); i++) {
        int64_t factor = common_factor(term_at(dividend, i).factor, divisor->constant.integer);
        if (factor <= best)
            continue;
        occ_expr *rest = take_out_constant(dividend, factor).rest;
        if (rest->low >= 0 && rest->high < factor)
            best = factor;
    }
    return best;
}

static occ_expr *divide_rest(occ_op op, occ_expr *rest, occ_expr *divisor) {
    if (occ_is(rest, 0) || proves_within(rest, divisor))
        return op == OCC_DIV ? occ_like(rest, 0) : rest;
    int64_t factor = removable_factor(rest, divisor);
    if (factor > 1) {
        division part = take_out_constant(rest, factor);
        occ_expr *smaller = size_expr(rest->program, divisor->constant.integer / factor);
        occ_expr *result = occ_binary(op, part.quotient, smaller);
        return op == OCC_DIV ? result : size_add_scaled(part.rest, result, factor);
    }
    /* (x / a + c) / b is (x + c * a) / (a * b). */
    term only = term_count(rest) == 1 ? term_at(rest, 0) : (term){0};
    if (op == OCC_DIV && only.factor == 1 && is_op(only.monomial, OCC_DIV)) {
        occ_expr *inner = only.monomial->operands[1];
        if (inner->low > 0 && divisor->low > 0 && inner->high < INT32_MAX &&
            divisor->high < INT32_MAX)
            return occ_div(size_add_scaled(only.monomial->operands[0], inner, constant_term(rest)),
                           occ_mul(inner, divisor));
    }
    return raw_binary(op, rest, divisor);
}

static occ_expr *divide(occ_op op, occ_expr *a, occ_expr *b) {
    if (occ_is(b, 0))
        return b;
    if (b->high < 0) {
        occ_expr *mirrored = occ_binary(op, occ_neg(a), occ_neg(b));
        return op == OCC_DIV ? mirrored : occ_neg(mirrored);
    }
    if (proves_within(a, b))
        return op == OCC_DIV ? occ_like(a, 0) : a;
    division part = take_out(a, b);
    /* An index that was never negative should not become so, or it needs slower division. */
    if (part.rest->low < 0 && a->low >= 0 && !proves_not_negative(part.rest))
        return raw_binary(op, a, b);
    occ_expr *rest = divide_rest(op, part.rest, b);
    return op == OCC_DIV ? occ_add(part.quotient, rest) : rest;
}

/* x + min(x, 1) is positive just where x is. Gives a sum without such a term, or NULL. A decoder
 * that appends one step for each last step would otherwise nest a minimum in every layer. */
static occ_expr *without_own_sign(occ_expr *sum) {
    for (int i = 0; sum->kind == EXPR_SUM && i < sum->count; i++) {
        term each = term_at(sum, i);
        if (each.factor < 0 || !is_op(each.monomial, OCC_MIN) || each.monomial->low < 0 ||
            !occ_is(each.monomial->operands[1], 1))
            continue;
        occ_expr *rest = size_add_scaled(sum, each.monomial, -each.factor);
        if (proves_at_most(each.monomial->operands[0], rest))
            return rest;
    }
    return NULL;
}

static occ_expr *extreme(occ_op op, occ_expr *a, occ_expr *b) {
    occ_expr *shorter = op == OCC_MIN && occ_is(b, 1) ? without_own_sign(a) : NULL;
    if (shorter)
        return occ_min(shorter, b);
    if (proves_at_most(a, b))
        return op == OCC_MIN ? a : b;
    if (proves_at_most(b, a))
        return op == OCC_MIN ? b : a;
    bool in_order = b->kind == EXPR_CONSTANT || (a->kind != EXPR_CONSTANT && a->id < b->id);
    return in_order ? raw_binary(op, a, b) : raw_binary(op, b, a);
}

/* Compares `difference` with 0, with the terms of each sign on their own side. */
static occ_expr *balanced(occ_op op, occ_expr *difference) {
    occ_expr *left = occ_like(difference, 0);
    for (int i = 0; i < term_count(difference); i++)
        if (term_at(difference, i).factor > 0)
            left = size_add_scaled(left, term_at(difference, i).monomial,
                                   term_at(difference, i).factor);
    if (occ_is(left, 0)) /* c < x reads better as c + 1 <= x */
        return raw_binary(OCC_LESS_EQUAL, size_expr(left->program, constant_term(difference) + 1),
                          occ_plus(occ_neg(difference), constant_term(difference)));
    return raw_binary(op, left, occ_sub(left, difference));
}

static occ_expr *less(occ_expr *a, occ_expr *b) {
    if (proves_at_most(occ_plus(a, 1), b))
        return bool_expr(a->program, true);
    if (proves_at_most(b, a))
        return bool_expr(a->program, false);
    return balanced(OCC_LESS, occ_sub(a, b));
}

/* Whether an atom equals a constant, where that is a simpler question about its operands. */
static occ_expr *atom_equals(occ_expr *atom, occ_expr *number) {
    occ_expr *const *in = atom->operands;
    if ((is_op(atom, OCC_MIN) && number->high < in[1]->low) ||
        (is_op(atom, OCC_MAX) && number->low > in[1]->high))
        return occ_equal(in[0], number);
    return NULL;
}

static occ_expr *equal(occ_expr *a, occ_expr *b) {
    /* Reshape and exported code ask of every size whether it is the -1 that stands for another. */
    if ((a->is_length && b->high < 0) || (b->is_length && a->high < 0))
        return bool_expr(a->program, false);
    occ_expr *difference = occ_sub(a, b);
    if (difference->kind == EXPR_CONSTANT)
        return bool_expr(a->program, occ_is(difference, 0));
    if (proves_at_most(occ_plus(a, 1), b) || proves_at_most(occ_plus(b, 1), a))
        return bool_expr(a->program, false);
    for (int i = 0; i < 2; i++) {
        occ_expr *whole = i ? a : b, *part = i ? b : a;
        if (is_op(whole, OCC_MIN) && whole->operands[0] == part)
            return occ_less_equal(part, whole->operands[1]);
    }
    int64_t factor = 0;
    for (int i = 0; i < term_count(difference); i++)
        factor = common_factor(term_at(difference, i).factor, factor);
    division part = take_out_constant(difference, factor);
    if (!occ_is(part.rest, 0))
        return bool_expr(a->program, false);
    difference = term_at(part.quotient, 0).factor < 0 ? occ_neg(part.quotient) : part.quotient;
    occ_expr *simpler = NULL;
    if (term_count(difference) == 1)
        simpler = atom_equals(term_at(difference, 0).monomial,
                              size_expr(a->program, -constant_term(difference)));
    return simpler ? simpler : balanced(OCC_EQUAL, difference);
}

static occ_expr *multiply(occ_expr *a, occ_expr *b) {
    occ_expr *product = size_multiply(a, b);
    product->is_length |= (a->is_length || a->low >= 0) && (b->is_length || b->low >= 0);
    return product;
}

occ_expr *size_binary(occ_op op, occ_expr *a, occ_expr *b) {
    switch (op) {
    case OCC_ADD: return size_add_scaled(a, b, 1);
    case OCC_SUB: return size_add_scaled(a, b, -1);
    case OCC_MUL: return multiply(a, b);
    case OCC_DIV:
    case OCC_MOD: return divide(op, a, b);
    case OCC_MIN:
    case OCC_MAX: return extreme(op, a, b);
    case OCC_EQUAL: return equal(a, b);
    case OCC_LESS: return less(a, b);
    case OCC_LESS_EQUAL: return less(a, occ_plus(b, 1));
    default:
        return occ_cast(occ_binary(op, occ_cast(a, OCC_INT64), occ_cast(b, OCC_INT64)), OCC_SIZE);
    }
}

static bool is_index_division(const occ_expr *atom) {
    return (is_op(atom, OCC_DIV) || is_op(atom, OCC_MOD)) && atom->flags & HAS_INDEX;
}

static int divisions_in(occ_expr *monomial) {
    int count = 0;
    for (int i = 0; i < atom_count(monomial); i++)
        count += is_index_division(atom_at(monomial, i));
    return count;
}

static int count_divisions(occ_expr *size) {
    int count = 0;
    for (int i = 0; i < term_count(size); i++)
        count += divisions_in(term_at(size, i).monomial);
    return count;
}

static bool has_term(occ_expr *size, term wanted) {
    for (int i = 0; i < term_count(size); i++)
        if (term_at(size, i).monomial == wanted.monomial)
            return term_at(size, i).factor == wanted.factor;
    return false;
}

/* A new quotient that partly cancels another term makes both far larger than their sum. Along a
 * chain of moves, such terms would multiply until they overflow. */
static bool is_simpler(occ_expr *after, occ_expr *before) {
    bool subtracts = false, has_new_division = false;
    if (count_divisions(after) >= count_divisions(before))
        return false;
    for (int i = 0; i < term_count(after); i++) {
        term each = term_at(after, i);
        subtracts |= each.factor < 0 && each.monomial->flags & HAS_INDEX;
        has_new_division |= divisions_in(each.monomial) > 0 && !has_term(before, each);
    }
    return !subtracts || !has_new_division;
}

/* Adds to `sum` what turns a term's x % n into x - x / n * n. */
static occ_expr *expand_remainder(occ_expr *sum, term each) {
    for (int i = 0; i < atom_count(each.monomial); i++) {
        occ_expr *atom = atom_at(each.monomial, i);
        if (!is_op(atom, OCC_MOD) || !is_index_division(atom))
            continue;
        occ_expr *x = atom->operands[0], *n = atom->operands[1];
        occ_expr *change = occ_sub(occ_sub(x, occ_mul(occ_div(x, n), n)), atom);
        return size_add_scaled(sum, occ_mul(monomial_quotient(each.monomial, atom), change),
                               each.factor);
    }
    return sum;
}

occ_expr *recombine(occ_expr *size) {
    if (!(size->flags & HAS_DIVISION))
        return size;
    occ_expr *all = size;
    for (int i = 0; i < term_count(size); i++)
        all = expand_remainder(all, term_at(size, i));
    if (is_simpler(all, size))
        return recombine(all);
    for (int i = 0; i < term_count(size); i++) {
        occ_expr *one = expand_remainder(size, term_at(size, i));
        if (is_simpler(one, size))
            return recombine(one);
    }
    return size;
}
