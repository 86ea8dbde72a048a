/* Vectors of 4 floats on 64-bit Arm. docs/targets.md describes each function. */
#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>

#define VF_LANES 4
#define VF_REGISTERS 32

typedef float32x4_t vf;
typedef uint32x4_t vm;

static inline vm vm_first(ptrdiff_t n) {
    const int32_t lanes[] = {0, 1, 2, 3};
    return vcltq_s32(vld1q_s32(lanes), vdupq_n_s32((int32_t)n));
}

/* clang-format off */
static inline vm vm_splat(bool value) { return vdupq_n_u32(value ? 0xffffffff : 0); }
static inline vm vm_and(vm a, vm b) { return vandq_u32(a, b); }
static inline vm vm_or(vm a, vm b) { return vorrq_u32(a, b); }
static inline vm vm_not(vm a) { return vmvnq_u32(a); }

static inline vf vf_splat(float x) { return vdupq_n_f32(x); }
static inline vf vf_load(const float *p) { return vld1q_f32(p); }
static inline void vf_store(float *p, vf x) { vst1q_f32(p, x); }

static inline vf vf_add(vf a, vf b) { return vaddq_f32(a, b); }
static inline vf vf_sub(vf a, vf b) { return vsubq_f32(a, b); }
static inline vf vf_mul(vf a, vf b) { return vmulq_f32(a, b); }
static inline vf vf_div(vf a, vf b) { return vdivq_f32(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return vfmaq_f32(c, a, b); }
static inline vf vf_neg(vf x) { return vnegq_f32(x); }
static inline vf vf_abs(vf x) { return vabsq_f32(x); }
static inline vf vf_sqrt(vf x) { return vsqrtq_f32(x); }
static inline vf vf_floor(vf x) { return vrndmq_f32(x); }
static inline vf vf_ceil(vf x) { return vrndpq_f32(x); }
static inline vf vf_round(vf x) { return vrndnq_f32(x); }
static inline vf vf_nearest(vf x) { return vf_round(x); }
static inline vf vf_copy_sign(vf magnitude, vf sign) { return vbslq_f32(vdupq_n_u32(0x80000000), sign, magnitude); }
static inline vf vf_max(vf a, vf b) { return vmaxq_f32(a, b); }
static inline vf vf_min(vf a, vf b) { return vminq_f32(a, b); }
static inline vf vf_at_least(vf x, vf low) { return vf_max(x, low); }
static inline vf vf_at_most(vf x, vf high) { return vf_min(x, high); }

static inline vm vf_less(vf a, vf b) { return vcltq_f32(a, b); }
static inline vm vf_less_equal(vf a, vf b) { return vcleq_f32(a, b); }
static inline vm vf_equal(vf a, vf b) { return vceqq_f32(a, b); }
static inline vf vf_select(vm m, vf yes, vf no) { return vbslq_f32(m, yes, no); }

static inline float vf_sum(vf x) { return vaddvq_f32(x); }
static inline float vf_largest(vf x) { return vmaxvq_f32(x); }
/* clang-format on */

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1 && n == VF_LANES)
        return vf_load(p);
    const float lanes[] = {p[0], n > 1 ? p[stride] : 0, n > 2 ? p[2 * stride] : 0,
                           n > 3 ? p[3 * stride] : 0};
    return vf_load(lanes);
}

static inline vf vf_load_n(const float *p, ptrdiff_t n) {
    return vf_gather(p, 1, n);
}

static inline void vf_store_n(float *p, vf x, ptrdiff_t n) {
    if (n == VF_LANES) {
        vf_store(p, x);
        return;
    }
    vst1q_lane_f32(p, x, 0);
    if (n > 1)
        vst1q_lane_f32(p + 1, x, 1);
    if (n > 2)
        vst1q_lane_f32(p + 2, x, 2);
}

static inline vf vf_power_of_two(int32x4_t power) {
    const uint32x4_t biased = vaddq_u32(vreinterpretq_u32_s32(power), vdupq_n_u32(127));
    return vreinterpretq_f32_u32(vshlq_n_u32(biased, 23));
}

/* In two steps, because 2^power alone may be out of range. */
static inline vf vf_scale(vf x, vf power) {
    const int32x4_t whole = vcvtq_s32_f32(power), half = vshrq_n_s32(whole, 1);
    return vf_mul(vf_mul(x, vf_power_of_two(half)), vf_power_of_two(vsubq_s32(whole, half)));
}

static inline vf vf_exponent(vf x) {
    return vf_sub(vcvtq_f32_u32(vshrq_n_u32(vreinterpretq_u32_f32(x), 23)), vf_splat(127.0f));
}

#define VF_ZIPS

static inline void vf_zip(vf both[2], vf a, vf b) {
    both[0] = vzip1q_f32(a, b);
    both[1] = vzip2q_f32(a, b);
}
