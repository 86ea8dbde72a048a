/* The functions of C99 that avr-libc lacks. Only code for --program-memory gets these. */
#ifndef ONNXCC_AVR_MATH_H
#define ONNXCC_AVR_MATH_H

#include <math.h>

/* From 2^23 on, a float has no fraction, so the sum rounds to even. */
static inline float occ_avr_rint(float x) {
    return fabsf(x) < 8388608.0f ? copysignf(fabsf(x) + 8388608.0f - 8388608.0f, x) : x;
}

/* The quotient undoes the rounding of 1 + x. */
static inline float occ_avr_log1p(float x) {
    const float sum = 1 + x;
    return sum == 1 || sum == INFINITY ? x : logf(sum) * (x / (sum - 1));
}

static inline float occ_avr_expm1(float x) {
    const float power = expf(x);
    return power == 1 ? x : fabsf(x) > 1 ? power - 1 : (power - 1) * (x / logf(power));
}

static inline float occ_avr_asinh(float x) {
    const float size = fabsf(x);
    if (size > 1e4f)
        return copysignf(logf(size) + 0.69314718f, x);
    return copysignf(occ_avr_log1p(size + size * size / (1 + sqrtf(1 + size * size))), x);
}

static inline float occ_avr_acosh(float x) {
    if (x > 1e4f)
        return logf(x) + 0.69314718f;
    return x < 1 ? NAN : occ_avr_log1p(x - 1 + sqrtf((x - 1) * (x + 1)));
}

static inline float occ_avr_atanh(float x) {
    return (occ_avr_log1p(x) - occ_avr_log1p(-x)) / 2;
}

/* A series of positive terms, so that nothing cancels. */
static inline float occ_avr_erf(float x) {
    if (fabsf(x) > 4)
        return copysignf(1, x);
    float sum = 0;
    for (float term = 1, divisor = 3; term > sum * 1e-8f; divisor += 2) {
        sum += term;
        term *= 2 * x * x / divisor;
    }
    return 1.12837917f * x * expf(-x * x) * sum;
}

#ifdef __AVR__
#define rintf occ_avr_rint
#define log1pf occ_avr_log1p
#define expm1f occ_avr_expm1
#define asinhf occ_avr_asinh
#define acoshf occ_avr_acosh
#define atanhf occ_avr_atanh
#define erff occ_avr_erf
#endif

#if defined(__AVR__) && __SIZEOF_DOUBLE__ == 4
#define rint occ_avr_rint
#define log1p occ_avr_log1p
#define expm1 occ_avr_expm1
#define asinh occ_avr_asinh
#define acosh occ_avr_acosh
#define atanh occ_avr_atanh
#define erf occ_avr_erf
#endif

#endif
