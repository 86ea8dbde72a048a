/* Operators as scalar C, with no undefined behaviour for any operands. */
#include <stdlib.h>

#include "emit/printer.h"

static const char *side(printer *self, occ_expr *x, int which, precedence needed) {
    return operand(self->ctx, scalar_code(self, x->operands[which]), needed);
}

static const char *float_suffix(const occ_expr *x) {
    return x->type == OCC_DOUBLE ? "" : "f";
}

/* The type in which arithmetic wraps, even where int has 16 bits. */
static const char *wrapping_type(occ_type type) {
    return occ_type_bits(type) > 32   ? "uint64_t"
           : occ_type_bits(type) > 16 ? "uint32_t"
                                      : "unsigned";
}

code wrapped_code(printer *self, occ_type type, code value) {
    const char *c_type = facts_of(type)->computed;
    if (!is_packed(type))
        return make_code(self, BINDS_UNARY, "(%s)%s", c_type,
                         operand(self->ctx, value, BINDS_UNARY));
    int mask = (1 << occ_type_bits(type)) - 1, sign = (mask + 1) / 2;
    const char *bits = format(self->ctx, "%s & %d", operand(self->ctx, value, BINDS_UNARY), mask);
    if (!occ_is_signed(type))
        return make_code(self, BINDS_UNARY, "(%s)(%s)", c_type, bits);
    return make_code(self, BINDS_UNARY, "(%s)((int)((%s) ^ %d) - %d)", c_type, bits, sign, sign);
}

static code infix(printer *self, occ_expr *x, const char *symbol, precedence binds, precedence left,
                  precedence right) {
    const char *a = side(self, x, 0, left);
    return make_code(self, binds, "%s %s %s", a, symbol, side(self, x, 1, right));
}

static code function_call(printer *self, occ_expr *x, const char *name, const char *suffix) {
    const char *a = scalar_text(self, x->operands[0]);
    return make_code(self, BINDS_TIGHTEST, "%s%s(%s, %s)", name, suffix, a,
                     scalar_text(self, x->operands[1]));
}

static code comparison_code(printer *self, occ_expr *x, const char *symbol) {
    occ_expr *a = x->operands[0];
    if (a->type == OCC_STRING)
        return make_code(self, BINDS_COMPARISON, "%s %s 0",
                         function_call(self, x, "strcmp", "").text, symbol);
    if (a == x->operands[1] && x->op == OCC_EQUAL && occ_is_float(a->type))
        return make_code(self, BINDS_COMPARISON, "isnan(%s) %s 0", scalar_text(self, a), symbol);
    /* C compilers warn where casts, masks or wrapping let them tell a comparison's result. They do
     * not look into a variable. */
    for (int i = 0; i < 2 && occ_is_integer(a->type) && a->type != OCC_SIZE; i++)
        if (x->operands[i]->kind != EXPR_ELEMENT)
            simple_text(self, x->operands[i]);
    precedence needed = a->type == OCC_BOOL ? BINDS_TIGHTEST : BINDS_SUM;
    return infix(self, x, symbol, BINDS_COMPARISON, needed, needed);
}

const char *own_function(printer *self, const occ_expr *x) {
    if (x->op < OCC_EXP)
        return NULL;
    const char *name = format(self->ctx, "scalar_%s", facts_of_op(x->op)->name);
    if (x->type != OCC_FLOAT)
        name = format(self->ctx, "%s_%s", name, occ_type_name(x->type));
    return prelude_shares(self->file->helpers, name) ? name : NULL;
}

code unary_code(printer *self, occ_expr *x) {
    occ_expr *inner = x->operands[0];
    if (x->op == OCC_NEG)
        return make_code(self, BINDS_UNARY, "-%s", side(self, x, 0, BINDS_TIGHTEST));
    if (x->op == OCC_NOT && x->type != OCC_BOOL) /* named, for ~(int)(a < b) is warned of */
        return wrapped_code(self, x->type,
                            make_code(self, BINDS_UNARY, "~%s", simple_text(self, inner)));
    if (x->op == OCC_NOT && is_op(inner, OCC_EQUAL) && !is_shared(self, inner) &&
        !variable_for(self, inner, false))
        return comparison_code(self, inner, "!=");
    if (x->op == OCC_NOT)
        return make_code(self, BINDS_UNARY, "!%s", side(self, x, 0, BINDS_UNARY));
    if (own_function(self, x))
        return make_code(self, BINDS_TIGHTEST, "%s(%s)", own_function(self, x),
                         scalar_text(self, inner));
    const char *name = x->op == OCC_ABS     ? "fabs"
                       : x->op == OCC_ROUND ? "rint"
                                            : facts_of_op(x->op)->name;
    return make_code(self, BINDS_TIGHTEST, "%s%s(%s)", name, float_suffix(x),
                     scalar_text(self, inner));
}

