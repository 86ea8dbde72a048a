/* Scalar functions for CPUs with fast doubles. They have no calls and no branches that data would
 * upset, so compilers can also vectorise loops over them. */
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Doubles hold the quotient closely enough for its whole part to be exact. */
static inline int64_t scalar_div_int32(int32_t a, int32_t b) {
    return (int64_t)((double)a / (double)(b + (b == 0))) & -(int64_t)(b != 0);
}

/* t / (t + 2) for t = expm1(2 |x|), within 4 units in the last place. */
static inline double scalar_tanh_double(double x) {
    /* From 20 to infinity, |x| becomes 20. Compilers would branch on a comparison of doubles. */
    const uint64_t twenty = UINT64_C(0x4034000000000000), infinity = UINT64_C(0x7ff0000000000000);
    double size = fabs(x);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits -= (bits - twenty) & (0 - (uint64_t)(bits - twenty <= infinity - twenty));
    memcpy(&size, &bits, sizeof size);
    const double y = 2 * size;
    /* Adding 1.5 * 2^52 leaves the nearest integer in the low bits. */
    const double shifted = y * 1.4426950408889634 + 6755399441055744.0;
    memcpy(&bits, &shifted, sizeof bits);
    const double n = (int32_t)(bits & 63);
    const double r = y - n * 0.693147180369123816490 - n * 1.90821492927058770002e-10;
    /* Taylor's series, in pieces that do not wait for each other. */
    const double r2 = r * r, r4 = r2 * r2;
    const double low = 0.5 + 1 / 6.0 * r + (1 / 24.0 + 1 / 120.0 * r) * r2;
    const double middle = 1 / 720.0 + 1 / 5040.0 * r + (1 / 40320.0 + 1 / 362880.0 * r) * r2;
    const double high =
        1 / 3628800.0 + 1 / 39916800.0 * r + (1 / 479001600.0 + 1 / 6227020800.0 * r) * r2;
    const double p = low + (middle + high * r4) * r4;
    double power;
    bits = ((bits & 63) + 1023) << 52;
    memcpy(&power, &bits, sizeof power);
    const double t = power * (p * r2 + r) + (power - 1);
    return copysign(t / (t + 2), x);
}
