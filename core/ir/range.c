/* The constant bounds and the likely value of an expression, from those of its operands. */
#include <math.h>

#include "ir/program.h"
#include "ir/runtime/integers.h"

/* Sizes describe memory, so a product of them stays far below the limit of 64 bits. */
#define LARGEST_PRODUCT (INT64_C(1) << 48)
enum { LIKELY_UNKNOWN = 64 };

typedef struct {
    int64_t low, high;
} range;

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* These two saturate, and keep a saturated operand saturated. */
static int64_t sum_of(int64_t a, int64_t b) {
    int64_t sum;
    if (a == INT64_MAX || a == INT64_MIN)
        return a;
    if (b == INT64_MAX || b == INT64_MIN || __builtin_add_overflow(a, b, &sum))
        return b > 0 ? INT64_MAX : INT64_MIN;
    return sum;
}

static int64_t product_of(int64_t a, int64_t b) {
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product) || product == -INT64_MAX)
        return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
    return product;
}

static range range_of(const occ_expr *x) {
    return (range){x->low, x->high};
}

static range add_ranges(range a, range b) {
    return (range){sum_of(a.low, b.low), sum_of(a.high, b.high)};
}

static range multiply_ranges(range a, range b) {
    int64_t corners[] = {product_of(a.low, b.low), product_of(a.low, b.high),
                         product_of(a.high, b.low), product_of(a.high, b.high)};
    return (range){lesser(lesser(corners[0], corners[1]), lesser(corners[2], corners[3])),
                   greater(greater(corners[0], corners[1]), greater(corners[2], corners[3]))};
}

static range clamp_range(range a, int64_t most) {
    return (range){lesser(most, greater(a.low, -most)), greater(-most, lesser(a.high, most))};
}

static range quotient_range(const occ_expr *x, range a, range b) {
    if (b.low > 0 && (x->type == OCC_SIZE || a.low >= 0)) {
        scalar low = {a.low}, high = {a.high};
        scalar under_low = {a.low < 0 ? b.low : b.high}, under_high = {a.high < 0 ? b.high : b.low};
        return (range){
            a.low == INT64_MIN ? a.low : scalar_binary(OCC_DIV, OCC_SIZE, low, under_low).integer,
            scalar_binary(OCC_DIV, OCC_SIZE, high, under_high).integer};
    }
    if (b.low > 0 && a.low > INT64_MIN) /* towards zero */
        return (range){a.low / b.low, greater(a.high, 0) / b.low};
    int64_t most = greater(a.high, product_of(a.low, -1));
    return (range){a.low >= 0 && b.low >= 0 ? 0 : -most, most};
}

static range binary_range(const occ_expr *x, range whole) {
    range a = range_of(x->operands[0]), b = range_of(x->operands[1]);
    switch (x->op) {
    case OCC_ADD: return add_ranges(a, b);
    case OCC_SUB: return add_ranges(a, multiply_ranges(b, (range){-1, -1}));
    case OCC_MUL: return multiply_ranges(a, b);
    case OCC_DIV: return quotient_range(x, a, b);
    case OCC_MOD: return b.low >= 0 ? (range){0, greater(b.high - 1, 0)} : whole;
    case OCC_AND: return b.low >= 0 ? (range){0, b.high} : whole;
    case OCC_SHIFT_RIGHT:
        return b.low >= 0 && b.high < occ_type_bits(x->type)
                   ? (range){occ_shift_right(lesser(a.low, 0), (uint64_t)b.low),
                             occ_shift_right(greater(a.high, 0), (uint64_t)b.low)}
                   : whole;
    case OCC_MIN: return (range){lesser(a.low, b.low), lesser(a.high, b.high)};
    case OCC_MAX: return (range){greater(a.low, b.low), greater(a.high, b.high)};
    default: return whole;
    }
}

static range cast_range(const occ_expr *x, range whole) {
    const occ_expr *from = x->operands[0];
    range result = range_of(from);
    if (from->type == OCC_UINT64 || occ_is_float(from->type))
        result =
            (range){from->low == 0 && occ_type_bits(x->type) >= 32 ? 0 : whole.low, whole.high};
    return x->type == OCC_SIZE ? clamp_range(result, LARGEST_DIM) : result;
}

