/* Sums and products of sizes, in one normal form. */
#include <string.h>

#include "ir/program.h"

/* Past these, a sum is not multiplied out and counts as an atom. */
enum { MOST_TERMS = 64, MOST_ATOMS = 2 * OCC_MAX_RANK };

/* A sum that is interned only when it is whole, for its partial sums would never be freed. */
typedef struct {
    program *owner;
    int64_t constant;
    int count, capacity;
    occ_expr **monomials, *few_monomials[MOST_TERMS]; /* in order of id */
    int64_t *factors, few_factors[MOST_TERMS];
} sum_builder;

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

static void start_sum(sum_builder *sum, program *owner) {
    sum->owner = owner;
    sum->constant = 0;
    sum->count = 0;
    sum->capacity = COUNT_OF(sum->few_factors);
    sum->monomials = sum->few_monomials;
    sum->factors = sum->few_factors;
}

static void make_room(sum_builder *sum, int count) {
    if (count <= sum->capacity)
        return;
    bool is_on_heap = sum->monomials != sum->few_monomials;
    size_t room = 2 * (size_t)count;
    sum->monomials =
        heap_resize(sum->owner->ctx, is_on_heap ? sum->monomials : NULL, room * sizeof(occ_expr *));
    sum->factors =
        heap_resize(sum->owner->ctx, is_on_heap ? sum->factors : NULL, room * sizeof(int64_t));
    if (!is_on_heap) {
        memcpy(sum->monomials, sum->few_monomials, (size_t)sum->count * sizeof(occ_expr *));
        memcpy(sum->factors, sum->few_factors, (size_t)sum->count * sizeof(int64_t));
    }
    sum->capacity = (int)room;
}

/* Merges from the back, so that a term which is newer than all the others moves none of them. */
static void add_to_sum(sum_builder *sum, occ_expr *size, int64_t factor) {
    int own = sum->count, added = factor ? term_count(size) : 0, end = own + added, next = end;
    sum->constant = multiply_add(sum->owner, constant_term(size), factor, sum->constant);
    make_room(sum, end);
    while (added > 0) {
        term merged = term_at(size, added - 1);
        if (own > 0 && sum->monomials[own - 1]->id > merged.monomial->id) {
            own--;
            merged = (term){sum->factors[own], sum->monomials[own]};
        } else {
            bool is_shared = own > 0 && sum->monomials[own - 1] == merged.monomial;
            merged.factor = multiply_add(sum->owner, merged.factor, factor,
                                         is_shared ? sum->factors[--own] : 0);
            added--;
        }
        if (merged.factor != 0) {
            sum->monomials[--next] = merged.monomial;
            sum->factors[next] = merged.factor;
        }
    }
    for (sum->count = own; next < end; next++, sum->count++) {
        sum->monomials[sum->count] = sum->monomials[next];
        sum->factors[sum->count] = sum->factors[next];
    }
}

static occ_expr *finish_sum(sum_builder *sum) {
    occ_expr draft = {.kind = EXPR_SUM,
                      .type = OCC_SIZE,
                      .constant.integer = sum->constant,
                      .count = sum->count,
                      .operands = sum->monomials,
                      .factors = sum->factors};
    bool is_monomial = sum->count == 1 && sum->factors[0] == 1 && sum->constant == 0;
    occ_expr *result = sum->count == 0 ? size_expr(sum->owner, sum->constant)
                       : is_monomial   ? sum->monomials[0]
                                       : intern(sum->owner, &draft);
    if (sum->monomials != sum->few_monomials) {
        heap_free(sum->owner->ctx, sum->monomials);
        heap_free(sum->owner->ctx, sum->factors);
    }
    return result;
}

occ_expr *size_add_scaled(occ_expr *a, occ_expr *b, int64_t factor) {
    if (factor == 0 || occ_is(b, 0))
        return a;
    return weighted_sum(a->program, 0, 2, (occ_expr *[]){a, b}, (int64_t[]){1, factor});
}

occ_expr *weighted_sum(program *owner, int64_t constant, int count, occ_expr *const sizes[],
                       const int64_t factors[]) {
    sum_builder sum;
    start_sum(&sum, owner);
    sum.constant = constant;
    for (int i = 0; i < count; i++)
        add_to_sum(&sum, sizes[i], factors[i]);
    return finish_sum(&sum);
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
    sum_builder product;
    start_sum(&product, a->program);
    add_to_sum(&product, b, constant_term(a));
    for (int i = 0; i < a_count; i++) {
        term left = term_at(a, i);
        add_to_sum(&product, left.monomial,
                   multiply_add(a->program, left.factor, constant_term(b), 0));
        for (int j = 0; j < b_count; j++) {
            term right = term_at(b, j);
            add_to_sum(&product, multiply_monomials(left.monomial, right.monomial),
                       multiply_add(a->program, left.factor, right.factor, 0));
        }
    }
    return finish_sum(&product);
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
    sum_builder with, without;
    bool is_linear = true;
    start_sum(&with, size->program);
    start_sum(&without, size->program);
    without.constant = constant_term(size);
    for (int i = 0; i < term_count(size); i++) {
        term each = term_at(size, i);
        occ_expr *quotient = monomial_quotient(each.monomial, atom);
        is_linear = is_linear && !(quotient && monomial_quotient(quotient, atom));
        add_to_sum(quotient ? &with : &without, quotient ? quotient : each.monomial, each.factor);
    }
    *slope = finish_sum(&with);
    *rest = finish_sum(&without);
    return is_linear;
}
