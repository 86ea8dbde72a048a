/* Vectors of VF_LANES floats in plain C99, as short loops that compilers turn into the CPU's own
 * vector instructions. docs/targets.md describes each function. */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    float lane[VF_LANES];
} vf;

typedef struct {
    int32_t lane[VF_LANES];
} vm;

/* Where it is not vectorised, a loop over lanes would keep a tile's sums in memory. */
#if !defined(__AVR__) && (defined(__OPTIMIZE_SIZE__) || !(defined(__SSE2__) || defined(__ARM_NEON)))
#define VF_OVER_SUMS VF_UNROLL
#else
#define VF_OVER_SUMS VF_KEEP_LOOP
#endif
#define VF_EACH_SUM(value)                                                                         \
    vf result;                                                                                     \
    VF_OVER_SUMS                                                                                   \
    for (int i = 0; i < VF_LANES; i++)                                                             \
        result.lane[i] = (value);                                                                  \
    return result

/* A function body that returns a `type` whose lane i is `value`. */
#define VF_EACH_LANE(type, value)                                                                  \
    type result;                                                                                   \
    VF_KEEP_LOOP                                                                                   \
    for (int i = 0; i < VF_LANES; i++)                                                             \
        result.lane[i] = (value);                                                                  \
    return result

static inline uint32_t bits_of_float(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Adding 1.5 * 2^23 leaves the nearest integer in the low bits: no call, and defined for NaN. */
static inline int32_t nearest_integer(float x) {
    return (int32_t)(bits_of_float(x + 12582912.0f) & 0x7fffff) - 0x400000;
}

static inline float power_of_two(int32_t power) {
    return float_of_bits((uint32_t)(power + 127) << 23);
}

/* In two steps, because 2^power alone may be out of range. */
static inline float times_power_of_two(float x, int32_t power) {
    return x * power_of_two(power / 2) * power_of_two(power - power / 2);
}

/* clang-format off */
static inline vm vm_and(vm a, vm b) { VF_EACH_LANE(vm, a.lane[i] & b.lane[i]); }
static inline vm vm_or(vm a, vm b) { VF_EACH_LANE(vm, a.lane[i] | b.lane[i]); }
static inline vm vm_not(vm a) { VF_EACH_LANE(vm, !a.lane[i]); }
static inline vm vm_splat(bool value) { VF_EACH_LANE(vm, value); }
static inline vm vm_first(ptrdiff_t n) { VF_EACH_LANE(vm, i < (int)n); }

static VF_TEMPLATE vf vf_splat(float x) { VF_EACH_SUM(x); }
static VF_TEMPLATE vf vf_load(const float *p) { VF_EACH_SUM(p[i]); }
static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) { VF_EACH_LANE(vf, i < n ? p[i * stride] : 0.0f); }
static inline vf vf_load_n(const float *p, ptrdiff_t n) { return n == VF_LANES ? vf_load(p) : vf_gather(p, 1, n); }

static VF_TEMPLATE vf vf_add(vf a, vf b) { VF_EACH_SUM(a.lane[i] + b.lane[i]); }
static inline vf vf_sub(vf a, vf b) { VF_EACH_LANE(vf, a.lane[i] - b.lane[i]); }
static VF_TEMPLATE vf vf_mul(vf a, vf b) { VF_EACH_SUM(a.lane[i] * b.lane[i]); }
static inline vf vf_div(vf a, vf b) { VF_EACH_LANE(vf, a.lane[i] / b.lane[i]); }
static VF_TEMPLATE vf vf_fma(vf a, vf b, vf c) { VF_EACH_SUM(a.lane[i] * b.lane[i] + c.lane[i]); }
static inline vf vf_neg(vf x) { VF_EACH_LANE(vf, -x.lane[i]); }
static inline vf vf_abs(vf x) { VF_EACH_LANE(vf, fabsf(x.lane[i])); }
static inline vf vf_sqrt(vf x) { VF_EACH_LANE(vf, sqrtf(x.lane[i])); }
static inline vf vf_floor(vf x) { VF_EACH_LANE(vf, floorf(x.lane[i])); }
static inline vf vf_ceil(vf x) { VF_EACH_LANE(vf, ceilf(x.lane[i])); }
static inline vf vf_round(vf x) { VF_EACH_LANE(vf, nearbyintf(x.lane[i])); }
static inline vf vf_copy_sign(vf magnitude, vf sign) { VF_EACH_LANE(vf, copysignf(magnitude.lane[i], sign.lane[i])); }
static inline vf vf_at_least(vf x, vf low) { VF_EACH_LANE(vf, low.lane[i] > x.lane[i] ? low.lane[i] : x.lane[i]); }
static inline vf vf_at_most(vf x, vf high) { VF_EACH_LANE(vf, high.lane[i] < x.lane[i] ? high.lane[i] : x.lane[i]); }

static inline vm vf_less(vf a, vf b) { VF_EACH_LANE(vm, a.lane[i] < b.lane[i]); }
static inline vm vf_less_equal(vf a, vf b) { VF_EACH_LANE(vm, a.lane[i] <= b.lane[i]); }
static inline vm vf_equal(vf a, vf b) { VF_EACH_LANE(vm, a.lane[i] == b.lane[i]); }
static inline vf vf_select(vm m, vf yes, vf no) { VF_EACH_LANE(vf, m.lane[i] ? yes.lane[i] : no.lane[i]); }

static inline vf vf_max(vf a, vf b) { return vf_select(vf_equal(a, a), vf_at_least(b, a), a); }
static inline vf vf_min(vf a, vf b) { return vf_select(vf_equal(a, a), vf_at_most(b, a), a); }

static inline vf vf_nearest(vf x) { VF_EACH_LANE(vf, (float)nearest_integer(x.lane[i])); }
static inline vf vf_scale(vf x, vf power) { VF_EACH_LANE(vf, times_power_of_two(x.lane[i], nearest_integer(power.lane[i]))); }
static inline vf vf_exponent(vf x) { VF_EACH_LANE(vf, (float)((int32_t)(bits_of_float(x.lane[i]) >> 23) - 127)); }
/* clang-format on */

static VF_TEMPLATE void vf_store(float *p, vf x) {
    VF_KEEP_LOOP
    for (int i = 0; i < VF_LANES; i++)
        p[i] = x.lane[i];
}

static inline void vf_store_n(float *p, vf x, ptrdiff_t n) {
    if (n == VF_LANES)
        vf_store(p, x);
    else
        for (int i = 0; i < VF_LANES && i < n; i++)
            p[i] = x.lane[i];
}

static inline float vf_sum(vf x) {
    float sum = x.lane[0];
    for (int i = 1; i < VF_LANES; i++)
        sum += x.lane[i];
    return sum;
}

static inline float vf_largest(vf x) {
    float largest = x.lane[0];
    for (int i = 1; i < VF_LANES; i++)
        largest = x.lane[i] > largest || isnan(x.lane[i]) ? x.lane[i] : largest;
    return largest;
}
