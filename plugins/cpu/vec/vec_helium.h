/* Vectors of 4 floats and of 4 int32s on Helium, which takes subnormal numbers for 0.
 * docs/targets.md describes each function. */
#include <arm_mve.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VF_LANES 4
#define VF_REGISTERS 8

typedef float32x4_t vf;
typedef int32x4_t vi;
typedef mve_pred16_t vm;

/* clang-format off */
static inline vm vm_splat(bool value) { return value ? 0xffff : 0; }
static inline vm vm_first(ptrdiff_t n) { return vctp32q((uint32_t)n); }
static inline vm vm_and(vm a, vm b) { return a & b; }
static inline vm vm_or(vm a, vm b) { return a | b; }
static inline vm vm_not(vm a) { return (vm)~a; }

static inline vf vf_splat(float x) { return vdupq_n_f32(x); }
static inline vf vf_load(const float *p) { return vldrwq_f32(p); }
static inline vf vf_load_n(const float *p, ptrdiff_t n) { return vldrwq_z_f32(p, vm_first(n)); }
static inline void vf_store(float *p, vf x) { vstrwq_f32(p, x); }
static inline void vf_store_n(float *p, vf x, ptrdiff_t n) { vstrwq_p_f32(p, x, vm_first(n)); }

static inline vf vf_add(vf a, vf b) { return vaddq_f32(a, b); }
static inline vf vf_sub(vf a, vf b) { return vsubq_f32(a, b); }
static inline vf vf_mul(vf a, vf b) { return vmulq_f32(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return vfmaq_f32(c, b, a); }
static inline vf vf_neg(vf x) { return vnegq_f32(x); }
static inline vf vf_abs(vf x) { return vabsq_f32(x); }
static inline vf vf_floor(vf x) { return vrndmq_f32(x); }
static inline vf vf_ceil(vf x) { return vrndpq_f32(x); }
static inline vf vf_round(vf x) { return vrndnq_f32(x); }
static inline vf vf_nearest(vf x) { return vf_round(x); }

/* Arm's "less" holds for NaN, and its "greater" does not. */
static inline vm vf_less(vf a, vf b) { return vcmpgtq_f32(b, a); }
static inline vm vf_less_equal(vf a, vf b) { return vcmpgeq_f32(b, a); }
static inline vm vf_equal(vf a, vf b) { return vcmpeqq_f32(a, b); }
static inline vf vf_select(vm m, vf yes, vf no) { return vpselq_f32(yes, no, m); }

static inline vf vf_at_least(vf x, vf low) { return vf_select(vf_less(x, low), low, x); }
static inline vf vf_at_most(vf x, vf high) { return vf_select(vf_less(high, x), high, x); }
static inline vf vf_max(vf a, vf b) { return vf_select(vf_equal(a, a), vf_at_least(b, a), a); }
static inline vf vf_min(vf a, vf b) { return vf_select(vf_equal(a, a), vf_at_most(b, a), a); }
static inline vf vf_div(vf a, vf b) { return (vf){a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3]}; }
static inline vf vf_sqrt(vf x) { return (vf){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])}; }
static inline float vf_sum(vf x) { return (x[0] + x[1]) + (x[2] + x[3]); }
static inline float vf_largest(vf x) { return vf_equal(x, x) == 0xffff ? vmaxnmvq_f32(x[0], x) : vf_sum(x); }

static inline vi vi_splat(int32_t x) { return vdupq_n_s32(x); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { return vldrwq_z_s32(p, vm_first(n)); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return vldrbq_z_s32(p, vm_first(n)); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return vreinterpretq_s32_u32(vldrbq_z_u32(p, vm_first(n))); }
static inline vi vi_load_uint16(const uint16_t *p) { return vreinterpretq_s32_u32(vldrhq_u32(p)); }
static inline vi vi_add(vi a, vi b) { return vaddq_s32(a, b); }
static inline vi vi_and(vi a, vi b) { return vandq_s32(a, b); }
static inline vi vi_shift_left(vi x, int n) { return vshlq_r_s32(x, n); }
static inline vi vi_shift_right(vi x, int n) { return vreinterpretq_s32_u32(vshlq_r_u32(vreinterpretq_u32_s32(x), -n)); }
static inline vf vf_of_integers(vi x) { return vcvtq_f32_s32(x); }
static inline vf vf_of_bits(vi x) { return vreinterpretq_f32_s32(x); }
/* clang-format on */

static inline vf vf_copy_sign(vf magnitude, vf sign) {
    return vreinterpretq_f32_u32(vsriq_n_u32(vreinterpretq_u32_f32(sign),
                                             vshlq_n_u32(vreinterpretq_u32_f32(magnitude), 1), 1));
}

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1)
        return vf_load_n(p, n);
    return (vf){p[0], n > 1 ? p[stride] : 0, n > 2 ? p[2 * stride] : 0, n > 3 ? p[3 * stride] : 0};
}

static inline vf vf_power_of_two(vi power) {
    return vf_of_bits(vshlq_n_s32(vaddq_n_s32(power, 127), 23));
}

/* In two steps, because 2^power alone may be out of range. */
static inline vf vf_scale(vf x, vf power) {
    const vi whole = vcvtq_s32_f32(power), half = vshrq_n_s32(whole, 1);
    return vf_mul(vf_mul(x, vf_power_of_two(half)), vf_power_of_two(vsubq_s32(whole, half)));
}

static inline vf vf_exponent(vf x) {
    return vf_sub(vcvtq_f32_u32(vshrq_n_u32(vreinterpretq_u32_f32(x), 23)), vf_splat(127.0f));
}
