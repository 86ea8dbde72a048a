/* Vectors of VF_LANES int32s in plain C99, and their products of bytes. */
#include <stdint.h>
#include <string.h>

#define VI_SIGNED_CODES 0

typedef struct {
    int32_t lane[VF_LANES];
} vi;

static inline vi vi_load(const void *p) {
    vi x;
    memcpy(&x, p, sizeof x);
    return x;
}

/* clang-format off */
static inline vi vi_splat(int32_t x) { VF_EACH_LANE(vi, x); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { VF_EACH_LANE(vi, i < n ? p[i] : 0); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { VF_EACH_LANE(vi, i < n ? p[i] : 0); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { VF_EACH_LANE(vi, i < n ? p[i] : 0); }
static inline void vi_store(int32_t *p, vi x) { memcpy(p, &x, sizeof x); }
static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) { memcpy(p, &x, (size_t)n * sizeof *p); }
static inline vi vi_add(vi a, vi b) { VF_EACH_LANE(vi, (int32_t)((uint32_t)a.lane[i] + (uint32_t)b.lane[i])); }
static inline vi vi_mul(vi a, vi b) { VF_EACH_LANE(vi, (int32_t)((uint32_t)a.lane[i] * (uint32_t)b.lane[i])); }
static inline vi vi_nearest(vf x) { VF_EACH_LANE(vi, nearest_integer(x.lane[i])); }
static inline vf vf_of_integers(vi x) { VF_EACH_LANE(vf, (float)x.lane[i]); }
static inline vi vi_load_uint16(const uint16_t *p) { VF_EACH_LANE(vi, p[i]); }
static inline vi vi_and(vi a, vi b) { VF_EACH_LANE(vi, a.lane[i] & b.lane[i]); }
static inline vi vi_shift_left(vi x, int n) { VF_EACH_LANE(vi, (int32_t)((uint32_t)x.lane[i] << n)); }
static inline vi vi_shift_right(vi x, int n) { VF_EACH_LANE(vi, (int32_t)((uint32_t)x.lane[i] >> n)); }
static inline vf vf_of_bits(vi x) { VF_EACH_LANE(vf, float_of_bits((uint32_t)x.lane[i])); }
/* clang-format on */

static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) {
    for (int i = 0; i < VF_LANES && i < n; i++)
        ((uint8_t *)p)[i] = (uint8_t)x.lane[i];
}

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const uint8_t *a = (const uint8_t *)&codes;
    const int8_t *b = (const int8_t *)&weights;
    vi products = vi_splat(0);
    for (int i = 0; i < 4 * VF_LANES; i++)
        products.lane[i / 4] += a[i] * b[i];
    return vi_add(sums, products);
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}
