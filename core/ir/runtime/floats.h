/* Conversions between floats, their bits and the narrow float types. The compiler folds constants
 * with these same functions. */
#ifndef ONNXCC_RUNTIME_FLOATS_H
#define ONNXCC_RUNTIME_FLOATS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t occ_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float occ_float_value(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline uint64_t occ_double_bits(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

static inline double occ_double_value(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Rounds to odd, so that rounding the result again to fewer bits is as good as rounding once. */
static inline float occ_odd_float(double x) {
    const float near = (float)x;
    if (near == x || x != x)
        return near;
    return occ_float_value((occ_float_bits(near) - (fabsf(near) > fabs(x))) | 1);
}

/* With the sign of b. */
static inline double occ_floored_mod(double a, double b) {
    const double rest = fmod(a, b);
    return rest == 0 ? copysign(0.0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline float occ_floored_modf(float a, float b) {
    const float rest = fmodf(a, b);
    return rest == 0 ? copysignf(0.0f, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

/* The exponent and mantissa fields nearest to |x|, ties to even. Too large a number, infinity and
 * NaN give more than any narrow type holds. */
static inline uint32_t occ_narrow_magnitude(float x, int mantissa_bits, int bias) {
    const uint32_t bits = occ_float_bits(x) & 0x7FFFFFFFUL;
    const int dropped = 23 - mantissa_bits;
    if (bits < (uint32_t)(128 - bias) << 23) {
        /* Adding a number whose last place is the smallest subnormal does the rounding. */
        const uint32_t anchor = (uint32_t)(128 - bias + dropped) << 23;
        return occ_float_bits(occ_float_value(bits) + occ_float_value(anchor)) - anchor;
    }
    const uint32_t half = ((uint32_t)1 << (dropped - 1)) - 1 + (bits >> dropped & 1);
    return (bits - ((uint32_t)(127 - bias) << 23) + half) >> dropped;
}

static inline float occ_wide_magnitude(uint32_t fields, int mantissa_bits, int bias) {
    if (fields >> mantissa_bits == 0)
        return (float)fields * occ_float_value((uint32_t)(128 - bias - mantissa_bits) << 23);
    return occ_float_value((fields << (23 - mantissa_bits)) + ((uint32_t)(127 - bias) << 23));
}

static inline uint32_t occ_sign_bit(float x, int place) {
    return occ_float_bits(x) >> 31 << place;
}

static inline uint16_t occ_float16_bits(float x) {
    const uint32_t fields = occ_narrow_magnitude(x, 10, 15);
    return (uint16_t)(occ_sign_bit(x, 15) | (x != x ? 0x7E00 : fields < 0x7C00 ? fields : 0x7C00));
}

static inline float occ_float16_value(uint16_t bits) {
    const uint32_t fields = bits & 0x7FFFU;
    const float size = fields < 0x7C00 ? occ_wide_magnitude(fields, 10, 15)
                                       : occ_float_value(fields << 13 | 0x7F800000UL);
    return bits >> 15 ? -size : size;
}

static inline uint16_t occ_bfloat16_bits(float x) {
    const uint32_t bits = occ_float_bits(x);
    return (uint16_t)(x != x ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

static inline float occ_bfloat16_value(uint16_t bits) {
    return occ_float_value((uint32_t)bits << 16);
}

static inline uint8_t occ_float8e4m3fn_bits(float x) {
    const uint32_t fields = occ_narrow_magnitude(x, 3, 7);
    return (uint8_t)(occ_sign_bit(x, 7) | (fields < 0x7F ? fields : 0x7F));
}

static inline float occ_float8e4m3fn_value(uint8_t bits) {
    const float size = (bits & 0x7F) == 0x7F ? NAN : occ_wide_magnitude(bits & 0x7F, 3, 7);
    return bits >> 7 ? -size : size;
}

static inline uint8_t occ_float8e5m2_bits(float x) {
    const uint32_t fields = occ_narrow_magnitude(x, 2, 15);
    return (uint8_t)(occ_sign_bit(x, 7) | (x != x ? 0x7E : fields < 0x7C ? fields : 0x7C));
}

static inline float occ_float8e5m2_value(uint8_t bits) {
    return occ_float16_value((uint16_t)((unsigned)bits << 8));
}

/* For types with no infinity, whose only NaN takes the place of -0. */
static inline uint8_t occ_fnuz_bits(float x, int mantissa_bits, int bias) {
    const uint32_t fields = occ_narrow_magnitude(x, mantissa_bits, bias);
    return (uint8_t)(fields > 0x7F ? 0x80 : fields ? occ_sign_bit(x, 7) | fields : 0);
}

static inline float occ_fnuz_value(uint8_t bits, int mantissa_bits, int bias) {
    const float size = occ_wide_magnitude(bits & 0x7F, mantissa_bits, bias);
    return bits == 0x80 ? NAN : bits >> 7 ? -size : size;
}

static inline uint8_t occ_float8e4m3fnuz_bits(float x) {
    return occ_fnuz_bits(x, 3, 8);
}

static inline float occ_float8e4m3fnuz_value(uint8_t bits) {
    return occ_fnuz_value(bits, 3, 8);
}

static inline uint8_t occ_float8e5m2fnuz_bits(float x) {
    return occ_fnuz_bits(x, 2, 16);
}

static inline float occ_float8e5m2fnuz_value(uint8_t bits) {
    return occ_fnuz_value(bits, 2, 16);
}

/* For types with neither infinity nor NaN: they saturate, and a NaN becomes a zero. */
static inline uint8_t occ_finite_bits(float x, int sign_place, int mantissa_bits, int bias) {
    const uint32_t fields = occ_narrow_magnitude(x, mantissa_bits, bias);
    const uint32_t most = (1U << sign_place) - 1;
    if (x != x)
        return (uint8_t)(occ_sign_bit(x, sign_place) ^ (most + 1));
    return (uint8_t)(occ_sign_bit(x, sign_place) | (fields < most ? fields : most));
}

static inline float occ_finite_value(uint8_t bits, int sign_place, int mantissa_bits, int bias) {
    const float size = occ_wide_magnitude(bits & ((1U << sign_place) - 1), mantissa_bits, bias);
    return bits >> sign_place & 1 ? -size : size;
}

static inline uint8_t occ_float4e2m1_bits(float x) {
    return occ_finite_bits(x, 3, 1, 1);
}

static inline float occ_float4e2m1_value(uint8_t bits) {
    return occ_finite_value(bits, 3, 1, 1);
}

static inline uint8_t occ_float6e2m3_bits(float x) {
    return occ_finite_bits(x, 5, 3, 1);
}

static inline float occ_float6e2m3_value(uint8_t bits) {
    return occ_finite_value(bits, 5, 3, 1);
}

static inline uint8_t occ_float6e3m2_bits(float x) {
    return occ_finite_bits(x, 5, 2, 3);
}

static inline float occ_float6e3m2_value(uint8_t bits) {
    return occ_finite_value(bits, 5, 2, 3);
}

/* The power of two nearest to |x|, ties upwards. */
static inline uint8_t occ_float8e8m0_bits(float x) {
    const uint32_t bits = occ_float_bits(x) & 0x7FFFFFFFUL;
    const uint32_t exponent = bits < 0x600000UL ? 0 : (bits + 0x400000UL) >> 23;
    return (uint8_t)(exponent < 0xFF ? exponent : 0xFF);
}

static inline float occ_float8e8m0_value(uint8_t bits) {
    return bits == 0xFF ? NAN : occ_float_value(bits ? (uint32_t)bits << 23 : 0x400000UL);
}

#endif
