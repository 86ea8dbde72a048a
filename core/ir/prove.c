/* Proofs about sizes that constant ranges cannot give, such as i * m + j < n * m for i < n, j < m.
 * The newest atom is replaced by its bounds, which hold only older ones, until a range decides. */
#include <stdlib.h>

#include "ir/program.h"

enum { STEPS_PER_PROOF = 96 };
/* Keeps the arithmetic of a proof clear of overflow. */
#define LARGEST_FACTOR (INT64_C(1) << 30)

static bool holds(occ_expr *size);

static bool is_modest(occ_expr *size) {
    bool modest = llabs(constant_term(size)) <= 2 * LARGEST_FACTOR;
    for (int i = 0; modest && i < term_count(size); i++)
        modest = llabs(term_at(size, i).factor) <= LARGEST_FACTOR;
    return modest;
}

static occ_expr *newest_atom(occ_expr *size) {
    occ_expr *newest = NULL;
    for (int i = 0; i < term_count(size); i++) {
        occ_expr *monomial = term_at(size, i).monomial;
        occ_expr *last = atom_at(monomial, atom_count(monomial) - 1);
        if (!newest || last->id > newest->id)
            newest = last;
    }
    return newest;
}

/* slope * atom + rest >= 0 is to be shown. */
typedef struct {
    occ_expr *slope, *rest;
} line;

static bool holds_at(line claim, occ_expr *point) {
    return point && is_modest(point) && holds(occ_add(occ_mul(claim.slope, point), claim.rest));
}

/* n * (x / n) lies between x - n + 1 and x. */
static bool holds_for_quotient(line claim, occ_expr *atom, bool worst_is_high) {
    occ_expr *x = atom->operands[0], *n = atom->operands[1];
    if (n->kind != EXPR_CONSTANT || n->low <= 0 || !is_modest(n))
        return false;
    claim.rest = occ_mul(claim.rest, n);
    return holds_at(claim, worst_is_high ? x : occ_plus(x, 1 - n->low));
}

static bool holds_by_structure(line claim, occ_expr *atom, bool worst_is_high) {
    occ_expr *const *in = atom->operands;
    if (atom->kind == EXPR_SYMBOL && atom->symbol->kind == SYMBOL_DATA) {
        /* The bound of a symbol that a loop assigns may itself change afterwards. */
        const symbol *size = atom->symbol;
        bool bound_stays = size->bound && (size->definition || is_static(size->bound));
        return holds_at(claim, size->definition) ||
               (worst_is_high && bound_stays && holds_at(claim, size->bound));
    }
    if (atom->kind == EXPR_INDEX)
        return worst_is_high && holds_at(claim, occ_plus(in[0], -1));
    if (atom->kind == EXPR_CHECK || (is_op(atom, OCC_MOD) && in[1]->low >= 0))
        return worst_is_high && holds_at(claim, occ_plus(in[1], -1));
    if (atom->kind == EXPR_SELECT)
        return holds_at(claim, in[1]) && holds_at(claim, in[2]);
    if (is_op(atom, worst_is_high ? OCC_MIN : OCC_MAX))
        return holds_at(claim, in[0]) || holds_at(claim, in[1]);
    if (is_op(atom, worst_is_high ? OCC_MAX : OCC_MIN))
        return holds_at(claim, in[0]) && holds_at(claim, in[1]);
    return is_op(atom, OCC_DIV) && holds_for_quotient(claim, atom, worst_is_high);
}

static bool holds(occ_expr *size) {
    if (size->low >= 0)
        return true;
    if (size->high < 0 || !(size->flags & HAS_RELATION) || !is_modest(size) ||
        size->program->proof_budget-- <= 0)
        return false;
    if (is_known_not_negative(size))
        return true;
    occ_expr *atom = newest_atom(size);
    line claim;
    if (!split_linear(size, atom, &claim.slope, &claim.rest))
        return false;
    bool worst_is_high = !holds(claim.slope);
    if (worst_is_high && !holds(occ_neg(claim.slope)))
        return false;
    size_range known = known_range(atom);
    int64_t worst = worst_is_high ? known.high : known.low + (known.low == INT64_MIN);
    return holds_by_structure(claim, atom, worst_is_high) ||
           holds_at(claim, size_expr(size->program, worst));
}

bool proves_not_negative(occ_expr *size) {
    size->program->proof_budget = STEPS_PER_PROOF;
    return holds(size);
}

bool proves_at_most(occ_expr *a, occ_expr *b) {
    if (a == b || a->high <= b->low)
        return a == b || a->high < INT64_MAX;
    return a->low <= b->high && proves_not_negative(occ_sub(b, a));
}

bool proves_within(occ_expr *index, occ_expr *extent) {
    if (index->kind == EXPR_INDEX && index->operands[0] == extent)
        return true;
    if (!(index->flags & HAS_RELATION) && extent->kind == EXPR_CONSTANT)
        return index->low >= 0 && index->high < extent->low;
    return proves_not_negative(index) &&
           (index->high < extent->low || proves_at_most(occ_plus(index, 1), extent));
}
