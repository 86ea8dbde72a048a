/* Vectors of 16 int32s on AVX-512 (BW and VL), and their products of bytes. */
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#define VI_SIGNED_CODES 0

typedef __m512i vi;

/* clang-format off */
static inline vi vi_splat(int32_t x) { return _mm512_set1_epi32(x); }
static inline vi vi_load(const void *p) { return _mm512_loadu_si512(p); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { return _mm512_maskz_loadu_epi32(vm_first(n), p); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return _mm512_cvtepi8_epi32(_mm_maskz_loadu_epi8(vm_first(n), p)); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(vm_first(n), p)); }
static inline void vi_store(int32_t *p, vi x) { _mm512_storeu_si512(p, x); }
static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) { _mm512_mask_storeu_epi32(p, vm_first(n), x); }
static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) { _mm_mask_storeu_epi8(p, vm_first(n), _mm512_cvtepi32_epi8(x)); }
static inline vi vi_add(vi a, vi b) { return _mm512_add_epi32(a, b); }
static inline vi vi_mul(vi a, vi b) { return _mm512_mullo_epi32(a, b); }
static inline vi vi_nearest(vf x) { return _mm512_cvtps_epi32(x); }
static inline vf vf_of_integers(vi x) { return _mm512_cvtepi32_ps(x); }
static inline vi vi_load_uint16(const uint16_t *p) { return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)p)); }
static inline vi vi_and(vi a, vi b) { return _mm512_and_si512(a, b); }
static inline vi vi_shift_left(vi x, int n) { return _mm512_slli_epi32(x, (unsigned)n); }
static inline vi vi_shift_right(vi x, int n) { return _mm512_srli_epi32(x, (unsigned)n); }
static inline vf vf_of_bits(vi x) { return _mm512_castsi512_ps(x); }
static inline vf vf_load_halves(const uint16_t *p) { return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)p)); }
/* clang-format on */

#if defined(__AVX512VNNI__) || defined(VI_HAS_VNNI)
/* In assembly, because gcc copies the sums to and fro around the intrinsic. */
static inline vi vi_dot(vi sums, vi codes, vi weights) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(codes), "v"(weights));
    return sums;
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}
#else
static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const vi even = _mm512_madd_epi16(_mm512_and_si512(codes, _mm512_set1_epi16(255)),
                                      _mm512_srai_epi16(_mm512_slli_epi16(weights, 8), 8));
    const vi odd = _mm512_madd_epi16(_mm512_srli_epi16(codes, 8), _mm512_srai_epi16(weights, 8));
    return vi_add(sums, vi_add(even, odd));
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    const vi pairs = _mm512_maddubs_epi16(codes, weights);
    return vi_add(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
}
#endif

static inline void vf_store_halves(uint16_t *p, vf x) {
    _mm256_storeu_si256((__m256i *)p,
                        _mm512_maskz_cvtps_ph(vm_splat(true), x, _MM_FROUND_TO_NEAREST_INT));
}
