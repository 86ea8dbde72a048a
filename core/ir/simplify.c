/* The constructors of expressions, each of which simplifies what it is given. */
#include <math.h>

#include "ir/program.h"

static bool is_constant(const occ_expr *x) {
    return x->kind == EXPR_CONSTANT;
}

static bool is_numeric(occ_type type) {
    return facts_of(type)->kind != KIND_OTHER;
}

/* A constant in place of an integer that has only one possible value. */
static occ_expr *narrowed(occ_expr *x) {
    if (x->low == x->high && !is_constant(x) && !(x->flags & HAS_CHECK))
        return constant_expr(x->program, x->type, (scalar){.integer = x->low});
    return x;
}

static void require_type(occ_expr *x, bool suits, const char *operation) {
    if (!suits)
        refuse_current(x->program, "%s is not defined for %s", operation, occ_type_name(x->type));
}

static void require_same_type(occ_expr *a, occ_expr *b, const char *operation) {
    if (a->type != b->type)
        refuse_current(a->program, "%s needs operands of one type, but has %s and %s", operation,
                       occ_type_name(a->type), occ_type_name(b->type));
}

/* Shape arithmetic is written in int64, but is simplified as sizes. This gives the size that an
 * integer stands for, or NULL. */
static occ_expr *as_size(occ_expr *x) {
    if (x->type != OCC_INT64 && x->type != OCC_INT32)
        return NULL;
    if (is_constant(x))
        return x->low >= -LARGEST_DIM && x->low <= LARGEST_DIM ? size_expr(x->program, x->low)
                                                               : NULL;
    bool is_widened = x->kind == EXPR_CAST && x->operands[0]->type == OCC_SIZE &&
                      (x->is_exact || x->type == OCC_INT64);
    return is_widened ? x->operands[0] : NULL;
}

static occ_expr *binary_as_sizes(occ_op op, occ_expr *a, occ_expr *b) {
    occ_expr *left = as_size(a), *right = as_size(b);
    if (!left || !right || (op > OCC_MAX && !is_comparison(op)) || op == OCC_POW)
        return NULL;
    double scale = op == OCC_MUL ? left->estimate * right->estimate
                                 : fabs(left->estimate) + fabs(right->estimate);
    if (op <= OCC_MUL && fabs(scale) > (double)LARGEST_DIM)
        return NULL;
    /* Sizes round down where integers truncate. */
    if ((op == OCC_DIV || op == OCC_REM) && !(proves_not_negative(left) && right->low >= 0))
        return NULL;
    occ_expr *result = occ_binary(op == OCC_REM ? OCC_MOD : op, left, right);
    return is_comparison(op) ? result : occ_cast(result, a->type);
}

static bool is_whole_number(const occ_expr *x) {
    return x->kind == EXPR_CAST && (!occ_is_float(x->operands[0]->type) ||
                                    (x->type == OCC_DOUBLE && is_whole_number(x->operands[0])));
}

occ_expr *occ_unary(occ_op op, occ_expr *x) {
    bool suits = op == OCC_NOT
                     ? x->type == OCC_BOOL || occ_is_integer(x->type)
                     : occ_is_float(x->type) || (op <= OCC_ROUND && occ_is_integer(x->type));
    require_type(x, suits && op < OCC_ADD, facts_of_op(op)->name);
    if (is_constant(x))
        return constant_expr(x->program, x->type, scalar_unary(op, x->type, x->constant));
    if ((op == OCC_NEG || op == OCC_NOT) && is_op(x, op))
        return x->operands[0];
    if (op == OCC_NOT && (is_op(x, OCC_LESS) || is_op(x, OCC_LESS_EQUAL)) &&
        !occ_is_float(x->operands[0]->type))
        return occ_binary(x->op == OCC_LESS ? OCC_LESS_EQUAL : OCC_LESS, x->operands[1],
                          x->operands[0]);
    if (op >= OCC_FLOOR && op <= OCC_ROUND && is_whole_number(x))
        return x;
    if (!occ_is_integer(x->type) || op == OCC_NOT)
        return intern_node(EXPR_UNARY, op, x->type, 1, &x);
    if (op == OCC_NEG)
        return occ_sub(occ_like(x, 0), x);
    return op == OCC_ABS && occ_is_signed(x->type) ? occ_max(x, occ_neg(x)) : x;
}

