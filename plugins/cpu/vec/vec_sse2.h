/* Vectors of 4 floats on any x86-64 CPU. docs/targets.md describes each function. */
#include <emmintrin.h>
#include <stdbool.h>
#include <stddef.h>

#define VF_LANES 4
#define VF_REGISTERS 16

typedef __m128 vf;
/* As floats, masks would be NaNs, which clang drops from arguments under -ffast-math. */
typedef __m128i vm;

#define VM_OF_FLOATS(m) _mm_castps_si128(m)
#define VM_FLOATS(m) _mm_castsi128_ps(m)

/* clang-format off */
static inline vm vm_splat(bool value) { return _mm_set1_epi32(-(int)value); }
static inline vm vm_first(ptrdiff_t n) { return _mm_cmpgt_epi32(_mm_set1_epi32((int)n), _mm_setr_epi32(0, 1, 2, 3)); }
static inline vm vm_and(vm a, vm b) { return _mm_and_si128(a, b); }
static inline vm vm_or(vm a, vm b) { return _mm_or_si128(a, b); }
static inline vm vm_not(vm a) { return _mm_xor_si128(a, vm_splat(true)); }

static inline vf vf_splat(float x) { return _mm_set1_ps(x); }
static inline vf vf_load(const float *p) { return _mm_loadu_ps(p); }
static inline void vf_store(float *p, vf x) { _mm_storeu_ps(p, x); }

static inline vf vf_add(vf a, vf b) { return _mm_add_ps(a, b); }
static inline vf vf_sub(vf a, vf b) { return _mm_sub_ps(a, b); }
static inline vf vf_mul(vf a, vf b) { return _mm_mul_ps(a, b); }
static inline vf vf_div(vf a, vf b) { return _mm_div_ps(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return vf_add(vf_mul(a, b), c); }
static inline vf vf_neg(vf x) { return _mm_xor_ps(x, vf_splat(-0.0f)); }
static inline vf vf_abs(vf x) { return _mm_andnot_ps(vf_splat(-0.0f), x); }
static inline vf vf_sqrt(vf x) { return _mm_sqrt_ps(x); }
static inline vf vf_nearest(vf x) { return _mm_cvtepi32_ps(_mm_cvtps_epi32(x)); }
static inline vf vf_copy_sign(vf magnitude, vf sign) { return _mm_or_ps(vf_abs(magnitude), _mm_and_ps(sign, vf_splat(-0.0f))); }
static inline vf vf_at_least(vf x, vf low) { return _mm_max_ps(low, x); }
static inline vf vf_at_most(vf x, vf high) { return _mm_min_ps(high, x); }

static inline vm vf_less(vf a, vf b) { return VM_OF_FLOATS(_mm_cmplt_ps(a, b)); }
static inline vm vf_less_equal(vf a, vf b) { return VM_OF_FLOATS(_mm_cmple_ps(a, b)); }
static inline vm vf_equal(vf a, vf b) { return VM_OF_FLOATS(_mm_cmpeq_ps(a, b)); }
static inline vf vf_select(vm m, vf yes, vf no) { return _mm_or_ps(_mm_and_ps(VM_FLOATS(m), yes), _mm_andnot_ps(VM_FLOATS(m), no)); }

static inline vf vf_max(vf a, vf b) { return vf_select(vf_equal(a, a), _mm_max_ps(a, b), a); }
static inline vf vf_min(vf a, vf b) { return vf_select(vf_equal(a, a), _mm_min_ps(a, b), a); }
/* clang-format on */

/* From 2^23 on, every float is whole. */
static inline vf vf_round(vf x) {
    return vf_select(vf_less(vf_abs(x), vf_splat(8388608.0f)), vf_copy_sign(vf_nearest(x), x), x);
}

static inline vf vf_floor(vf x) {
    const vf nearest = vf_round(x);
    return vf_sub(nearest, _mm_and_ps(VM_FLOATS(vf_less(x, nearest)), vf_splat(1)));
}

static inline vf vf_ceil(vf x) {
    return vf_neg(vf_floor(vf_neg(x)));
}

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1 && n == VF_LANES)
        return vf_load(p);
    return _mm_setr_ps(p[0], n > 1 ? p[stride] : 0, n > 2 ? p[2 * stride] : 0,
                       n > 3 ? p[3 * stride] : 0);
}

static inline vf vf_load_n(const float *p, ptrdiff_t n) {
    return vf_gather(p, 1, n);
}

static inline void vf_store_n(float *p, vf x, ptrdiff_t n) {
    if (n == VF_LANES) {
        vf_store(p, x);
        return;
    }
    _mm_store_ss(p, x);
    if (n > 1)
        _mm_store_ss(p + 1, _mm_shuffle_ps(x, x, 1));
    if (n > 2)
        _mm_store_ss(p + 2, _mm_shuffle_ps(x, x, 2));
}

static inline vf vf_power_of_two(__m128i power) {
    return _mm_castsi128_ps(_mm_slli_epi32(_mm_add_epi32(power, _mm_set1_epi32(127)), 23));
}

/* In two steps, because 2^power alone may be out of range. */
static inline vf vf_scale(vf x, vf power) {
    const __m128i whole = _mm_cvtps_epi32(power), half = _mm_srai_epi32(whole, 1);
    return vf_mul(vf_mul(x, vf_power_of_two(half)), vf_power_of_two(_mm_sub_epi32(whole, half)));
}

static inline vf vf_exponent(vf x) {
    return vf_sub(_mm_cvtepi32_ps(_mm_srli_epi32(_mm_castps_si128(x), 23)), vf_splat(127.0f));
}

static inline float vf_sum(vf x) {
    x = vf_add(x, _mm_shuffle_ps(x, x, 0x4e));
    return _mm_cvtss_f32(vf_add(x, _mm_shuffle_ps(x, x, 0xb1)));
}

static inline float vf_largest(vf x) {
    x = vf_max(x, _mm_shuffle_ps(x, x, 0x4e));
    return _mm_cvtss_f32(vf_max(x, _mm_shuffle_ps(x, x, 0xb1)));
}

#define VF_ZIPS

static inline void vf_zip(vf both[2], vf a, vf b) {
    both[0] = _mm_unpacklo_ps(a, b);
    both[1] = _mm_unpackhi_ps(a, b);
}
