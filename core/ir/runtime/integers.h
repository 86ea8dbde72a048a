/* Integer operations that C leaves undefined for some operands. The compiler folds constants with
 * these same functions. */
#ifndef ONNXCC_RUNTIME_INTEGERS_H
#define ONNXCC_RUNTIME_INTEGERS_H

#include <stddef.h>
#include <stdint.h>

static inline int64_t occ_quotient(int64_t a, int64_t b) {
    return b == 0 ? 0 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}

/* With the sign of a. */
static inline int64_t occ_remainder(int64_t a, int64_t b) {
    return b == 0 || b == -1 ? 0 : a % b;
}

/* With the sign of b. */
static inline int64_t occ_modulo(int64_t a, int64_t b) {
    const int64_t rest = occ_remainder(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline uint64_t occ_unsigned_quotient(uint64_t a, uint64_t b) {
    return b ? a / b : 0;
}

static inline uint64_t occ_unsigned_remainder(uint64_t a, uint64_t b) {
    return b ? a % b : 0;
}

static inline uint64_t occ_unsigned_power(uint64_t base, uint64_t exponent) {
    uint64_t power = 1;
    for (; exponent; exponent >>= 1, base *= base)
        if (exponent & 1)
            power *= base;
    return power;
}

static inline int64_t occ_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    return (int64_t)occ_unsigned_power((uint64_t)base, (uint64_t)exponent);
}

static inline uint64_t occ_shift_left(uint64_t a, uint64_t count) {
    return count < 64 ? a << count : 0;
}

static inline uint64_t occ_unsigned_shift_right(uint64_t a, uint64_t count) {
    return count < 64 ? a >> count : 0;
}

static inline int64_t occ_shift_right(int64_t a, uint64_t count) {
    count = count < 63 ? count : 63;
    return a < 0 ? ~(~a >> count) : a >> count;
}

/* Rounds down. */
static inline ptrdiff_t occ_size_div(ptrdiff_t a, ptrdiff_t b) {
    return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline ptrdiff_t occ_size_mod(ptrdiff_t a, ptrdiff_t b) {
    return b == 0 ? 0 : a - occ_size_div(a, b) * b;
}

static inline ptrdiff_t occ_size_min(ptrdiff_t a, ptrdiff_t b) {
    return a < b ? a : b;
}

static inline ptrdiff_t occ_size_max(ptrdiff_t a, ptrdiff_t b) {
    return a > b ? a : b;
}

/* What no size passes, even where ptrdiff_t has 16 bits. */
#define OCC_SIZE_LIMIT (PTRDIFF_MAX < INT32_MAX ? PTRDIFF_MAX : INT32_MAX)

/* Leaves room to add a few such sizes. */
#define OCC_LARGEST_SIZE (PTRDIFF_MAX / 4 < INT32_MAX ? PTRDIFF_MAX / 4 : INT32_MAX)

static inline ptrdiff_t occ_to_size(int64_t a) {
    const int64_t most = OCC_LARGEST_SIZE;
    /* One test that is nearly always true is faster than two clamps. */
    const int is_within = (uint64_t)a + (uint64_t)most <= 2 * (uint64_t)most;
    return (ptrdiff_t)(is_within ? a : a < 0 ? -most : most);
}

/* Whether offsets into a tensor of this many bytes, and sums of them, stay clear of overflow. */
static inline int occ_fits(float bytes) {
    return bytes < (float)(PTRDIFF_MAX > INT32_MAX ? PTRDIFF_MAX >> 20 : PTRDIFF_MAX >> 2);
}

/* Whether a ptrdiff_t holds this, with room for the float's own rounding. */
static inline int occ_index_fits(float index) {
    return index < 0.99f * (float)PTRDIFF_MAX;
}

#endif