static bool are_opposites(occ_expr *a, occ_expr *b) {
    if (is_op(a, OCC_LESS) || is_op(a, OCC_LESS_EQUAL))
        return occ_not(a) == b;
    return (is_op(a, OCC_NOT) && a->operands[0] == b) || (is_op(b, OCC_NOT) && b->operands[0] == a);
}

static occ_expr *simplify_logic(occ_op op, occ_expr *a, occ_expr *b) {
    if (op == OCC_MIN || op == OCC_MAX)
        return occ_binary(op == OCC_MIN ? OCC_AND : OCC_OR, a, b);
    if (a == b && (op == OCC_XOR || is_comparison(op)))
        return bool_expr(a->program, op == OCC_EQUAL || op == OCC_LESS_EQUAL);
    if (is_constant(b) && (op == OCC_XOR || op == OCC_EQUAL))
        return occ_is(b, op == OCC_EQUAL) ? a : occ_not(a);
    if (op != OCC_AND && op != OCC_OR)
        return NULL;
    if (is_constant(b))
        return occ_is(b, op == OCC_AND) ? a : b;
    if (are_opposites(a, b))
        return bool_expr(a->program, op == OCC_OR);
    return a == b ? a : NULL;
}

static occ_expr *simplify_float(occ_op op, occ_expr *a, occ_expr *b) {
    if (!is_constant(b))
        return NULL;
    double number = b->constant.real;
    int exponent;
    if (number == 1 && (op == OCC_MUL || op == OCC_DIV || op == OCC_POW))
        return a;
    if (op == OCC_SUB && number == 0 && !signbit(number))
        return a;
    if (op == OCC_DIV && fabs(frexp(number, &exponent)) == 0.5 && exponent > -100 && exponent < 100)
        return occ_mul(a, occ_like(a, 1 / number));
    if (op == OCC_POW && (number == 2 || number == 3))
        return occ_mul(number == 2 ? a : occ_mul(a, a), a);
    if (op == OCC_MIN || op == OCC_MAX)
        return isnan(number) ? b : number == (op == OCC_MIN ? INFINITY : -INFINITY) ? a : NULL;
    return NULL;
}

/* A uint64 has no range, but C compilers warn of comparisons with the type's ends. */
static bool is_never_above(const occ_expr *a, const occ_expr *b) {
    if (a->type != OCC_UINT64)
        return a == b || a->high <= b->low;
    return a == b || (is_constant(a) && a->constant.integer == 0) ||
           (is_constant(b) && (uint64_t)b->constant.integer == UINT64_MAX);
}

static occ_expr *simplify_integer(occ_op op, occ_expr *a, occ_expr *b) {
    bool has_range = a->type != OCC_UINT64;
    bool below = has_range && a->high < b->low, above = has_range && b->high < a->low;
    bool at_most = is_never_above(a, b), at_least = is_never_above(b, a);
    switch (op) {
    case OCC_ADD:
    case OCC_SUB:
    case OCC_OR:
    case OCC_SHIFT_LEFT:
    case OCC_SHIFT_RIGHT: return occ_is(b, 0) ? a : NULL;
    case OCC_MUL:
    case OCC_DIV: return occ_is(b, 1) ? a : occ_is(b, 0) ? b : NULL;
    case OCC_MIN: return at_most ? a : at_least ? b : NULL;
    case OCC_MAX: return at_most ? b : at_least ? a : NULL;
    case OCC_EQUAL: return a == b || below || above ? bool_expr(a->program, a == b) : NULL;
    case OCC_LESS: return below || at_least ? bool_expr(a->program, below) : NULL;
    case OCC_LESS_EQUAL: return at_most || above ? bool_expr(a->program, at_most) : NULL;
    default: return NULL;
    }
}

