#include "ir/scalar.h"

#include <math.h>
#include <string.h>

#include "ir/runtime/floats.h"
#include "ir/runtime/integers.h"

/* Far beyond any real size, yet a few can be added without overflow. */
#define LARGEST_SIZE_CONSTANT (INT64_C(1) << 60)

#define LIBM(name, cost)                                                                           \
    { #name, NULL, cost, name, name##f }

static const op_facts ops[] = {
    [OCC_NEG] = {"neg", "-", 1, NULL, NULL},
    [OCC_ABS] = {"abs", NULL, 1, fabs, fabsf},
    [OCC_NOT] = {"not", "~", 1, NULL, NULL},
    [OCC_FLOOR] = LIBM(floor, 2),
    [OCC_CEIL] = LIBM(ceil, 2),
    [OCC_ROUND] = {"round", NULL, 2, rint, rintf},
    [OCC_SQRT] = LIBM(sqrt, 6),
    [OCC_EXP] = LIBM(exp, 12),
    [OCC_EXPM1] = LIBM(expm1, 12),
    [OCC_LOG] = LIBM(log, 12),
    [OCC_LOG1P] = LIBM(log1p, 12),
    [OCC_ERF] = LIBM(erf, 12),
    [OCC_SIN] = LIBM(sin, 12),
    [OCC_COS] = LIBM(cos, 12),
    [OCC_TAN] = LIBM(tan, 12),
    [OCC_ASIN] = LIBM(asin, 12),
    [OCC_ACOS] = LIBM(acos, 12),
    [OCC_ATAN] = LIBM(atan, 12),
    [OCC_SINH] = LIBM(sinh, 12),
    [OCC_COSH] = LIBM(cosh, 12),
    [OCC_TANH] = LIBM(tanh, 12),
    [OCC_ASINH] = LIBM(asinh, 12),
    [OCC_ACOSH] = LIBM(acosh, 12),
    [OCC_ATANH] = LIBM(atanh, 12),
    [OCC_ADD] = {"add", "+", 1, NULL, NULL},
    [OCC_SUB] = {"sub", "-", 1, NULL, NULL},
    [OCC_MUL] = {"mul", "*", 1, NULL, NULL},
    [OCC_DIV] = {"div", "/", 6, NULL, NULL},
    [OCC_MOD] = {"mod", "%", 6, NULL, NULL},
    [OCC_REM] = {"rem", "%", 6, NULL, NULL},
    [OCC_POW] = {"pow", NULL, 12, NULL, NULL},
    [OCC_MIN] = {"min", NULL, 1, NULL, NULL},
    [OCC_MAX] = {"max", NULL, 1, NULL, NULL},
    [OCC_AND] = {"and", "&", 1, NULL, NULL},
    [OCC_OR] = {"or", "|", 1, NULL, NULL},
    [OCC_XOR] = {"xor", "^", 1, NULL, NULL},
    [OCC_SHIFT_LEFT] = {"shift_left", "<<", 1, NULL, NULL},
    [OCC_SHIFT_RIGHT] = {"shift_right", ">>", 1, NULL, NULL},
    [OCC_EQUAL] = {"equal", "==", 1, NULL, NULL},
    [OCC_LESS] = {"less", "<", 1, NULL, NULL},
    [OCC_LESS_EQUAL] = {"less_equal", "<=", 1, NULL, NULL},
};

const op_facts *facts_of_op(occ_op op) {
    return &ops[op];
}

int64_t greatest_of(occ_type type) {
    int bits = occ_type_bits(type) - occ_is_signed(type);
    return type == OCC_BOOL ? 1 : bits >= 63 ? INT64_MAX : (INT64_C(1) << bits) - 1;
}

int64_t least_of(occ_type type) {
    return occ_is_signed(type) || type == OCC_UINT64 ? -greatest_of(type) - 1 : 0;
}

static scalar wrapped(occ_type type, uint64_t bits) {
    int width = type == OCC_BOOL ? 1 : occ_type_bits(type);
    if (width < 64) {
        uint64_t sign = occ_is_signed(type) ? UINT64_C(1) << (width - 1) : 0;
        bits = ((bits & ((UINT64_C(1) << width) - 1)) ^ sign) - sign;
    }
    return (scalar){.integer = (int64_t)bits};
}

static scalar rounded(occ_type type, double real) {
    return (scalar){.real = type == OCC_DOUBLE ? real : (float)real};
}

scalar scalar_unary(occ_op op, occ_type type, scalar x) {
    if (occ_is_float(type)) {
        if (op == OCC_NEG)
            return (scalar){.real = -x.real};
        return (scalar){.real = type == OCC_DOUBLE ? ops[op].on_double(x.real)
                                                   : ops[op].on_float((float)x.real)};
    }
    if (op == OCC_NEG || (op == OCC_ABS && occ_is_signed(type) && x.integer < 0))
        return wrapped(type, 0 - (uint64_t)x.integer);
    return op == OCC_NOT ? wrapped(type, ~(uint64_t)x.integer) : x;
}

static double real_binary(occ_op op, bool single, double a, double b) {
    switch (op) {
    case OCC_ADD: return a + b;
    case OCC_SUB: return a - b;
    case OCC_MUL: return a * b;
    case OCC_DIV: return a / b;
    case OCC_MOD: return occ_floored_mod(a, b);
    case OCC_REM: return fmod(a, b);
    case OCC_POW: return single ? powf((float)a, (float)b) : pow(a, b);
    case OCC_MIN: return b < a || isnan(b) ? b : a;
    default: return b > a || isnan(b) ? b : a;
    }
}

static uint64_t integer_binary(occ_op op, bool is_signed, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (op) {
    case OCC_ADD: return x + y;
    case OCC_SUB: return x - y;
    case OCC_MUL: return x * y;
    case OCC_DIV: return is_signed ? (uint64_t)occ_quotient(a, b) : occ_unsigned_quotient(x, y);
    case OCC_MOD: return is_signed ? (uint64_t)occ_modulo(a, b) : occ_unsigned_remainder(x, y);
    case OCC_REM: return is_signed ? (uint64_t)occ_remainder(a, b) : occ_unsigned_remainder(x, y);
    case OCC_POW: return is_signed ? (uint64_t)occ_power(a, b) : occ_unsigned_power(x, y);
    case OCC_MIN: return (is_signed ? a < b : x < y) ? x : y;
    case OCC_MAX: return (is_signed ? a > b : x > y) ? x : y;
    case OCC_AND: return x & y;
    case OCC_OR: return x | y;
    case OCC_XOR: return x ^ y;
    case OCC_SHIFT_LEFT: return occ_shift_left(x, y);
    default: return is_signed ? (uint64_t)occ_shift_right(a, y) : occ_unsigned_shift_right(x, y);
    }
}

static bool compare(occ_op op, occ_type type, scalar a, scalar b) {
    bool equal = a.integer == b.integer, less = a.integer < b.integer;
    if (occ_is_float(type)) {
        equal = a.real == b.real;
        less = a.real < b.real;
    } else if (type == OCC_STRING) {
        int order = strcmp(a.pointer ? a.pointer : "", b.pointer ? b.pointer : "");
        equal = order == 0;
        less = order < 0;
    } else if (type == OCC_UINT64) {
        less = (uint64_t)a.integer < (uint64_t)b.integer;
    }
    return op == OCC_EQUAL ? equal : op == OCC_LESS ? less : less || equal;
}

scalar scalar_binary(occ_op op, occ_type type, scalar a, scalar b) {
    if (is_comparison(op))
        return (scalar){.integer = compare(op, type, a, b)};
    if (occ_is_float(type))
        return rounded(type, real_binary(op, type != OCC_DOUBLE, a.real, b.real));
    if (type == OCC_SIZE && op == OCC_DIV) {
        bool is_rounded_up =
            occ_modulo(a.integer, b.integer) != occ_remainder(a.integer, b.integer);
        return (scalar){.integer = occ_quotient(a.integer, b.integer) - is_rounded_up};
    }
    return wrapped(type, integer_binary(op, occ_is_signed(type), a.integer, b.integer));
}

#define EACH_FLOAT_TYPE(CASE)                                                                      \
    CASE(OCC_FLOAT, float, uint32_t)                                                               \
    CASE(OCC_FLOAT16, float16, uint16_t)                                                           \
    CASE(OCC_BFLOAT16, bfloat16, uint16_t)                                                         \
    CASE(OCC_FLOAT8E4M3FN, float8e4m3fn, uint8_t)                                                  \
    CASE(OCC_FLOAT8E4M3FNUZ, float8e4m3fnuz, uint8_t)                                              \
    CASE(OCC_FLOAT8E5M2, float8e5m2, uint8_t)                                                      \
    CASE(OCC_FLOAT8E5M2FNUZ, float8e5m2fnuz, uint8_t)                                              \
    CASE(OCC_FLOAT8E8M0, float8e8m0, uint8_t)                                                      \
    CASE(OCC_FLOAT6E2M3, float6e2m3, uint8_t)                                                      \
    CASE(OCC_FLOAT6E3M2, float6e3m2, uint8_t)                                                      \
    CASE(OCC_FLOAT4E2M1, float4e2m1, uint8_t)

uint64_t scalar_bits(occ_type type, scalar x) {
#define ENCODE(constant, name, storage)                                                            \
    case constant: return occ_##name##_bits((float)x.real);
    switch (type) {
        EACH_FLOAT_TYPE(ENCODE)
    default: return (uint64_t)x.integer; /* a double's bits too */
    }
}

static scalar from_bits(occ_type type, uint64_t bits) {
#define DECODE(constant, name, storage)                                                            \
    case constant: return (scalar){.real = occ_##name##_value((storage)bits)};
    switch (type) {
        EACH_FLOAT_TYPE(DECODE)
    case OCC_BOOL: return (scalar){.integer = bits != 0};
    default: return wrapped(type, bits);
    }
}

static uint64_t truncated(double real, occ_type type) {
    if (occ_type_bits(type) < 32)
        type = OCC_INT32;
    if (isnan(real))
        return 0;
    if (type == OCC_UINT64)
        return real <= 0 ? 0 : real >= 0x1p64 ? UINT64_MAX : (uint64_t)real;
    if (real >= (double)greatest_of(type))
        return (uint64_t)greatest_of(type);
    return (uint64_t)(real <= (double)least_of(type) ? least_of(type) : (int64_t)real);
}

static scalar cast_to_float(scalar x, occ_type from, occ_type to) {
    bool is_unsigned = from == OCC_UINT64;
    if (!occ_is_float(from) && to == OCC_FLOAT)
        return (scalar){.real = is_unsigned ? (float)(uint64_t)x.integer : (float)x.integer};
    if (!occ_is_float(from))
        x.real = is_unsigned ? (double)(uint64_t)x.integer : (double)x.integer;
    if (!is_narrow_float(to))
        return rounded(to, x.real);
    return from_bits(to, scalar_bits(to, (scalar){.real = occ_odd_float(x.real)}));
}

scalar scalar_cast(scalar x, occ_type from, occ_type to) {
    if (to == OCC_BOOL)
        return (scalar){.integer = occ_is_float(from) ? x.real != 0 : x.integer != 0};
    if (occ_is_float(to))
        return cast_to_float(x, from, to);
    x = wrapped(to, occ_is_float(from) ? truncated(x.real, to) : (uint64_t)x.integer);
    if (to == OCC_SIZE &&
        (x.integer > LARGEST_SIZE_CONSTANT || (from == OCC_UINT64 && x.integer < 0)))
        x.integer = LARGEST_SIZE_CONSTANT;
    if (to == OCC_SIZE && x.integer < -LARGEST_SIZE_CONSTANT)
        x.integer = -LARGEST_SIZE_CONSTANT;
    return x;
}

scalar scalar_bitcast(scalar x, occ_type from, occ_type to) {
    uint64_t bits = scalar_bits(from, x);
    return from_bits(to, is_packed(from) ? bits & ((1U << occ_type_bits(from)) - 1) : bits);
}

/* Elements are little-endian, as in ONNX's files and on the hosts that onnxcc runs on. */
scalar scalar_load(occ_type type, const void *elements, size_t position) {
    size_t size = element_bytes(type);
    const char *place = (const char *)elements + position * size;
    if (is_complex(type))
        return (scalar){.pointer = place};
    uint64_t bits = 0;
    memcpy(&bits, place, size);
    return from_bits(type, bits);
}

void scalar_store(occ_type type, void *elements, size_t position, scalar x) {
    size_t size = element_bytes(type);
    char *place = (char *)elements + position * size;
    if (!is_complex(type))
        memcpy(place, &(uint64_t){scalar_bits(type, x)}, size);
    else if (x.pointer)
        memmove(place, x.pointer, size);
    else
        memset(place, 0, size);
}