static code plain_operator(printer *self, occ_expr *x) {
    const occ_expr *b = x->operands[1];
    if (x->op == OCC_ADD && occ_is_integer(x->type) && b->kind == EXPR_CONSTANT && b->low < 0 &&
        b->low > INT32_MIN && x->type != OCC_UINT64)
        return make_code(self, BINDS_SUM, "%s - %lld", side(self, x, 0, BINDS_SUM),
                         -(long long)b->low);
    precedence binds = x->op == OCC_ADD || x->op == OCC_SUB ? BINDS_SUM : BINDS_PRODUCT;
    return infix(self, x, facts_of_op(x->op)->symbol, binds, binds, binds + 1);
}

/* A NaN in `a` fails the comparison and stays; one in `b` has to be looked for. Doing that first
 * leaves a choice that compilers make without a branch. */
static const char *extreme(printer *self, occ_op op, const char *a, const char *b,
                           bool b_may_be_nan) {
    const char *beats = format(self->ctx, "%s %c %s", a, op == OCC_MIN ? '>' : '<', b);
    return b_may_be_nan ? format(self->ctx, "isnan(%s) ? %s : %s ? %s : %s", b, b, beats, b, a)
                        : format(self->ctx, "%s ? %s : %s", beats, b, a);
}

static code extreme_code(printer *self, occ_expr *x) {
    const char *a = simple_text(self, x->operands[0]), *b = simple_text(self, x->operands[1]);
    bool may_be_nan = occ_is_float(x->type) && x->operands[1]->kind != EXPR_CONSTANT;
    return (code){extreme(self, x->op, a, b, may_be_nan), BINDS_CONDITIONAL};
}

static code float_code(printer *self, occ_expr *x) {
    switch (x->op) {
    case OCC_MOD: return function_call(self, x, "occ_floored_mod", float_suffix(x));
    case OCC_REM: return function_call(self, x, "fmod", float_suffix(x));
    case OCC_POW: return function_call(self, x, "pow", float_suffix(x));
    case OCC_MIN:
    case OCC_MAX: return extreme_code(self, x);
    default: return plain_operator(self, x);
    }
}

static code size_code(printer *self, occ_expr *x) {
    bool is_plain =
        x->op <= OCC_MOD && x->operands[1]->low > 0 && proves_not_negative(x->operands[0]);
    return is_plain ? plain_operator(self, x)
                    : function_call(self, x, "occ_size_", facts_of_op(x->op)->name);
}

/* Whether `x`, once printed, has its own C type, and not one that merely holds its value. */
static bool keeps_its_type(printer *self, const occ_expr *x) {
    return variable_for(self, x, false) || x->kind == EXPR_ELEMENT ||
           (x->kind == EXPR_CAST && !occ_is_float(x->operands[0]->type)) ||
           (x->kind == EXPR_BINARY && (x->op <= OCC_MUL || x->op >= OCC_AND));
}

static code wrapping_code(printer *self, occ_expr *x) {
    bool is_exact = x->is_exact && x->op <= OCC_MUL;
    const char *through = is_exact ? facts_of(x->type)->computed : wrapping_type(x->type);
    if (is_exact && occ_type_bits(x->type) >= 32 && keeps_its_type(self, x->operands[0]))
        return plain_operator(self, x);
    const char *a = side(self, x, 0, BINDS_UNARY), *b = side(self, x, 1, BINDS_UNARY);
    bool is_count = x->operands[1]->kind == EXPR_CONSTANT && x->operands[1]->low >= 0 &&
                    (occ_type_bits(x->type) >= 32 || x->operands[1]->low <= INT16_MAX);
    return wrapped_code(self, x->type,
                        make_code(self, BINDS_BITWISE, "(%s)%s %s %s", through, a,
                                  facts_of_op(x->op)->symbol,
                                  is_count ? b : format(self->ctx, "(%s)%s", through, b)));
}

static const char *integer_helper(const occ_expr *x) {
    bool is_signed = occ_is_signed(x->type);
    switch (x->op) {
    case OCC_DIV: return is_signed ? "occ_quotient" : "occ_unsigned_quotient";
    case OCC_MOD: return is_signed ? "occ_modulo" : "occ_unsigned_remainder";
    case OCC_REM: return is_signed ? "occ_remainder" : "occ_unsigned_remainder";
    case OCC_POW: return is_signed ? "occ_power" : "occ_unsigned_power";
    case OCC_SHIFT_LEFT: return "occ_shift_left";
    default: return is_signed ? "occ_shift_right" : "occ_unsigned_shift_right";
    }
}

static code integer_code(printer *self, occ_expr *x) {
    const occ_expr *a = x->operands[0], *b = x->operands[1];
    bool is_shift = x->op == OCC_SHIFT_LEFT || x->op == OCC_SHIFT_RIGHT;
    if (x->op <= OCC_MUL)
        return wrapping_code(self, x);
    if (x->op == OCC_MIN || x->op == OCC_MAX)
        return extreme_code(self, x);
    if (x->op >= OCC_AND && x->op <= OCC_XOR)
        return wrapped_code(
            self, x->type,
            infix(self, x, facts_of_op(x->op)->symbol, BINDS_BITWISE, BINDS_UNARY, BINDS_UNARY));
    if (b->low > 0 && (x->op == OCC_DIV || x->op == OCC_REM || (x->op == OCC_MOD && a->low >= 0)))
        return plain_operator(self, x);
    if (is_shift && b->low >= 0 && b->high < occ_type_bits(x->type) && !occ_is_signed(x->type))
        return wrapping_code(self, x);
    const char *own = own_function(self, x);
    return wrapped_code(self, x->type, function_call(self, x, own ? own : integer_helper(x), ""));
}

