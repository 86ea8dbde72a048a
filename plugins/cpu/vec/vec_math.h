/* Elementary functions over any back end. Each is within 4 units in the last place, and treats NaN,
 * infinities, overflow and underflow as <math.h> does. The polynomials are minimax fits. */
#include <float.h>
#include <math.h>

static inline float vf_smallest(vf x) {
    return -vf_largest(vf_neg(x));
}

static inline vf vf_clamp(vf x, float low, float high) {
    return vf_at_most(vf_at_least(x, vf_splat(low)), vf_splat(high));
}

/* One step of Horner's rule. */
static inline vf vf_horner(vf sum, vf x, float coefficient) {
    return vf_fma(sum, x, vf_splat(coefficient));
}

/* The whole number n and the rest r for which x = n ln 2 + r. */
static inline vf vf_octaves(vf x) {
    return vf_nearest(vf_mul(x, vf_splat(1.44269502f)));
}

static inline vf vf_octave_rest(vf x, vf n) {
    return vf_fma(n, vf_splat(2.12194440e-4f), vf_fma(n, vf_splat(-0.693359375f), x));
}

static inline vf vf_exp_of_rest(vf r) {
    vf p = vf_horner(vf_splat(0.00831250753f), r, 0.041890271f);
    p = vf_horner(vf_horner(p, r, 0.166671157f), r, 0.499992311f);
    return vf_horner(vf_horner(p, r, 1.0f), r, 1.0f);
}

/* For x that is NaN or between -170 and 170. */
static inline vf vf_exp_bounded(vf x) {
    const vf n = vf_octaves(x);
    return vf_scale(vf_exp_of_rest(vf_octave_rest(x, n)), n);
}

static inline vf vf_exp(vf x) {
    return vf_exp_bounded(vf_clamp(x, -105.0f, 89.0f));
}

/* For x that is NaN or between -80 and 80. */
static inline vf vf_expm1_bounded(vf x) {
    const vf n = vf_octaves(x), r = vf_octave_rest(x, n);
    vf p = vf_horner(vf_splat(0.00138825178f), r, 0.00836653821f);
    p = vf_horner(vf_horner(vf_horner(p, r, 0.0416672006f), r, 0.166665435f), r, 0.49999997f);
    const vf power = vf_scale(vf_splat(1.0f), n);
    return vf_fma(power, vf_fma(p, vf_mul(r, r), r), vf_sub(power, vf_splat(1.0f)));
}

static inline vf vf_expm1(vf x) {
    const vf moderate = vf_copy_sign(vf_expm1_bounded(vf_clamp(x, -20.0f, 20.0f)), x);
    return vf_select(vf_less(x, vf_splat(20.0f)), moderate, vf_exp(x));
}

/* Towards the ends it works out the gap to 1, which 1 + tanh(x) lays bare, as in GELU. */
static inline vf vf_tanh(vf x) {
    const vf size = vf_at_most(vf_abs(x), vf_splat(10.0f)), two = vf_splat(2.0f);
    const vf t = vf_expm1_bounded(vf_mul(size, two));
    const vm is_far = vf_less(two, t);
    const vf part = vf_div(vf_select(is_far, two, t), vf_add(t, two));
    return vf_copy_sign(vf_select(is_far, vf_sub(vf_splat(1.0f), part), part), x);
}

/* exp(|x|) / 2, which is finite a little further than exp is. */
static inline vf vf_half_exp(vf x) {
    const vf size = vf_at_most(vf_abs(x), vf_splat(90.0f)), n = vf_octaves(size);
    return vf_scale(vf_exp_of_rest(vf_octave_rest(size, n)), vf_sub(n, vf_splat(1.0f)));
}

static inline vf vf_cosh(vf x) {
    const vf half = vf_half_exp(x);
    return vf_at_least(vf_add(half, vf_div(vf_splat(0.25f), half)), vf_splat(1.0f));
}

static inline vf vf_sinh(vf x) {
    const vf size = vf_abs(x), t = vf_expm1_bounded(vf_at_most(size, vf_splat(20.0f)));
    const vf moderate = vf_mul(vf_add(t, vf_div(t, vf_add(t, vf_splat(1.0f)))), vf_splat(0.5f));
    return vf_copy_sign(vf_select(vf_less(size, vf_splat(20.0f)), moderate, vf_half_exp(x)), x);
}

/* For streams, where each layer waits for the one before: in half the steps, and right to 3e-7.
 * With exp(2x) = 2^n (even + odd) / (even - odd), which is Pade's form, one division does both. */
