/* Fourier transforms in single precision, by Stockham's method, for lengths with small factors.
 *
 * The file that includes this defines occ_sample: a float, or a vector with a lane for each of
 * several lines. A complex number is two of those in a row. `roots` has exp(-2 pi i k / n) for each
 * k below the complex length n; for a real transform, those of 2 n follow, up to k = n / 2. */
#include <stddef.h>

#include <onnxcc/weights.h>

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define OCC_FFT_INLINE inline __attribute__((always_inline))
#else
#define OCC_FFT_INLINE inline
#endif

typedef struct {
    float real, imaginary;
} occ_root;

static OCC_FFT_INLINE occ_root occ_root_at(const float *roots, ptrdiff_t k) {
    const occ_root root = {OCC_WEIGHT(float, roots[2 * k]), OCC_WEIGHT(float, roots[2 * k + 1])};
    return root;
}

/* Stores (a + i b) * root, or just a + i b unless it `turns`. A macro, since vectors that are wider
 * than the CPU's may not be passed to a function. */
#define OCC_PUT(to, a, b, root, turns)                                                             \
    do {                                                                                           \
        const occ_sample real = (a), imaginary = (b);                                              \
        if (turns) {                                                                               \
            (to)[0] = real * (root).real - imaginary * (root).imaginary;                           \
            (to)[1] = real * (root).imaginary + imaginary * (root).real;                           \
        } else {                                                                                   \
            (to)[0] = real, (to)[1] = imaginary;                                                   \
        }                                                                                          \
    } while (0)

/* Each butterfly reads numbers that are `apart` samples from each other, and writes ones that are
 * `step` apart. `w` has the roots that turn all but the first. */
static OCC_FFT_INLINE void occ_butterfly_2(occ_sample *restrict y, ptrdiff_t step,
                                           const occ_sample *restrict x, ptrdiff_t apart,
                                           const occ_root *w, int turns) {
    const occ_sample *b = x + apart;
    y[0] = x[0] + b[0], y[1] = x[1] + b[1];
    OCC_PUT(y + step, x[0] - b[0], x[1] - b[1], w[0], turns);
}

static OCC_FFT_INLINE void occ_butterfly_3(occ_sample *restrict y, ptrdiff_t step,
                                           const occ_sample *restrict x, ptrdiff_t apart,
                                           const occ_root *w, int turns) {
    const float sine = 0.866025404f;
    const occ_sample *b = x + apart, *c = b + apart;
    const occ_sample sum[] = {b[0] + c[0], b[1] + c[1]};
    const occ_sample rest[] = {x[0] - sum[0] * 0.5f, x[1] - sum[1] * 0.5f};
    const occ_sample side[] = {(b[1] - c[1]) * sine, (c[0] - b[0]) * sine};
    y[0] = x[0] + sum[0], y[1] = x[1] + sum[1];
    OCC_PUT(y + step, rest[0] + side[0], rest[1] + side[1], w[0], turns);
    OCC_PUT(y + 2 * step, rest[0] - side[0], rest[1] - side[1], w[1], turns);
}

static OCC_FFT_INLINE void occ_butterfly_4(occ_sample *restrict y, ptrdiff_t step,
                                           const occ_sample *restrict x, ptrdiff_t apart,
                                           const occ_root *w, int turns) {
    const occ_sample *b = x + apart, *c = b + apart, *d = c + apart;
    const occ_sample even[] = {x[0] + c[0], x[1] + c[1]}, odd[] = {b[0] + d[0], b[1] + d[1]};
    const occ_sample gap[] = {x[0] - c[0], x[1] - c[1]}, side[] = {b[1] - d[1], d[0] - b[0]};
    y[0] = even[0] + odd[0], y[1] = even[1] + odd[1];
    OCC_PUT(y + step, gap[0] + side[0], gap[1] + side[1], w[0], turns);
    OCC_PUT(y + 2 * step, even[0] - odd[0], even[1] - odd[1], w[1], turns);
    OCC_PUT(y + 3 * step, gap[0] - side[0], gap[1] - side[1], w[2], turns);
}

static OCC_FFT_INLINE void occ_butterfly_5(occ_sample *restrict y, ptrdiff_t step,
                                           const occ_sample *restrict x, ptrdiff_t apart,
                                           const occ_root *w, int turns) {
    const float c1 = 0.309016994f, c2 = -0.809016994f, s1 = 0.951056516f, s2 = 0.587785252f;
    const occ_sample *b = x + apart, *c = b + apart, *d = c + apart, *e = d + apart;
    const occ_sample outer[] = {b[0] + e[0], b[1] + e[1]}, inner[] = {c[0] + d[0], c[1] + d[1]};
    const occ_sample wide[] = {b[1] - e[1], e[0] - b[0]}, close[] = {c[1] - d[1], d[0] - c[0]};
    const occ_sample one[] = {x[0] + outer[0] * c1 + inner[0] * c2,
                              x[1] + outer[1] * c1 + inner[1] * c2};
    const occ_sample two[] = {x[0] + outer[0] * c2 + inner[0] * c1,
                              x[1] + outer[1] * c2 + inner[1] * c1};
    const occ_sample one_side[] = {wide[0] * s1 + close[0] * s2, wide[1] * s1 + close[1] * s2};
    const occ_sample two_side[] = {wide[0] * s2 - close[0] * s1, wide[1] * s2 - close[1] * s1};
    y[0] = x[0] + outer[0] + inner[0], y[1] = x[1] + outer[1] + inner[1];
    OCC_PUT(y + step, one[0] + one_side[0], one[1] + one_side[1], w[0], turns);
    OCC_PUT(y + 2 * step, two[0] + two_side[0], two[1] + two_side[1], w[1], turns);
    OCC_PUT(y + 3 * step, two[0] - two_side[0], two[1] - two_side[1], w[2], turns);
    OCC_PUT(y + 4 * step, one[0] - one_side[0], one[1] - one_side[1], w[3], turns);
}

