/* One expression language for dimensions, indices and elements.
 *
 * Expressions are immutable, interned and simplified as they are built, so equal pointers mean
 * equal values. Both operands of a binary function have one type. The narrow floats (float16 and
 * below) are computed as float, and rounded only by a cast or where they become a tensor's element.
 * Integers wrap. Nothing is undefined: division by zero gives 0, as does a left shift too far.
 */
#ifndef ONNXCC_EXPR_H
#define ONNXCC_EXPR_H

#include <onnxcc/types.h>

/* One expression of type OCC_SIZE for each axis. */
typedef struct {
    int rank;
    occ_expr *at[OCC_MAX_RANK];
} occ_shape;
typedef occ_shape occ_index;

/* Builds a shape or an index: OCC_AXES(rows, columns). */
#define OCC_NO_AXES OCC_LITERAL(occ_shape, 0, {NULL})
#define OCC_AXES(...) occ_axes(OCC_LIST(occ_expr *, __VA_ARGS__))
OCC_API occ_shape occ_axes(int rank, occ_expr *const at[]);
/* Adds a last axis; refuses the node past OCC_MAX_RANK. */
OCC_API void occ_append(occ_shape *shape, occ_expr *axis);
/* The axes from `first` up to, but not including, `end`. */
OCC_API occ_shape occ_part(occ_shape shape, int first, int end);
OCC_API occ_shape occ_join(occ_shape front, occ_shape back);
/* A copy with one axis replaced. */
OCC_API occ_shape occ_with(occ_shape shape, int axis, occ_expr *replacement);

/* Constants ------------------------------------------------------------------------------------ */

OCC_API occ_expr *occ_size(occ_node *node, int64_t number);
/* For any type. Strings and complex numbers take only 0, which for a string is "". */
OCC_API occ_expr *occ_integer(occ_node *node, occ_type type, int64_t number);
OCC_API occ_expr *occ_real(occ_node *node, occ_type type, double number);
OCC_API occ_expr *occ_string(occ_node *node, const char *string);
/* A constant with the type of `x`. */
OCC_API occ_expr *occ_like(occ_expr *x, double number);
/* The least and greatest values of a type: the infinities, where it has them. */
OCC_API occ_expr *occ_lowest(occ_node *node, occ_type type);
OCC_API occ_expr *occ_highest(occ_node *node, occ_type type);

/* Arithmetic ----------------------------------------------------------------------------------- */

typedef enum {
    /* Unary, for floats and integers. OCC_NOT is logical for bool and bitwise for integers. */
    OCC_NEG = 0,
    OCC_ABS = 1,
    OCC_NOT = 2,
    /* Unary, for floats. The first three leave integers as they are; OCC_ROUND is half to even. */
    OCC_FLOOR = 3,
    OCC_CEIL = 4,
    OCC_ROUND = 5,
    OCC_SQRT = 6,
    OCC_EXP = 7,
    OCC_EXPM1 = 8,
    OCC_LOG = 9,
    OCC_LOG1P = 10,
    OCC_ERF = 11,
    OCC_SIN = 12,
    OCC_COS = 13,
    OCC_TAN = 14,
    OCC_ASIN = 15,
    OCC_ACOS = 16,
    OCC_ATAN = 17,
    OCC_SINH = 18,
    OCC_COSH = 19,
    OCC_TANH = 20,
    OCC_ASINH = 21,
    OCC_ACOSH = 22,
    OCC_ATANH = 23,
    /* Binary. */
    OCC_ADD = 24,
    OCC_SUB = 25,
    OCC_MUL = 26,
    OCC_DIV = 27, /* integers round towards zero, but OCC_SIZE rounds down */
    OCC_MOD = 28, /* with the divisor's sign */
    OCC_REM = 29, /* with the dividend's sign */
    OCC_POW = 30,
    OCC_MIN = 31, /* a NaN wins */
    OCC_MAX = 32,
    OCC_AND = 33, /* logical for bool, bitwise for integers */
    OCC_OR = 34,
    OCC_XOR = 35,
    OCC_SHIFT_LEFT = 36,
    OCC_SHIFT_RIGHT = 37, /* arithmetic for signed types */
    /* Binary, giving bool. Strings compare by their bytes. */
    OCC_EQUAL = 38,
    OCC_LESS = 39,
    OCC_LESS_EQUAL = 40
} occ_op;

OCC_API occ_expr *occ_unary(occ_op op, occ_expr *x);
OCC_API occ_expr *occ_binary(occ_op op, occ_expr *a, occ_expr *b);
/* Lazy: the side that is not chosen may load out of range. */
OCC_API occ_expr *occ_select(occ_expr *condition, occ_expr *yes, occ_expr *no);
/* Between numeric types. Float to integer truncates, and gives 0 for NaN; out of range it
 * saturates at 32 bits and above, and wraps below. To OCC_SIZE, data saturates at 2^31 - 1 either
 * way. To a narrow float it rounds to nearest even and does not saturate, unless the type has
 * neither NaN nor infinity. */
OCC_API occ_expr *occ_cast(occ_expr *x, occ_type type);
/* Between types of one width; those narrower than a byte pair with the low bits of a uint8. */
OCC_API occ_expr *occ_bitcast(occ_expr *x, occ_type type);
/* Combines `element` over the variables in `over`, which come from occ_index_over. `op` is
 * OCC_ADD, OCC_MUL, OCC_MIN, OCC_MAX, OCC_AND or OCC_OR; over nothing it gives its identity. */