static inline vf vf_tanh_soon(vf x) {
    const vf octaves = vf_mul(vf_clamp(x, -20.0f, 20.0f), vf_splat(2.88539008f));
    const vf n = vf_nearest(octaves), r = vf_sub(octaves, n), square = vf_mul(r, r);
    const vf even = vf_add(square, vf_splat(20.8136898f)), half = vf_splat(0.5f);
    const vf odd = vf_mul(vf_horner(square, vf_splat(0.0577622650f), 7.21347520f), r);
    const vf excess = vf_sub(vf_scale(half, n), half), both = vf_add(even, odd);
    return vf_div(vf_fma(excess, both, odd), vf_fma(excess, both, even));
}

/* ln(1 - erf(x)) / x is smooth enough for one polynomial, from 0 to where erf rounds to 1. */
static inline vf vf_erf(vf x) {
    const vf size = vf_at_most(vf_abs(x), vf_splat(4.0f));
    vf p = vf_horner(vf_splat(-4.07083135e-05f), size, 0.000381003571f);
    p = vf_horner(vf_horner(p, size, -0.00125175517f), size, -0.000205703938f);
    p = vf_horner(vf_horner(p, size, 0.019321708f), size, -0.102814406f);
    p = vf_horner(vf_horner(p, size, -0.636616468f), size, -1.12837923f);
    return vf_copy_sign(vf_expm1_bounded(vf_mul(p, size)), x);
}

/* For x = 2^n (1 + f) with f near 0, ln x = n ln 2 + 2 atanh(f / (2 + f)). */
static inline vf vf_log_positive(vf x) {
    const vm large = vf_less(vf_splat(1.0f), x);
    const vf normal = vf_mul(x, vf_select(large, vf_splat(0.25f), vf_splat(16777216.0f)));
    const vf power = vf_exponent(vf_mul(normal, vf_splat(1.41421354f)));
    const vf n = vf_add(power, vf_select(large, vf_splat(2.0f), vf_splat(-24.0f)));
    const vf f = vf_sub(vf_scale(normal, vf_neg(power)), vf_splat(1.0f));
    const vf s = vf_div(f, vf_add(f, vf_splat(2.0f))), s2 = vf_mul(s, s);
    vf p = vf_horner(vf_splat(2.0f / 9), s2, 2.0f / 7);
    p = vf_horner(vf_horner(p, s2, 2.0f / 5), s2, 2.0f / 3);
    const vf log_1_f = vf_fma(s, vf_fma(p, s2, vf_neg(f)), f);
    return vf_fma(n, vf_splat(0.693359375f), vf_fma(n, vf_splat(-2.12194440e-4f), log_1_f));
}

static inline vf vf_log(vf x) {
    const vf zero = vf_splat(0.0f);
    const vf y = vf_select(vf_less_equal(x, vf_splat(FLT_MAX)), vf_log_positive(x), x);
    const vf undefined = vf_select(vf_equal(x, zero), vf_splat(-INFINITY), vf_splat(NAN));
    return vf_select(vf_less(zero, x), y, undefined);
}

/* Corrects ln(1 + x) by what rounding took from the sum. */
static inline vf vf_log1p(vf x) {
    const vf one = vf_splat(1.0f), sum = vf_add(x, one);
    const vf lost = vf_div(vf_sub(x, vf_sub(sum, one)), sum);
    return vf_copy_sign(vf_add(vf_log(sum), vf_select(vf_equal(lost, lost), lost, one)), x);
}

/* sin(x - n pi) times (-1)^whole, for n = whole or whole - 1/2, below 2^12. The first four parts of
 * pi are short enough for their products to be exact. */
static inline vf vf_sin_near(vf x, vf n, vf whole) {
    vf r = vf_fma(n, vf_splat(-0.0009675026f), vf_fma(n, vf_splat(-3.140625f), x));
    r = vf_fma(n, vf_splat(-5.126566e-12f), vf_fma(n, vf_splat(-1.5099067e-07f), r));
    r = vf_fma(n, vf_splat(-1.2246469e-16f), r);
    const vf square = vf_mul(r, r), half = vf_mul(whole, vf_splat(0.5f));
    vf p = vf_horner(vf_splat(2.60564648e-06f), square, -0.000198095455f);
    p = vf_horner(vf_horner(p, square, 0.00833306551f), square, -0.166666595f);
    const vf y = vf_clamp(vf_fma(vf_mul(p, square), r, r), -1.0f, 1.0f);
    return vf_select(vf_equal(half, vf_nearest(half)), y, vf_neg(y));
}

static inline int vf_has_far_angle(vf size) {
    return !(vf_largest(size) < 12000.0f);
}

static inline vf vf_by_lanes(float (*function)(float), vf x) {
    float each[VF_LANES];
    vf_store(each, x);
    for (int i = 0; i < VF_LANES; i++)
        each[i] = function(each[i]);
    return vf_load(each);
}