/* One pass: `stride` interleaved transforms each become `radix` shorter ones. Where the roots are
 * all 1, as they are throughout the last pass, they are left out. */
#define OCC_DEFINE_PASS(name, radix, butterfly)                                                    \
    static void name(occ_sample *y, const occ_sample *x, const float *roots, ptrdiff_t n,          \
                     ptrdiff_t stride) {                                                           \
        const ptrdiff_t apart = 2 * n / (radix), step = 2 * stride;                                \
        occ_root w[4] = {{1, 0}, {1, 0}, {1, 0}, {1, 0}};                                          \
        for (const occ_sample *end = x + step; x != end; x += 2, y += 2)                           \
            butterfly(y, step, x, apart, w, 0);                                                    \
        for (ptrdiff_t first = stride; 2 * first < apart; first += stride) {                       \
            y += ((radix)-1) * step;                                                               \
            w[0] = occ_root_at(roots, first);                                                      \
            w[1] = occ_root_at(roots, (radix) > 2 ? 2 * first : 0);                                \
            w[2] = occ_root_at(roots, (radix) > 3 ? 3 * first : 0);                                \
            w[3] = occ_root_at(roots, (radix) > 4 ? 4 * first : 0);                                \
            for (const occ_sample *end = x + step; x != end; x += 2, y += 2)                       \
                butterfly(y, step, x, apart, w, 1);                                                \
        }                                                                                          \
    }

OCC_DEFINE_PASS(occ_pass_of_2, 2, occ_butterfly_2)
OCC_DEFINE_PASS(occ_pass_of_3, 3, occ_butterfly_3)
OCC_DEFINE_PASS(occ_pass_of_4, 4, occ_butterfly_4)
OCC_DEFINE_PASS(occ_pass_of_5, 5, occ_butterfly_5)

static void occ_pass_of_any(occ_sample *restrict y, const occ_sample *restrict x,
                            const float *roots, ptrdiff_t n, ptrdiff_t stride, ptrdiff_t radix) {
    const ptrdiff_t apart = n / radix;
    for (ptrdiff_t at = 0; at < apart; at++) {
        const ptrdiff_t first = at - at % stride;
        for (ptrdiff_t t = 0; t < radix; t++) {
            occ_sample sum[] = {x[2 * at], x[2 * at + 1]};
            for (ptrdiff_t r = 1, k = t; r < radix; r++, k += k + t < radix ? t : t - radix) {
                const occ_root root = occ_root_at(roots, k * apart);
                const occ_sample *term = x + 2 * (at + r * apart);
                sum[0] += term[0] * root.real - term[1] * root.imaginary;
                sum[1] += term[0] * root.imaginary + term[1] * root.real;
            }
            const occ_root turn = occ_root_at(roots, first * t);
            OCC_PUT(y + 2 * (first * (radix - 1) + t * stride + at), sum[0], sum[1], turn, 1);
        }
    }
}

static inline ptrdiff_t occ_next_radix(ptrdiff_t rest) {
    ptrdiff_t radix = rest % 4 == 0 ? 4 : 2;
    while (rest % radix != 0)
        radix++;
    return radix;
}

static inline int occ_pass_count(ptrdiff_t n) {
    int count = 0;
    for (; n > 1; n /= occ_next_radix(n))
        count++;
    return count;
}

/* The first pass writes to `odd`, the second to `even`, which may be `x`, and so on. */
static void occ_run_passes(occ_sample *odd, occ_sample *even, const occ_sample *x,
                           const float *roots, ptrdiff_t n) {
    for (ptrdiff_t stride = 1, radix; stride < n; stride *= radix) {
        occ_sample *y = odd;
        switch (radix = occ_next_radix(n / stride)) {
        case 2: occ_pass_of_2(y, x, roots, n, stride); break;
        case 3: occ_pass_of_3(y, x, roots, n, stride); break;
        case 4: occ_pass_of_4(y, x, roots, n, stride); break;
        case 5: occ_pass_of_5(y, x, roots, n, stride); break;
        default: occ_pass_of_any(y, x, roots, n, stride, radix);
        }
        x = y, odd = even, even = y;
    }
}

/* From the transform of 2 n real samples that were taken as n complex ones, to their n + 1 bins. */
static void occ_untangle(occ_sample *y, const float *roots, ptrdiff_t n) {
    const occ_sample first = y[0], second = y[1], zero = {0};
    y[0] = first + second, y[2 * n] = first - second;
    y[1] = y[2 * n + 1] = zero;
    occ_sample *a = y + 2, *b = y + 2 * n - 2;
    for (ptrdiff_t k = n + 1; a <= b; a += 2, b -= 2, k++) {
        const occ_root root = occ_root_at(roots, k);
        const occ_sample even[] = {(a[0] + b[0]) * 0.5f, (a[1] - b[1]) * 0.5f};
        occ_sample odd[2];
        OCC_PUT(odd, (a[1] + b[1]) * 0.5f, (b[0] - a[0]) * 0.5f, root, 1);
        a[0] = even[0] + odd[0], a[1] = even[1] + odd[1];
        b[0] = even[0] - odd[0], b[1] = odd[1] - even[1];
    }
}
