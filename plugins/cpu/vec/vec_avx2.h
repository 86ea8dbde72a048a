/* Vectors of 8 floats on AVX2 with FMA. docs/targets.md describes each function. */
#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>

#define VF_LANES 8
#define VF_REGISTERS 16

typedef __m256 vf;
/* As floats, masks would be NaNs, which clang drops from arguments under -ffast-math. */
typedef __m256i vm;

#define VM_OF_FLOATS(m) _mm256_castps_si256(m)
#define VM_FLOATS(m) _mm256_castsi256_ps(m)

static inline vm vm_first(ptrdiff_t n) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* clang-format off */
static inline vm vm_splat(bool value) { return _mm256_set1_epi32(-(int)value); }
static inline vm vm_and(vm a, vm b) { return _mm256_and_si256(a, b); }
static inline vm vm_or(vm a, vm b) { return _mm256_or_si256(a, b); }
static inline vm vm_not(vm a) { return _mm256_xor_si256(a, vm_splat(true)); }

static inline vf vf_splat(float x) { return _mm256_set1_ps(x); }
static inline vf vf_load(const float *p) { return _mm256_loadu_ps(p); }
static inline void vf_store(float *p, vf x) { _mm256_storeu_ps(p, x); }

static inline vf vf_add(vf a, vf b) { return _mm256_add_ps(a, b); }
static inline vf vf_sub(vf a, vf b) { return _mm256_sub_ps(a, b); }
static inline vf vf_mul(vf a, vf b) { return _mm256_mul_ps(a, b); }
static inline vf vf_div(vf a, vf b) { return _mm256_div_ps(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return _mm256_fmadd_ps(a, b, c); }
static inline vf vf_neg(vf x) { return _mm256_xor_ps(x, vf_splat(-0.0f)); }
static inline vf vf_abs(vf x) { return _mm256_andnot_ps(vf_splat(-0.0f), x); }
static inline vf vf_sqrt(vf x) { return _mm256_sqrt_ps(x); }
static inline vf vf_floor(vf x) { return _mm256_round_ps(x, _MM_FROUND_FLOOR); }
static inline vf vf_ceil(vf x) { return _mm256_round_ps(x, _MM_FROUND_CEIL); }
static inline vf vf_round(vf x) { return _mm256_round_ps(x, _MM_FROUND_NINT); }
static inline vf vf_nearest(vf x) { return vf_round(x); }
static inline vf vf_at_least(vf x, vf low) { return _mm256_max_ps(low, x); }
static inline vf vf_at_most(vf x, vf high) { return _mm256_min_ps(high, x); }

static inline vm vf_less(vf a, vf b) { return VM_OF_FLOATS(_mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
static inline vm vf_less_equal(vf a, vf b) { return VM_OF_FLOATS(_mm256_cmp_ps(a, b, _CMP_LE_OQ)); }
static inline vm vf_equal(vf a, vf b) { return VM_OF_FLOATS(_mm256_cmp_ps(a, b, _CMP_EQ_OQ)); }
static inline vf vf_select(vm m, vf yes, vf no) { return _mm256_blendv_ps(no, yes, VM_FLOATS(m)); }

static inline vf vf_max(vf a, vf b) { return vf_select(vf_equal(a, a), _mm256_max_ps(a, b), a); }
static inline vf vf_min(vf a, vf b) { return vf_select(vf_equal(a, a), _mm256_min_ps(a, b), a); }
/* clang-format on */

/* Masked moves are slow on some CPUs, so whole vectors avoid them. */
static inline vf vf_load_n(const float *p, ptrdiff_t n) {
    return n == VF_LANES ? vf_load(p) : _mm256_maskload_ps(p, vm_first(n));
}

static inline void vf_store_n(float *p, vf x, ptrdiff_t n) {
    if (n == VF_LANES)
        vf_store(p, x);
    else
        _mm256_maskstore_ps(p, vm_first(n), x);
}

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1)
        return vf_load_n(p, n);
    if (stride == 0)
        return _mm256_and_ps(VM_FLOATS(vm_first(n)), vf_splat(*p));
    return _mm256_setr_ps(p[0], n > 1 ? p[stride] : 0, n > 2 ? p[2 * stride] : 0,
                          n > 3 ? p[3 * stride] : 0, n > 4 ? p[4 * stride] : 0,
                          n > 5 ? p[5 * stride] : 0, n > 6 ? p[6 * stride] : 0,
                          n > 7 ? p[7 * stride] : 0);
}

static inline vf vf_copy_sign(vf magnitude, vf sign) {
    return _mm256_or_ps(vf_abs(magnitude), _mm256_and_ps(sign, vf_splat(-0.0f)));
}

static inline vf vf_power_of_two(__m256i power) {
    const __m256i biased = _mm256_add_epi32(power, _mm256_set1_epi32(127));
    return _mm256_castsi256_ps(_mm256_slli_epi32(biased, 23));
}

/* In two steps, because 2^power alone may be out of range. */
static inline vf vf_scale(vf x, vf power) {
    const __m256i whole = _mm256_cvtps_epi32(power), half = _mm256_srai_epi32(whole, 1);
    return vf_mul(vf_mul(x, vf_power_of_two(half)), vf_power_of_two(_mm256_sub_epi32(whole, half)));
}

static inline vf vf_exponent(vf x) {
    const __m256i biased = _mm256_srli_epi32(_mm256_castps_si256(x), 23);
    return vf_sub(_mm256_cvtepi32_ps(biased), vf_splat(127.0f));
}

static inline float vf_sum(vf x) {
    x = vf_add(x, _mm256_permute2f128_ps(x, x, 1));
    x = vf_add(x, _mm256_permute_ps(x, 0x4e));
    return _mm256_cvtss_f32(vf_add(x, _mm256_permute_ps(x, 0xb1)));
}

static inline float vf_largest(vf x) {
    x = vf_max(x, _mm256_permute2f128_ps(x, x, 1));
    x = vf_max(x, _mm256_permute_ps(x, 0x4e));
    return _mm256_cvtss_f32(vf_max(x, _mm256_permute_ps(x, 0xb1)));
}

#define VF_ZIPS

static inline void vf_zip(vf both[2], vf a, vf b) {
    const vf low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    both[0] = _mm256_permute2f128_ps(low, high, 0x20);
    both[1] = _mm256_permute2f128_ps(low, high, 0x31);
}

#if defined(__GNUC__) && !defined(__clang__)
/* Without this, gcc loads a vector anew in each instruction that uses it. */
#define VF_HOLD(x) __asm__("" : "+x"(x))
#endif