static range integer_range(const occ_expr *x, range whole) {
    occ_expr *const *in = x->operands;
    range result = {x->constant.integer, x->constant.integer};
    switch (x->kind) {
    case EXPR_CONSTANT: return result;
    case EXPR_SYMBOL: return (range){x->symbol->low, x->symbol->high};
    /* Never a single value, or the variable would be folded away with its extent. */
    case EXPR_INDEX: return (range){0, greater(in[0]->high, 2) - 1};
    case EXPR_CHECK: return (range){0, greater(in[1]->high, 2) - 1};
    case EXPR_SUM:
        for (int i = 0; i < x->count; i++)
            result = add_ranges(
                result, multiply_ranges(range_of(in[i]), (range){x->factors[i], x->factors[i]}));
        return result;
    case EXPR_PRODUCT:
        result = (range){1, 1};
        for (int i = 0; i < x->count; i++)
            result = multiply_ranges(result, range_of(in[i]));
        return clamp_range(result, LARGEST_PRODUCT);
    case EXPR_BINARY: return x->type == OCC_BOOL ? whole : binary_range(x, whole);
    case EXPR_SELECT:
        return (range){lesser(in[1]->low, in[2]->low), greater(in[1]->high, in[2]->high)};
    case EXPR_CAST: return x->type == OCC_BOOL ? whole : cast_range(x, whole);
    default: return whole;
    }
}

static bool is_never_negative(const occ_expr *x) {
    if (x->kind == EXPR_CONSTANT)
        return !signbit(x->constant.real);
    bool keeps_sign = x->kind == EXPR_CAST || is_op(x, OCC_ADD) || is_op(x, OCC_MUL) ||
                      is_op(x, OCC_DIV) || is_op(x, OCC_FLOOR) || is_op(x, OCC_CEIL) ||
                      is_op(x, OCC_ROUND) || is_op(x, OCC_SQRT);
    for (int i = 0; keeps_sign && i < x->count; i++)
        keeps_sign = x->operands[i]->low >= 0;
    return keeps_sign;
}

static bool needs_no_rounding(const occ_expr *x) {
    occ_expr *const *in = x->operands;
    switch (x->kind) {
    case EXPR_CONSTANT:
        return scalar_cast(x->constant, OCC_FLOAT, x->type).integer == x->constant.integer;
    case EXPR_SELECT: return in[1]->is_exact && in[2]->is_exact;
    case EXPR_UNARY: return (x->op == OCC_NEG || x->op == OCC_ABS) && in[0]->is_exact;
    case EXPR_BINARY:
        return (x->op == OCC_MIN || x->op == OCC_MAX) && in[0]->is_exact && in[1]->is_exact;
    case EXPR_REDUCE:
    case EXPR_APPLY: return false;
    default: return true;
    }
}

static double estimate_of(const occ_expr *x) {
    occ_expr *const *in = x->operands;
    double result = (double)x->constant.integer;
    switch (x->kind) {
    case EXPR_CONSTANT: return occ_is_float(x->type) ? x->constant.real : result;
    case EXPR_SYMBOL: return (double)x->symbol->likely;
    case EXPR_INDEX: return in[0]->estimate - 1;
    case EXPR_SUM:
        for (int i = 0; i < x->count; i++)
            result += (double)x->factors[i] * in[i]->estimate;
        return result;
    case EXPR_PRODUCT:
        result = 1;
        for (int i = 0; i < x->count; i++)
            result *= in[i]->estimate;
        return result;
    case EXPR_BINARY:
        if (x->op > OCC_MAX || !(occ_is_float(x->type) || occ_is_integer(x->type)))
            return 1;
        result = scalar_binary(x->op, OCC_DOUBLE, (scalar){.real = in[0]->estimate},
                               (scalar){.real = in[1]->estimate})
                     .real;
        return occ_is_float(x->type) ? result : floor(result);
    case EXPR_SELECT: return fmax(in[1]->estimate, in[2]->estimate);
    case EXPR_UNARY:
    case EXPR_CAST: return in[0]->estimate;
    default: return LIKELY_UNKNOWN;
    }
}

void find_range(occ_expr *x) {
    range result = {INT64_MIN, INT64_MAX};
    x->estimate = estimate_of(x);
    if (occ_is_float(x->type)) {
        result.low = is_never_negative(x) ? 0 : INT64_MIN;
        x->is_exact = !is_narrow_float(x->type) || needs_no_rounding(x);
    } else if (x->type == OCC_BOOL || (occ_is_integer(x->type) && x->type != OCC_UINT64)) {
        range whole = {least_of(x->type), greatest_of(x->type)};
        result = integer_range(x, whole);
        bool saturated = result.low == INT64_MIN || result.high == INT64_MAX;
        bool fits = result.low >= whole.low && result.high <= whole.high;
        x->is_exact = x->type == OCC_SIZE || (fits && !saturated);
        bool may_wrap = x->kind == EXPR_BINARY && x->op <= OCC_DIV;
        if (!x->is_exact && (!fits || may_wrap))
            result = whole;
        x->estimate = fmin(fmax(x->estimate, (double)result.low), (double)result.high);
    }
    x->low = result.low;
    x->high = result.high;
}
