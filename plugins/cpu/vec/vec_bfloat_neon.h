/* Arm's dot products of bfloat16 pairs, where the flags allow them. */
#include <arm_neon.h>

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
#define VF_MAY_DOT_BFLOATS

static inline int vf_dots_bfloats(void) {
    return 1;
}

static inline vf vf_dot_bfloats(vf sums, vi a, vi b) {
    return vbfdotq_f32(sums, vreinterpretq_bf16_s32(a), vreinterpretq_bf16_s32(b));
}

static inline vi vi_bfloats(vf first, vf second) {
    return vreinterpretq_s32_bf16(vcvtq_high_bf16_f32(vcvtq_low_bf16_f32(first), second));
}
#endif