static bool binary_suits(occ_op op, occ_type type) {
    if (is_comparison(op))
        return is_numeric(type) || type == OCC_STRING;
    if (type == OCC_BOOL)
        return op >= OCC_MIN && op <= OCC_XOR;
    return op >= OCC_ADD && (occ_is_integer(type) || (occ_is_float(type) && op <= OCC_MAX));
}

static bool commutes(occ_op op) {
    return op == OCC_ADD || op == OCC_MUL || op == OCC_EQUAL || (op >= OCC_MIN && op <= OCC_XOR);
}

occ_expr *occ_binary(occ_op op, occ_expr *a, occ_expr *b) {
    require_same_type(a, b, facts_of_op(op)->name);
    require_type(a, binary_suits(op, a->type), facts_of_op(op)->name);
    occ_type type = is_comparison(op) ? OCC_BOOL : a->type;
    bool may_overflow = a->type == OCC_SIZE && op <= OCC_MUL;
    if (is_constant(a) && is_constant(b) && !may_overflow)
        return constant_expr(a->program, type,
                             scalar_binary(op, a->type, a->constant, b->constant));
    if (a->type == OCC_SIZE)
        return narrowed(size_binary(op, a, b));
    if (is_constant(a) && commutes(op))
        return occ_binary(op, b, a);

    occ_expr *simpler = NULL;
    if (a->type == OCC_BOOL)
        simpler = simplify_logic(op, a, b);
    else if (occ_is_float(a->type))
        simpler = simplify_float(op, a, b);
    else if (occ_is_integer(a->type) && !(simpler = binary_as_sizes(op, a, b)))
        simpler = simplify_integer(op, a, b);
    return simpler ? simpler : intern_node(EXPR_BINARY, op, type, OCC_LIST(occ_expr *, a, b));
}

/* Whether `a` and `b` are the same wherever a condition of the form x == y holds. */
static bool agree_under(occ_expr *condition, occ_expr *a, occ_expr *b) {
    if (!is_op(condition, OCC_EQUAL) || condition->operands[0]->type != OCC_SIZE ||
        a->type != OCC_SIZE)
        return false;
    return occ_equal(a, b) == condition;
}

occ_expr *occ_select(occ_expr *condition, occ_expr *yes, occ_expr *no) {
    require_type(condition, condition->type == OCC_BOOL, "a condition");
    require_same_type(yes, no, "a choice");
    if (is_constant(condition))
        return occ_is(condition, 1) ? yes : no;
    if (is_op(condition, OCC_NOT))
        return occ_select(condition->operands[0], no, yes);
    if (yes == no || agree_under(condition, yes, no))
        return no;
    if (yes->type == OCC_BOOL && is_constant(yes) && is_constant(no))
        return occ_is(yes, 1) ? condition : occ_not(condition);
    occ_expr *yes_size = as_size(yes), *no_size = as_size(no);
    if (yes_size && no_size && !(condition->flags & HAS_LOAD))
        return occ_cast(occ_select(condition, yes_size, no_size), yes->type);
    return intern_node(EXPR_SELECT, 0, yes->type, OCC_LIST(occ_expr *, condition, yes, no));
}

/* Whether a cast kept its operand's value, so that a later cast can start from there. */
static bool loses_nothing(const occ_expr *cast) {
    const occ_expr *from = cast->operands[0];
    if (occ_is_float(from->type))
        return from->is_exact &&
               (cast->type == OCC_DOUBLE || (cast->type == OCC_FLOAT && from->type != OCC_DOUBLE));
    if (from->type == OCC_UINT64 || !occ_is_integer(cast->type) || cast->type == OCC_SIZE)
        return false;
    return cast->is_exact || cast->type == OCC_INT64;
}

