/* Vectors of 4 int32s on any x86-64 CPU, and their products of bytes. */
#include <emmintrin.h>
#include <stdint.h>
#include <string.h>

#define VI_SIGNED_CODES 0

typedef __m128i vi;

/* Each of the first `n` bytes, at the top of its lane. */
static inline vi vi_spread_bytes(const void *p, ptrdiff_t n) {
    uint32_t bytes = 0;
    if (n == VF_LANES)
        memcpy(&bytes, p, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            bytes |= (uint32_t)((const uint8_t *)p)[i] << 8 * i;
    const vi zero = _mm_setzero_si128();
    return _mm_unpacklo_epi16(zero, _mm_unpacklo_epi8(zero, _mm_cvtsi32_si128((int)bytes)));
}

/* clang-format off */
static inline vi vi_splat(int32_t x) { return _mm_set1_epi32(x); }
static inline vi vi_load(const void *p) { return _mm_loadu_si128((const vi *)p); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { return n == VF_LANES ? vi_load(p) : _mm_setr_epi32(p[0], n > 1 ? p[1] : 0, n > 2 ? p[2] : 0, 0); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return _mm_srai_epi32(vi_spread_bytes(p, n), 24); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return _mm_srli_epi32(vi_spread_bytes(p, n), 24); }
static inline void vi_store(int32_t *p, vi x) { _mm_storeu_si128((vi *)p, x); }
static inline vi vi_add(vi a, vi b) { return _mm_add_epi32(a, b); }
static inline vi vi_nearest(vf x) { return _mm_cvtps_epi32(x); }
static inline vf vf_of_integers(vi x) { return _mm_cvtepi32_ps(x); }
static inline vi vi_load_uint16(const uint16_t *p) { return _mm_unpacklo_epi16(_mm_loadl_epi64((const vi *)p), _mm_setzero_si128()); }
static inline vi vi_and(vi a, vi b) { return _mm_and_si128(a, b); }
static inline vi vi_shift_left(vi x, int n) { return _mm_slli_epi32(x, n); }
static inline vi vi_shift_right(vi x, int n) { return _mm_srli_epi32(x, n); }
static inline vf vf_of_bits(vi x) { return _mm_castsi128_ps(x); }
/* clang-format on */

static inline vi vi_mul(vi a, vi b) {
    const vi even = _mm_mul_epu32(a, b);
    const vi odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 8), _mm_shuffle_epi32(odd, 8));
}

static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) {
    if (n == VF_LANES)
        vi_store(p, x);
    else
        for (ptrdiff_t i = 0; i < n; i++, x = _mm_srli_si128(x, 4))
            p[i] = _mm_cvtsi128_si32(x);
}

static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) {
    const vi low = _mm_and_si128(x, vi_splat(255)), halves = _mm_packs_epi32(low, low);
    const uint32_t bytes = (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
    if (n == VF_LANES)
        memcpy(p, &bytes, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            ((uint8_t *)p)[i] = (uint8_t)(bytes >> 8 * i);
}

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const vi even = _mm_madd_epi16(_mm_and_si128(codes, _mm_set1_epi16(255)),
                                   _mm_srai_epi16(_mm_slli_epi16(weights, 8), 8));
    const vi odd = _mm_madd_epi16(_mm_srli_epi16(codes, 8), _mm_srai_epi16(weights, 8));
    return vi_add(sums, vi_add(even, odd));
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}