OCC_API occ_expr *occ_reduce(occ_op op, occ_index over, occ_expr *element);
/* `index` as an OCC_SIZE. Unless 0 <= index < extent, the run ends with OCC_BAD_INDEX. */
OCC_API occ_expr *occ_checked(occ_expr *index, occ_expr *extent);

/* clang-format off */
static inline occ_expr *occ_neg(occ_expr *x) { return occ_unary(OCC_NEG, x); }
static inline occ_expr *occ_abs(occ_expr *x) { return occ_unary(OCC_ABS, x); }
static inline occ_expr *occ_not(occ_expr *x) { return occ_unary(OCC_NOT, x); }
static inline occ_expr *occ_exp(occ_expr *x) { return occ_unary(OCC_EXP, x); }
static inline occ_expr *occ_log(occ_expr *x) { return occ_unary(OCC_LOG, x); }
static inline occ_expr *occ_sqrt(occ_expr *x) { return occ_unary(OCC_SQRT, x); }
static inline occ_expr *occ_add(occ_expr *a, occ_expr *b) { return occ_binary(OCC_ADD, a, b); }
static inline occ_expr *occ_sub(occ_expr *a, occ_expr *b) { return occ_binary(OCC_SUB, a, b); }
static inline occ_expr *occ_mul(occ_expr *a, occ_expr *b) { return occ_binary(OCC_MUL, a, b); }
static inline occ_expr *occ_div(occ_expr *a, occ_expr *b) { return occ_binary(OCC_DIV, a, b); }
static inline occ_expr *occ_mod(occ_expr *a, occ_expr *b) { return occ_binary(OCC_MOD, a, b); }
static inline occ_expr *occ_min(occ_expr *a, occ_expr *b) { return occ_binary(OCC_MIN, a, b); }
static inline occ_expr *occ_max(occ_expr *a, occ_expr *b) { return occ_binary(OCC_MAX, a, b); }
static inline occ_expr *occ_and(occ_expr *a, occ_expr *b) { return occ_binary(OCC_AND, a, b); }
static inline occ_expr *occ_or(occ_expr *a, occ_expr *b) { return occ_binary(OCC_OR, a, b); }
static inline occ_expr *occ_equal(occ_expr *a, occ_expr *b) { return occ_binary(OCC_EQUAL, a, b); }
static inline occ_expr *occ_less(occ_expr *a, occ_expr *b) { return occ_binary(OCC_LESS, a, b); }
static inline occ_expr *occ_less_equal(occ_expr *a, occ_expr *b) { return occ_binary(OCC_LESS_EQUAL, a, b); }
static inline occ_expr *occ_is_nan(occ_expr *x) { return occ_not(occ_equal(x, x)); }
static inline occ_expr *occ_clamp(occ_expr *x, occ_expr *low, occ_expr *high) { return occ_min(occ_max(x, low), high); }
static inline occ_expr *occ_sum(occ_index over, occ_expr *x) { return occ_reduce(OCC_ADD, over, x); }
/* clang-format on */

/* With a whole number on the right, in the type of `x`. */
OCC_API occ_expr *occ_plus(occ_expr *x, int64_t number);
OCC_API occ_expr *occ_times(occ_expr *x, int64_t number);
OCC_API occ_expr *occ_equals(occ_expr *x, int64_t number);
/* For sizes; rounds up. */
OCC_API occ_expr *occ_ceil_div(occ_expr *a, occ_expr *b);
/* 0 <= index < extent */
OCC_API occ_expr *occ_within(occ_expr *index, occ_expr *extent);
/* As an OCC_SIZE, counted from the end if negative. */
OCC_API occ_expr *occ_from_end(occ_expr *index, occ_expr *extent);
/* The item that the size `which` picks, the last one if it is out of range. */
OCC_API occ_expr *occ_pick(occ_expr *which, int count, occ_expr *const items[]);

/* Indices -------------------------------------------------------------------------------------- */

/* New variables that each run from 0 up to a size in `shape`. In a reduction or an assignment, a
 * size may depend on the variables of enclosing loops. */
OCC_API occ_index occ_index_over(occ_node *node, occ_shape shape);
OCC_API occ_expr *occ_product(occ_node *node, occ_shape shape);
/* The row-major position of `index` within `shape`, and the reverse. */
OCC_API occ_expr *occ_ravel(occ_node *node, occ_index index, occ_shape shape);
OCC_API occ_index occ_unravel(occ_expr *position, occ_shape shape);

/* What is known at compile time ---------------------------------------------------------------- */

OCC_API occ_type occ_expr_type(const occ_expr *x);
/* False unless `x` is a constant; `number` may be NULL. */
OCC_API bool occ_known_int(const occ_expr *x, int64_t *number);
OCC_API bool occ_known_real(const occ_expr *x, double *number);
/* True only if `x` is that constant. A condition that always holds is 1; one that never does, 0. */
OCC_API bool occ_is(const occ_expr *x, int64_t number);
/* Whether `x` reads a tensor at run time, rather than following from constants and dimensions. */
OCC_API bool occ_reads_data(const occ_expr *x);
/* A likely value of a size, for choosing between implementations. Never rely on it. */
OCC_API int64_t occ_estimate(occ_expr *size);
/* For messages: "3", "batch * 2". */
OCC_API const char *occ_show(occ_expr *x);

#endif