occ_expr *occ_cast(occ_expr *x, occ_type type) {
    if (x->type == type && (x->is_exact || !is_narrow_float(type)))
        return x;
    if (!is_numeric(x->type) || !is_numeric(type))
        refuse_current(x->program, "%s cannot be cast to %s", occ_type_name(x->type),
                       occ_type_name(type));
    if (is_constant(x))
        return constant_expr(x->program, type, scalar_cast(x->constant, x->type, type));
    if (x->kind == EXPR_CAST && loses_nothing(x))
        return occ_cast(x->operands[0], type);
    if (type == OCC_BOOL)
        return occ_not(occ_equals(x, 0));
    return intern_node(EXPR_CAST, 0, type, 1, &x);
}

occ_expr *occ_bitcast(occ_expr *x, occ_type type) {
    if (!is_numeric(x->type) || !is_numeric(type) || element_bytes(x->type) != element_bytes(type))
        refuse_current(x->program, "the bits of %s cannot be read as %s", occ_type_name(x->type),
                       occ_type_name(type));
    if (x->type == type)
        return x;
    if (is_constant(x))
        return constant_expr(x->program, type, scalar_bitcast(x->constant, x->type, type));
    return intern_node(EXPR_BITCAST, 0, type, 1, &x);
}

occ_expr *occ_checked(occ_expr *index, occ_expr *extent) {
    index = occ_cast(index, OCC_SIZE);
    if (proves_within(index, extent))
        return index;
    return intern_node(EXPR_CHECK, 0, OCC_SIZE, OCC_LIST(occ_expr *, index, extent));
}

occ_expr *reduction_identity(occ_op op, occ_expr *element) {
    if (op == OCC_MIN || op == OCC_MAX)
        return (op == OCC_MIN ? highest_expr : lowest_expr)(element->program, element->type);
    return op == OCC_AND ? occ_not(occ_like(element, 0)) : occ_like(element, op == OCC_MUL);
}

occ_expr *reduce_over(occ_op op, occ_expr *index, occ_expr *element) {
    occ_expr *extent = extent_of(index);
    if (occ_is(extent, 1))
        return element;
    if (extent->high <= 0)
        return reduction_identity(op, element);
    if (is_constant(element) && element == reduction_identity(op, element))
        return element;
    if (element->type == OCC_BOOL && (op == OCC_MIN || op == OCC_MAX))
        op = op == OCC_MIN ? OCC_AND : OCC_OR;
    if (op == OCC_ADD && element->type == OCC_SIZE && is_constant(element) && extent->low >= 0)
        return occ_mul(element, extent);
    return intern_node(EXPR_REDUCE, op, element->type, OCC_LIST(occ_expr *, index, element));
}

int64_t terms_per_iteration(const occ_expr *sum) {
    enum { SHORT = 32, MOST_TERMS = 256 };
    const occ_expr *inner = sum->operands[1];
    if (!is_float_sum(inner) || inner->operands[0]->high >= SHORT)
        return 1;
    int64_t terms = (inner->operands[0]->high + 1) * terms_per_iteration(inner);
    return terms <= MOST_TERMS ? terms : 1;
}

occ_expr *occ_reduce(occ_op op, occ_index over, occ_expr *element) {
    bool associates = op == OCC_ADD || op == OCC_MUL || (op >= OCC_MIN && op <= OCC_OR);
    require_type(element, associates && binary_suits(op, element->type), "this reduction");
    for (int axis = over.rank - 1; axis >= 0; axis--)
        element = reduce_over(op, over.at[axis], element);
    return element;
}

occ_expr *occ_apply_to(const occ_kernel *kernel, occ_type type, int count,
                       occ_expr *const operands[]) {
    program *owner = operands[0]->program;
    check_argument_count(owner, kernel, count);
    bool folds = kernel->invoke != NULL;
    scalar *arguments = NEW_ARRAY(owner->ctx, scalar, (size_t)count);
    for (int i = 0; i < count; i++) {
        folds = folds && is_constant(operands[i]);
        arguments[i] = operands[i]->constant;
    }
    occ_expr draft = {
        .kind = EXPR_APPLY, .type = type, .kernel = kernel, .count = count, .operands = operands};
    return folds ? constant_expr(owner, type, apply_kernel(&draft, arguments))
                 : intern(owner, &draft);
}
