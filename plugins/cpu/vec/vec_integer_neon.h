/* Vectors of 4 int32s on 64-bit Arm, and their products of bytes. */
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

#ifdef __ARM_BIG_ENDIAN
#error "the NEON kernels need little-endian order: run onnxcc with --target generic"
#endif

#define VI_SIGNED_CODES 1

typedef int32x4_t vi;

static inline uint8x8_t vi_first_bytes(const void *p, ptrdiff_t n) {
    uint32_t bytes = 0;
    if (n == VF_LANES)
        memcpy(&bytes, p, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            bytes |= (uint32_t)((const uint8_t *)p)[i] << 8 * i;
    return vreinterpret_u8_u32(vdup_n_u32(bytes));
}

/* clang-format off */
static inline vi vi_splat(int32_t x) { return vdupq_n_s32(x); }
static inline vi vi_load(const void *p) { return vreinterpretq_s32_s8(vld1q_s8((const int8_t *)p)); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(vi_first_bytes(p, n))))); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vi_first_bytes(p, n))))); }
static inline void vi_store(int32_t *p, vi x) { vst1q_s32(p, x); }
static inline vi vi_add(vi a, vi b) { return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b))); }
static inline vi vi_mul(vi a, vi b) { return vreinterpretq_s32_u32(vmulq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b))); }
static inline vi vi_nearest(vf x) { return vcvtnq_s32_f32(x); }
static inline vf vf_of_integers(vi x) { return vcvtq_f32_s32(x); }
static inline vi vi_load_uint16(const uint16_t *p) { return vreinterpretq_s32_u32(vmovl_u16(vld1_u16(p))); }
static inline vi vi_and(vi a, vi b) { return vandq_s32(a, b); }
static inline vi vi_flip_signs(vi bytes) { return veorq_s32(bytes, vreinterpretq_s32_u8(vdupq_n_u8(0x80))); }
static inline vi vi_shift_left(vi x, int n) { return vshlq_s32(x, vdupq_n_s32(n)); }
static inline vi vi_shift_right(vi x, int n) { return vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(x), vdupq_n_s32(-n))); }
static inline vf vf_of_bits(vi x) { return vreinterpretq_f32_s32(x); }
static inline vf vf_load_halves(const uint16_t *p) { return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(p))); }
/* clang-format on */

static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) {
    if (n == VF_LANES)
        return vi_load(p);
    const int32_t lanes[] = {p[0], n > 1 ? p[1] : 0, n > 2 ? p[2] : 0, 0};
    return vi_load(lanes);
}

static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) {
    int32_t lanes[VF_LANES];
    vi_store(n == VF_LANES ? p : lanes, x);
    for (ptrdiff_t i = 0; n < VF_LANES && i < n; i++)
        p[i] = lanes[i];
}

static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) {
    const int16x4_t halves = vmovn_s32(x);
    const uint32_t bytes =
        vget_lane_u32(vreinterpret_u32_s8(vmovn_s16(vcombine_s16(halves, halves))), 0);
    if (n == VF_LANES)
        memcpy(p, &bytes, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            ((uint8_t *)p)[i] = (uint8_t)(bytes >> 8 * i);
}

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const int8x16_t a = vreinterpretq_s8_s32(codes), b = vreinterpretq_s8_s32(weights);
#if defined(__ARM_FEATURE_DOTPROD)
    return vdotq_s32(sums, a, b);
#else
    const vi low = vpaddlq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)));
    return vi_add(sums, vpaddq_s32(low, vpaddlq_s16(vmull_high_s8(a, b))));
#endif
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}

static inline void vf_store_halves(uint16_t *p, vf x) {
    vst1_u16(p, vreinterpret_u16_f16(vcvt_f16_f32(x)));
}
