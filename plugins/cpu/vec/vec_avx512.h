/* Vectors of 16 floats on AVX-512 (F and DQ). docs/targets.md describes each function. */
#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VF_LANES 16
#define VF_REGISTERS 32

typedef __m512 vf;
typedef __mmask16 vm;

/* clang-format off */
static inline vm vm_and(vm a, vm b) { return _kand_mask16(a, b); }
static inline vm vm_or(vm a, vm b) { return _kor_mask16(a, b); }
static inline vm vm_not(vm a) { return _knot_mask16(a); }
static inline vm vm_splat(bool value) { return value ? 0xffff : 0; }
static inline vm vm_first(ptrdiff_t n) { return (vm)((1u << n) - 1); }

static inline vf vf_splat(float x) { return _mm512_set1_ps(x); }
static inline vf vf_load(const float *p) { return _mm512_loadu_ps(p); }
static inline vf vf_load_n(const float *p, ptrdiff_t n) { return _mm512_maskz_loadu_ps(vm_first(n), p); }
static inline void vf_store(float *p, vf x) { _mm512_storeu_ps(p, x); }
static inline void vf_store_n(float *p, vf x, ptrdiff_t n) { _mm512_mask_storeu_ps(p, vm_first(n), x); }

static inline vf vf_add(vf a, vf b) { return _mm512_add_ps(a, b); }
static inline vf vf_sub(vf a, vf b) { return _mm512_sub_ps(a, b); }
static inline vf vf_mul(vf a, vf b) { return _mm512_mul_ps(a, b); }
static inline vf vf_div(vf a, vf b) { return _mm512_div_ps(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return _mm512_fmadd_ps(a, b, c); }
static inline vf vf_neg(vf x) { return _mm512_xor_ps(x, vf_splat(-0.0f)); }
static inline vf vf_abs(vf x) { return _mm512_andnot_ps(vf_splat(-0.0f), x); }
static inline vf vf_sqrt(vf x) { return _mm512_sqrt_ps(x); }
static inline vf vf_floor(vf x) { return _mm512_roundscale_ps(x, _MM_FROUND_FLOOR); }
static inline vf vf_ceil(vf x) { return _mm512_roundscale_ps(x, _MM_FROUND_CEIL); }
static inline vf vf_round(vf x) { return _mm512_roundscale_ps(x, _MM_FROUND_NINT); }
static inline vf vf_at_least(vf x, vf low) { return _mm512_max_ps(low, x); }
static inline vf vf_at_most(vf x, vf high) { return _mm512_min_ps(high, x); }

static inline vm vf_less(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static inline vm vf_less_equal(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
static inline vm vf_equal(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
static inline vf vf_select(vm m, vf yes, vf no) { return _mm512_mask_blend_ps(m, no, yes); }

static inline vf vf_max(vf a, vf b) { return _mm512_mask_max_ps(a, vf_equal(a, a), a, b); }
static inline vf vf_min(vf a, vf b) { return _mm512_mask_min_ps(a, vf_equal(a, a), a, b); }
static inline float vf_sum(vf x) { return _mm512_reduce_add_ps(x); }

static inline vf vf_nearest(vf x) { return vf_round(x); }
static inline vf vf_scale(vf x, vf power) { return _mm512_scalef_ps(x, power); }
static inline vf vf_exponent(vf x) { return _mm512_getexp_ps(x); }
/* clang-format on */

static inline vf vf_copy_sign(vf magnitude, vf sign) {
    return _mm512_or_ps(vf_abs(magnitude), _mm512_and_ps(sign, vf_splat(-0.0f)));
}

/* p[offsets % 32], where only the floats with a bit in `used` are read. */
static inline vf vf_pick(const float *p, uint32_t used, __m512i offsets) {
    const vf second = used >> 16 ? _mm512_maskz_loadu_ps((vm)(used >> 16), p + 16) : vf_splat(0);
    return _mm512_permutex2var_ps(_mm512_maskz_loadu_ps((vm)used, p), offsets, second);
}

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1)
        return n == VF_LANES ? vf_load(p) : vf_load_n(p, n);
    if (stride == 0)
        return _mm512_maskz_mov_ps(vm_first(n), vf_splat(*p));
    if (stride < -(1 << 27) || stride >= 1 << 27) { /* too far for 32-bit offsets */
        float lanes[VF_LANES] = {0};
        for (ptrdiff_t i = 0; i < n; i++)
            lanes[i] = p[i * stride];
        return vf_load(lanes);
    }
    const __m512i lane = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i offsets = _mm512_mullo_epi32(lane, _mm512_set1_epi32((int)stride));
    if (stride >= 2 && stride <= 4) { /* loading all that lies between is much faster */
        const uint64_t used = (UINT64_C(1) << ((n - 1) * stride + 1)) - 1;
        const vm is_near = _mm512_cmplt_epi32_mask(offsets, _mm512_set1_epi32(32));
        const vf first = vf_pick(p, (uint32_t)used, offsets);
        return _mm512_maskz_mov_ps(
            vm_first(n),
            used >> 32 ? vf_select(is_near, first, vf_pick(p + 32, (uint32_t)(used >> 32), offsets))
                       : first);
    }
    return _mm512_mask_i32gather_ps(_mm512_setzero_ps(), vm_first(n), offsets, p, 4);
}

static inline float vf_largest(vf x) {
    return vf_equal(x, x) == 0xffff ? _mm512_reduce_max_ps(x) : vf_sum(x);
}

#define VF_ZIPS

static inline void vf_zip(vf both[2], vf a, vf b) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    both[0] = _mm512_permutex2var_ps(a, low, b);
    both[1] = _mm512_permutex2var_ps(a, _mm512_add_epi32(low, _mm512_set1_epi32(8)), b);
}

#if defined(__GNUC__) && !defined(__clang__)
/* Without this, gcc loads a vector anew in each instruction that uses it. */
#define VF_HOLD(x) __asm__("" : "+v"(x))
#endif
