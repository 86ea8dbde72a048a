/* AVX-512's dot products of bfloat16 pairs. They are in assembly, which needs no flag, so the CPU
 * is asked unless the flags promise them. */
#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512BF16__) || ((__GNUC__ >= 11 || __clang_major__ >= 12) && !defined(_MSC_VER))
#define VF_MAY_DOT_BFLOATS

static inline int vf_dots_bfloats(void) {
#ifdef __AVX512BF16__
    return 1;
#else
    return __builtin_cpu_supports("avx512bf16");
#endif
}

static inline vf vf_dot_bfloats(vf sums, vi a, vi b) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}

static inline vi vi_bfloats(vf first, vf second) {
    vi pairs;
    __asm__("vcvtne2ps2bf16 %1, %2, %0" : "=v"(pairs) : "v"(first), "v"(second));
    return pairs;
}
#endif
