/* Sums and products of sizes, in one normal form. */
#include "ir/program.h"

/* Past these, a sum is not multiplied out and counts as an atom. */
enum { MOST_TERMS = 64, MOST_ATOMS = 2 * OCC_MAX_RANK };

int term_count(const occ_expr *size) {
    return size->kind == EXPR_CONSTANT ? 0 : size->kind == EXPR_SUM ? size->count : 1;
}

term term_at(occ_expr *size, int position) {
    if (size->kind == EXPR_SUM)
        return (term){size->factors[position], size->operands[position]};
    return (term){1, size};
}

int64_t constant_term(const occ_expr *size) {
    return size->kind == EXPR_CONSTANT || size->kind == EXPR_SUM ? size->constant.integer : 0;
}

int atom_count(const occ_expr *monomial) {
    return monomial->kind == EXPR_CONSTANT  ? 0
           : monomial->kind == EXPR_PRODUCT ? monomial->count
                                            : 1;
}

occ_expr *atom_at(occ_expr *monomial, int position) {
    return monomial->kind == EXPR_PRODUCT ? monomial->operands[position] : monomial;
}

static int64_t multiply_add(program *owner, int64_t a, int64_t b, int64_t c) {
    int64_t result;
    if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) ||
        result == INT64_MIN)
        refuse_current(owner, "a size does not fit in 64 bits");
    return result;
}

occ_expr *size_add_scaled(occ_expr *a, occ_expr *b, int64_t factor) {
    program *owner = a->program;
    if (factor == 0 || occ_is(b, 0))
        return a;
    int a_count = term_count(a), b_count = term_count(b), count = 0;
    occ_expr *few_monomials[MOST_TERMS], **monomials = few_monomials;
    int64_t few_factors[MOST_TERMS], *factors = few_factors;
    if (a_count + b_count > MOST_TERMS) {
        monomials = NEW_ARRAY(owner->ctx, occ_expr *, (size_t)(a_count + b_count));
        factors = NEW_ARRAY(owner->ctx, int64_t, (size_t)(a_count + b_count));
    }
    for (int i = 0, j = 0; i < a_count || j < b_count;) {
        uint32_t a_id = i < a_count ? term_at(a, i).monomial->id : UINT32_MAX;
        uint32_t b_id = j < b_count ? term_at(b, j).monomial->id : UINT32_MAX;
        term left = a_id <= b_id ? term_at(a, i++) : (term){0};
        term right = b_id <= a_id ? term_at(b, j++) : (term){0};
        monomials[count] = left.monomial ? left.monomial : right.monomial;
        factors[count] = multiply_add(owner, right.factor, factor, left.factor);
        count += factors[count] != 0;
    }
    int64_t constant = multiply_add(owner, constant_term(b), factor, constant_term(a));
    if (count == 0)
        return size_expr(owner, constant);
    if (count == 1 && factors[0] == 1 && constant == 0)
        return monomials[0];
    occ_expr draft = {.kind = EXPR_SUM,
                      .type = OCC_SIZE,
                      .constant.integer = constant,
                      .count = count,
                      .operands = monomials,
                      .factors = factors};
    return intern(owner, &draft);
}

static occ_expr *monomial_of(program *owner, int count, occ_expr *const atoms[]) {
    if (count <= 1)
        return count ? atoms[0] : size_expr(owner, 1);
    return intern_node(EXPR_PRODUCT, 0, OCC_SIZE, count, atoms);
}

static occ_expr *multiply_monomials(occ_expr *a, occ_expr *b) {
    int a_count = atom_count(a), b_count = atom_count(b), count = 0;
    if (a_count + b_count > MOST_ATOMS)
        refuse_current(a->program, "a size passes the limit of %d factors", MOST_ATOMS);
    occ_expr *atoms[MOST_ATOMS];
    for (int i = 0, j = 0; i < a_count || j < b_count;) {
        bool from_a = j == b_count || (i < a_count && atom_at(a, i)->id <= atom_at(b, j)->id);
        atoms[count++] = from_a ? atom_at(a, i++) : atom_at(b, j++);
    }
    return monomial_of(a->program, count, atoms);
}

occ_expr *size_multiply(occ_expr *a, occ_expr *b) {
    int a_count = term_count(a), b_count = term_count(b);
    if (a_count > 1 && b_count > 1 && a_count * (int64_t)b_count > MOST_TERMS)
        return multiply_monomials(a, b);
    occ_expr *product = size_add_scaled(size_expr(a->program, 0), b, constant_term(a));
    for (int i = 0; i < a_count; i++) {
        term left = term_at(a, i);
        int64_t factor = multiply_add(a->program, left.factor, constant_term(b), 0);
        product = size_add_scaled(product, left.monomial, factor);
        for (int j = 0; j < b_count; j++) {
            term right = term_at(b, j);
            product = size_add_scaled(product, multiply_monomials(left.monomial, right.monomial),
                                      multiply_add(a->program, left.factor, right.factor, 0));
        }
    }
    return product;
}

occ_expr *monomial_quotient(occ_expr *monomial, occ_expr *divisor) {
    occ_expr *atoms[MOST_ATOMS];
    int count = 0, matched = 0;
    for (int i = 0; i < atom_count(monomial); i++) {
        if (matched < atom_count(divisor) && atom_at(monomial, i) == atom_at(divisor, matched))
            matched++;
        else
            atoms[count++] = atom_at(monomial, i);
    }
    return matched == atom_count(divisor) ? monomial_of(monomial->program, count, atoms) : NULL;
}

bool split_linear(occ_expr *size, occ_expr *atom, occ_expr **slope, occ_expr **rest) {
    *slope = size_expr(size->program, 0);
    *rest = size;
    for (int i = 0; i < term_count(size); i++) {
        term each = term_at(size, i);
        occ_expr *quotient = monomial_quotient(each.monomial, atom);
        if (!quotient)
            continue;
        if (monomial_quotient(quotient, atom))
            return false;
        *slope = size_add_scaled(*slope, quotient, each.factor);
        *rest = size_add_scaled(*rest, each.monomial, -each.factor);
    }
    return true;
}
