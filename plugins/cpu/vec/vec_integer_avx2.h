/* Vectors of 8 int32s on AVX2, and their products of bytes. */
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#define VI_SIGNED_CODES 0

typedef __m256i vi;

static inline __m128i vi_first_bytes(const void *p, ptrdiff_t n) {
    uint64_t bytes = 0;
    if (n == VF_LANES)
        memcpy(&bytes, p, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            bytes |= (uint64_t)((const uint8_t *)p)[i] << 8 * i;
    return _mm_cvtsi64_si128((long long)bytes);
}

/* clang-format off */
static inline vi vi_splat(int32_t x) { return _mm256_set1_epi32(x); }
static inline vi vi_load(const void *p) { return _mm256_loadu_si256((const vi *)p); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { return n == VF_LANES ? vi_load(p) : _mm256_maskload_epi32(p, vm_first(n)); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return _mm256_cvtepi8_epi32(vi_first_bytes(p, n)); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return _mm256_cvtepu8_epi32(vi_first_bytes(p, n)); }
static inline void vi_store(int32_t *p, vi x) { _mm256_storeu_si256((vi *)p, x); }
static inline vi vi_add(vi a, vi b) { return _mm256_add_epi32(a, b); }
static inline vi vi_mul(vi a, vi b) { return _mm256_mullo_epi32(a, b); }
static inline vi vi_nearest(vf x) { return _mm256_cvtps_epi32(x); }
static inline vf vf_of_integers(vi x) { return _mm256_cvtepi32_ps(x); }
static inline vi vi_load_uint16(const uint16_t *p) { return _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)p)); }
static inline vi vi_and(vi a, vi b) { return _mm256_and_si256(a, b); }
static inline vi vi_shift_left(vi x, int n) { return _mm256_slli_epi32(x, n); }
static inline vi vi_shift_right(vi x, int n) { return _mm256_srli_epi32(x, n); }
static inline vf vf_of_bits(vi x) { return _mm256_castsi256_ps(x); }
/* clang-format on */

static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) {
    if (n == VF_LANES)
        vi_store(p, x);
    else
        _mm256_maskstore_epi32(p, vm_first(n), x);
}

static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) {
    const vi halves = _mm256_shuffle_epi8(x, _mm256_set1_epi32(0x0c080400));
    const uint64_t bytes = (uint64_t)_mm_cvtsi128_si64(
        _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
    if (n == VF_LANES)
        memcpy(p, &bytes, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            ((uint8_t *)p)[i] = (uint8_t)(bytes >> 8 * i);
}

#define OCC_OWN_PAIRS

/* Of each lane's four signed bytes, as 16 bits each. */
static inline vi vi_first_pairs(vi fours) {
    const __m128i order = _mm_setr_epi8(0, 0, 1, 1, 4, 4, 5, 5, 8, 8, 9, 9, 12, 12, 13, 13);
    return _mm256_srai_epi16(_mm256_shuffle_epi8(fours, _mm256_broadcastsi128_si256(order)), 8);
}

static inline vi vi_second_pairs(vi fours) {
    return vi_first_pairs(vi_shift_right(fours, 16));
}

/* The empty assembly keeps compilers from regrouping the sums, for which registers are too few. */
static inline vi vi_dot_pairs(vi sums, vi codes, vi weights) {
    sums = vi_add(sums, _mm256_madd_epi16(codes, weights));
#ifdef __GNUC__
    __asm__("" : "+x"(sums));
#endif
    return sums;
}

#if defined(__AVXVNNI__)
#define VI_PREFERS_PAIRS 0

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    return _mm256_dpbusd_avx_epi32(sums, codes, weights);
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}
#else
#define VI_PREFERS_PAIRS 1

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const vi even = _mm256_madd_epi16(_mm256_and_si256(codes, _mm256_set1_epi16(255)),
                                      _mm256_srai_epi16(_mm256_slli_epi16(weights, 8), 8));
    const vi odd = _mm256_madd_epi16(_mm256_srli_epi16(codes, 8), _mm256_srai_epi16(weights, 8));
    return vi_add(sums, vi_add(even, odd));
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    const vi pairs = _mm256_maddubs_epi16(codes, weights);
    return vi_add(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}
#endif
