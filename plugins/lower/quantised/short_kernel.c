/* Element-wise work on codes, for tensors so short that a loop or a table of their own would take
 * more flash than it is worth. An unrolled recurrence has hundreds of them. */
#include <stddef.h>
#include <stdint.h>

#include <onnxcc/weights.h>

/* Copies for each caller's constants would undo the saving. */
#if defined(__GNUC__) && !defined(__clang__)
#define OCC_ONE_COPY __attribute__((noinline, noclone))
#elif defined(__GNUC__)
#define OCC_ONE_COPY __attribute__((noinline))
#else
#define OCC_ONE_COPY
#endif

/* A kernel's terms are int32s, at these places. A form is 4 times the zero point above the lowest
 * code, plus these bits. */
enum { OCC_X_FORM, OCC_Y_FORM, OCC_Y_MULTIPLIER, OCC_SHIFTS, OCC_OTHER, OCC_TERMS };
enum { OCC_IS_SIGNED = 1, OCC_IS_WIDE = 2 };
/* The table of tanh has 16 entries for each unit, up to 8. */
enum { OCC_CURVE_ENTRIES = 8 * 16 + 1 };

typedef struct {
    int32_t zero, sign,
        most; /* `sign` is the top bit of a signed code; the zero is with it flipped */
} occ_code_form;

static inline occ_code_form occ_form_at(const int32_t *terms, int place) {
    const int32_t form = OCC_WEIGHT(int32_t, terms[place]);
    const int32_t most = form & OCC_IS_WIDE ? INT32_C(65535) : 255;
    const occ_code_form found = {form / 4, form & OCC_IS_SIGNED ? most / 2 + 1 : 0, most};
    return found;
}

static inline int32_t occ_steps_at(const void *x, ptrdiff_t at, occ_code_form form) {
    const int32_t bits = form.most > 255 ? ((const uint16_t *)x)[at] : ((const uint8_t *)x)[at];
    return (bits ^ form.sign) - form.zero;
}

/* magnitude * multiplier / 2^(32 + shift), for a shift of 2 or more. Halves go to even. */
static inline int32_t occ_scaled(uint32_t magnitude, uint32_t multiplier, int shift) {
    const uint64_t product = (uint64_t)magnitude * multiplier;
    const uint32_t high = (uint32_t)(product >> 32) | ((uint32_t)product != 0);
    return (int32_t)((high + (UINT32_C(1) << (shift - 1)) - 1 + (high >> shift & 1)) >> shift);
}

static inline void occ_store_steps(void *y, ptrdiff_t at, int32_t steps, occ_code_form form) {
    const int32_t above = steps + form.zero;
    const int32_t code = (above < 0 ? 0 : above > form.most ? form.most : above) ^ form.sign;
    if (form.most > 255)
        ((uint16_t *)y)[at] = (uint16_t)code;
    else
        ((uint8_t *)y)[at] = (uint8_t)code;
}

static inline uint32_t occ_magnitude(int32_t x) {
    return (uint32_t)(x < 0 ? -x : x);
}

/* OCC_OTHER is the form of `b`. */
static OCC_ONE_COPY void occ_multiply_codes(void *y, const void *x, const void *b,
                                            const int32_t *terms, ptrdiff_t count) {
    const occ_code_form x_form = occ_form_at(terms, OCC_X_FORM),
                        b_form = occ_form_at(terms, OCC_OTHER);
    const occ_code_form y_form = occ_form_at(terms, OCC_Y_FORM);
    const uint32_t multiplier = (uint32_t)OCC_WEIGHT(int32_t, terms[OCC_Y_MULTIPLIER]);
    const int shift = (int)OCC_WEIGHT(int32_t, terms[OCC_SHIFTS]);
    for (ptrdiff_t i = 0; i < count; i++) {
        const int32_t left = occ_steps_at(x, i, x_form), right = occ_steps_at(b, i, b_form);
        const int32_t size =
            occ_scaled(occ_magnitude(left) * occ_magnitude(right), multiplier, shift);
        occ_store_steps(y, i, (left ^ right) < 0 ? -size : size, y_form);
    }
}

/* Has 30 bits of fraction, as `curve` does, and is right to 8e-6. `angle` has 20. From the entry t
 * below, it goes on by the series (1 - t^2) d (1 - d (t - t^2 d + d / 3)). */
static inline uint32_t occ_fixed_tanh(uint32_t angle, const int32_t *curve) {
    const uint32_t below = (uint32_t)OCC_WEIGHT(int32_t, curve[angle >> 16]), d = angle & 0xffff;
    const uint32_t one = UINT32_C(32768), t = (below + one / 2) >> 15,
                   square = (t * t + one / 2) >> 15;
    const uint32_t bend = (t - (square * d >> 20) + (one / 3 * d >> 20)) * d >> 20;
    return below + (((one - square) * (one - bend) >> 15) * d >> 5);
}

/* Gives tanh(a) or, as a sigmoid, 1 + tanh(a). The angle `a` is the steps of `x` times OCC_OTHER,
 * shifted down by the second six bits of OCC_SHIFTS; the next bit marks a sigmoid. */
static OCC_ONE_COPY void occ_curve_codes(void *y, const void *x, const int32_t *terms,
                                         const int32_t *curve, ptrdiff_t count) {
    const occ_code_form x_form = occ_form_at(terms, OCC_X_FORM),
                        y_form = occ_form_at(terms, OCC_Y_FORM);
    const uint32_t multiplier = (uint32_t)OCC_WEIGHT(int32_t, terms[OCC_Y_MULTIPLIER]);
    const uint32_t step = (uint32_t)OCC_WEIGHT(int32_t, terms[OCC_OTHER]);
    const int shifts = (int)OCC_WEIGHT(int32_t, terms[OCC_SHIFTS]);
    const uint32_t most = UINT32_C(8) << 20, middle = shifts >> 12 ? UINT32_C(1) << 30 : 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const int32_t steps = occ_steps_at(x, i, x_form);
        const uint32_t angle =
            (uint32_t)((uint64_t)occ_magnitude(steps) * step >> (shifts >> 6 & 63));
        const uint32_t size = occ_fixed_tanh(angle < most ? angle : most, curve);
        const int32_t scaled = occ_scaled(steps < 0 && middle ? middle - size : middle + size,
                                          multiplier, shifts & 63);
        occ_store_steps(y, i, steps < 0 && !middle ? -scaled : scaled, y_form);
    }
}
