/* What a core without vectors does better than the portable back end, and than its <math.h>. */
#include <math.h>
#include <stdint.h>

#define VF_SCALAR_CORE

#if defined(__GNUC__) && defined(__OPTIMIZE__) && defined(__ARM_FP) && (__ARM_FP & 4)
#define VF_LOADS_RUNS
/* Loads 2, 3 or 4 vectors with one instruction, which compilers do not use. */
static VF_TEMPLATE void vf_load_run(vf to[], const float *from, int vectors) {
    register float a __asm__("s8"), b __asm__("s9"), c __asm__("s10"), d __asm__("s11");
    register float e __asm__("s12"), f __asm__("s13"), g __asm__("s14"), h __asm__("s15");
    if (vectors == 2) {
        __asm__("vldmia %4, {s8-s11}"
                : "=t"(a), "=t"(b), "=t"(c), "=t"(d)
                : "r"(from), "m"(*(const float(*)[4])from));
    } else if (vectors == 3) {
        __asm__("vldmia %6, {s8-s13}"
                : "=t"(a), "=t"(b), "=t"(c), "=t"(d), "=t"(e), "=t"(f)
                : "r"(from), "m"(*(const float(*)[6])from));
        to[2].lane[0] = e, to[2].lane[1] = f;
    } else {
        __asm__("vldmia %8, {s8-s15}"
                : "=t"(a), "=t"(b), "=t"(c), "=t"(d), "=t"(e), "=t"(f), "=t"(g), "=t"(h)
                : "r"(from), "m"(*(const float(*)[8])from));
        to[2].lane[0] = e, to[2].lane[1] = f, to[3].lane[0] = g, to[3].lane[1] = h;
    }
    to[0].lane[0] = a, to[0].lane[1] = b, to[1].lane[0] = c, to[1].lane[1] = d;
}
#endif

/* Adding this leaves the nearest whole number in a float's low bits. */
#define ROUNDER 12582912.0f
#define ROUNDER_BITS UINT32_C(0x4b400000)

/* x * 2^n, where the bits are those of ROUNDER + n and the result is a normal number. */
static VF_TEMPLATE float with_octaves(float x, uint32_t rounded) {
    return float_of_bits(bits_of_float(x) + (rounded << 23));
}

static VF_SHARED float exp_near_limits(float x) {
    return vf_exp(vf_splat(x)).lane[0];
}

/* Formulas call these two in place of expf and tanhf. They are as accurate as vec_math.h. */
static inline float scalar_exp(float x) {
    const float rounded = x * 1.44269502f + ROUNDER, n = rounded - ROUNDER;
    if (bits_of_float(rounded) - (ROUNDER_BITS - 125) > 250)
        return exp_near_limits(x);
    const float r = x - n * 0.693359375f + n * 2.12194440e-4f;
    const float p = ((0.00831250753f * r + 0.041890271f) * r + 0.166671157f) * r + 0.499992311f;
    return with_octaves((p * r + 1) * r + 1, bits_of_float(rounded));
}

/* 2^r is (even + odd) / (even - odd) to 1e-8, for r between -1/2 and 1/2: Pade's form of order 3.
 */
static VF_TEMPLATE float pade_even(float r) {
    return r * r + 20.8136898f;
}

static VF_TEMPLATE float pade_odd(float r) {
    return (r * r * 0.0577622650f + 7.21347520f) * r;
}

static VF_TEMPLATE float inline_tanh(float x) {
    const float octaves = fabsf(x) * 2.88539008f, rounded = octaves + ROUNDER;
    if (bits_of_float(rounded) > ROUNDER_BITS + 30)
        return x < 0 ? -1.0f : x > 0 ? 1.0f : x;
    const float r = octaves - (rounded - ROUNDER), even = pade_even(r), odd = pade_odd(r);
    const float excess = (with_octaves(0.5f, bits_of_float(rounded)) - 0.5f) * (even + odd);
    const float size = (excess + odd) / (excess + even);
    return signbit(x) ? -size : size;
}

static inline float scalar_tanh(float x) {
    return inline_tanh(x);
}

/* 1 / (1 + exp(-x)), to 2e-7. */
static VF_TEMPLATE float inline_gate(float x) {
    const float octaves = x * -1.44269504f, rounded = octaves + ROUNDER;
    if (bits_of_float(rounded) - (ROUNDER_BITS - 100) > 200)
        return x < 0 ? 0.0f : x > 0 ? 1.0f : x;
    const float r = octaves - (rounded - ROUNDER), even = pade_even(r), odd = pade_odd(r);
    return (even - odd) / (even - odd + with_octaves(even + odd, bits_of_float(rounded)));
}