static inline vf vf_sin(vf x) {
    const vf size = vf_abs(x);
    if (vf_has_far_angle(size))
        return vf_by_lanes(sinf, x);
    const vf n = vf_nearest(vf_mul(size, vf_splat(0.318309873f)));
    return vf_mul(vf_sin_near(size, n, n), vf_copy_sign(vf_splat(1.0f), x));
}

static inline vf vf_cos(vf x) {
    const vf size = vf_abs(x);
    if (vf_has_far_angle(size))
        return vf_by_lanes(cosf, x);
    const vf whole = vf_nearest(vf_fma(size, vf_splat(0.318309873f), vf_splat(0.5f)));
    return vf_sin_near(size, vf_sub(whole, vf_splat(0.5f)), whole);
}

/* pi / 2 - x. The constant comes in two parts, since the difference may be much smaller. */
static inline vf vf_complement(vf x) {
    return vf_add(vf_sub(vf_splat(1.57079637f), x), vf_splat(-4.37113883e-8f));
}

static inline vf vf_atan(vf x) {
    const vf size = vf_abs(x), one = vf_splat(1.0f);
    const vm is_steep = vf_less(one, size);
    const vf t = vf_select(is_steep, vf_div(one, vf_at_least(size, one)), size), z = vf_mul(t, t);
    vf p = vf_horner(vf_horner(vf_splat(0.00292068766f), z, -0.0163679104f), z, 0.0432118326f);
    p = vf_horner(vf_horner(vf_horner(p, z, -0.0755221248f), z, 0.106660038f), z, -0.142110556f);
    p = vf_horner(vf_horner(p, z, 0.199937731f), z, -0.333331525f);
    const vf angle = vf_fma(vf_mul(p, z), t, t);
    return vf_copy_sign(vf_select(is_steep, vf_complement(angle), angle), x);
}

/* asin(size), or where the size is above 1/2, acos(size) = 2 asin(sqrt((1 - size) / 2)). */
static inline vf vf_arc(vf size, vm is_large) {
    const vf z =
        vf_select(is_large, vf_fma(size, vf_splat(-0.5f), vf_splat(0.5f)), vf_mul(size, size));
    const vf s = vf_select(is_large, vf_mul(vf_sqrt(z), vf_splat(2.0f)), size);
    vf p = vf_horner(vf_horner(vf_splat(0.0422185883f), z, 0.0241475888f), z, 0.0454770997f);
    p = vf_horner(vf_horner(p, z, 0.0749524161f), z, 0.166667536f);
    return vf_fma(vf_mul(p, z), s, s);
}

static inline vf vf_asin(vf x) {
    const vm is_large = vf_less(vf_splat(0.5f), vf_abs(x));
    const vf arc = vf_arc(vf_abs(x), is_large);
    return vf_copy_sign(vf_select(is_large, vf_complement(arc), arc), x);
}

static inline vf vf_acos(vf x) {
    const vm is_large = vf_less(vf_splat(0.5f), vf_abs(x));
    const vf arc = vf_arc(vf_abs(x), is_large);
    const vf outer = vf_select(vf_less(x, vf_splat(0)), vf_sub(vf_splat(3.14159274f), arc), arc);
    return vf_select(is_large, outer, vf_complement(vf_copy_sign(arc, x)));
}

static inline vf vf_without_nan(vf x) {
    return vf_select(vf_equal(x, x), x, vf_splat(0));
}

/* A whole number as a cast to an integer type leaves it: NaN and -0 become 0. */
static inline vf vf_as_integer(vf x) {
    return vf_add(vf_without_nan(x), vf_splat(0));
}

static inline vf vf_load_halves_n(const uint16_t *p, ptrdiff_t n) {
    uint16_t first[VF_LANES] = {0};
    for (ptrdiff_t i = 0; n < VF_LANES && i < n; i++)
        first[i] = p[i];
    return vf_load_halves(n < VF_LANES ? first : p);
}

/* The nearest float16, as a float. */
static inline vf vf_round_to_half(vf x) {
    const vf size = vf_abs(x);
    const vm is_finite = vf_less(size, vf_splat(65520.0f));
    const vf within = vf_select(is_finite, size, vf_splat(0));
    const vf step =
        vf_sub(vf_exponent(vf_at_least(within, vf_splat((1 / 16384.0f)))), vf_splat(10));
    const vf rounded = vf_scale(vf_nearest(vf_scale(within, vf_neg(step))), step);
    return vf_select(is_finite, vf_copy_sign(rounded, x), vf_mul(x, vf_splat(INFINITY)));
}