code binary_code(printer *self, occ_expr *x) {
    if (is_comparison(x->op))
        return comparison_code(self, x, facts_of_op(x->op)->symbol);
    if (x->type == OCC_BOOL && x->op == OCC_XOR)
        return infix(self, x, "!=", BINDS_COMPARISON, BINDS_TIGHTEST, BINDS_TIGHTEST);
    if (x->type == OCC_BOOL) {
        bool is_and = x->op == OCC_AND;
        precedence left = is_op(x->operands[0], x->op) ? BINDS_OR : BINDS_COMPARISON;
        precedence right = is_op(x->operands[1], x->op) ? BINDS_OR : BINDS_COMPARISON;
        return infix(self, x, is_and ? "&&" : "||", is_and ? BINDS_AND : BINDS_OR, left, right);
    }
    if (x->type == OCC_SIZE)
        return size_code(self, x);
    return occ_is_float(x->type) ? float_code(self, x) : integer_code(self, x);
}

const char *accumulation(printer *self, const occ_expr *reduction, const char *total,
                         const char *next) {
    occ_op op = reduction->op;
    occ_type type = reduction->type;
    if (op == OCC_MIN || op == OCC_MAX)
        return format(self->ctx, "%s = %s", total,
                      extreme(self, op, total, next, occ_is_float(type)));
    const char *symbol = facts_of_op(op)->symbol, *through = wrapping_type(type);
    if (occ_is_float(type) || type == OCC_SIZE || op >= OCC_AND)
        return format(self->ctx, "%s %s= %s", total, symbol, next);
    code both =
        make_code(self, BINDS_SUM, "(%s)%s %s (%s)%s", through, total, symbol, through, next);
    return format(self->ctx, "%s = %s", total, wrapped_code(self, type, both).text);
}

static const char *monomial_text(printer *self, occ_expr *monomial) {
    const char *product = NULL;
    /* Newest first, so that a loop's variable comes before the sizes that scale it. */
    for (int i = atom_count(monomial); i-- > 0;) {
        const char *atom = operand(self->ctx, scalar_code(self, atom_at(monomial, i)),
                                   product ? BINDS_UNARY : BINDS_PRODUCT);
        product = product ? format(self->ctx, "%s * %s", product, atom) : atom;
    }
    return product;
}

/* Outer loops' terms first, and subtractions last. */
static bool comes_before(term a, term b) {
    if ((a.factor < 0) != (b.factor < 0))
        return b.factor < 0;
    if (atom_count(a.monomial) != atom_count(b.monomial))
        return atom_count(a.monomial) > atom_count(b.monomial);
    return llabs(a.factor) > llabs(b.factor);
}

static const char *with_term(printer *self, const char *sum, term next) {
    sum = format(self->ctx, "%s%s%s", sum,
                 next.factor < 0 ? " - "
                 : *sum          ? " + "
                                 : "",
                 monomial_text(self, next.monomial));
    return llabs(next.factor) == 1 ? sum : format(self->ctx, "%s * %lld", sum, llabs(next.factor));
}

/* A sum must use its own row's start rather than another's, or that variable would be unused. */
static bool is_reusable(const printer *self, const occ_expr *sum, const occ_expr *part) {
    const occ_expr *own = map_get_pointer(&self->row_starts, sum);
    return variable_for(self, part, false) && part->kind != EXPR_INDEX && is_trivial(part) &&
           (!own || own == part || !variable_for(self, own, false));
}

code polynomial_code(printer *self, occ_expr *x) {
    int count = term_count(x);
    term *terms = NEW_ARRAY(self->ctx, term, (size_t)count);
    for (int i = 0, j; i < count; i++) {
        term next = term_at(x, i);
        occ_expr *others = count > 1 && count <= MOST_REUSED_TERMS
                               ? size_add_scaled(x, next.monomial, -next.factor)
                               : x;
        if (is_reusable(self, x, others))
            return (code){with_term(self, variable_for(self, others, false), next), BINDS_SUM};
        for (j = i; j > 0 && comes_before(next, terms[j - 1]); j--)
            terms[j] = terms[j - 1];
        terms[j] = next;
    }
    long long constant = constant_term(x);
    bool leads = terms[0].factor < 0; /* as in "3 - i" */
    const char *sum = leads ? format(self->ctx, "%lld", constant) : "";
    for (int i = 0; i < count; i++)
        sum = with_term(self, sum, terms[i]);
    if (constant && !leads)
        sum = format(self->ctx, "%s %c %lld", sum, constant < 0 ? '-' : '+', llabs(constant));
    return (code){sum, count > 1 || constant || leads ? BINDS_SUM : BINDS_PRODUCT};
}
