/* The microkernels of cores with the DSP extension, which multiplies pairs of 16-bit numbers. Those
 * that need every register are whole functions in assembly. */
#ifndef __ARM_FEATURE_DSP
#error "these kernels need the DSP extension: check -mcpu, or run onnxcc with --target cortex-m3"
#endif

#include <arm_acle.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "assembly.h"
#include "mcu_shapes.h"

#define TILE_PIXELS 3

static VF_TEMPLATE uint32_t load_four(const void *p) {
    uint32_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

static VF_TEMPLATE void store_four(void *p, uint32_t word) {
    memcpy(p, &word, sizeof word);
}

/* Copies `rows` runs of `bytes`, which are both above 0. */
static VF_SHARED void copy_codes(int8_t *to, ptrdiff_t to_step, const int8_t *from,
                                 ptrdiff_t from_step, ptrdiff_t rows, ptrdiff_t bytes,
                                 uint32_t flips) {
    for (;; to += to_step, from += from_step) {
        if (bytes >= 4) { /* the last word may overlap the one before */
            int8_t *next = to;
            const int8_t *source = from;
            for (const int8_t *end = from + (bytes & ~7); source != end; next += 8, source += 8) {
                store_four(next, load_four(source) ^ flips);
                store_four(next + 4, load_four(source + 4) ^ flips);
            }
            if (bytes & 4)
                store_four(next, load_four(source) ^ flips);
            if (bytes & 3)
                store_four(to + bytes - 4, load_four(from + bytes - 4) ^ flips);
        } else {
            for (ptrdiff_t i = 0; i < bytes; i++)
                to[i] = (int8_t)(from[i] ^ (int8_t)(flips >> 8 * i));
        }
        if (--rows == 0)
            return;
    }
}

/* `to` has room for whole steps. */
static inline void fill_codes(int8_t *to, uint32_t word, ptrdiff_t bytes) {
    for (const int8_t *const end = to + bytes; to < end; to += 8)
        __asm__("str %1, [%0]\n\tstr %1, [%0, #4]" : : "r"(to), "r"(word) : "memory");
}

/* Four codes become two words: the even codes, and the odd ones. */
static VF_TEMPLATE void widen_four(int32_t *to, const int8_t *from, ptrdiff_t size) {
    if (size == 1)
        __asm__("sxtb16 %0, %2\n\tsxtb16 %1, %2, ror #8"
                : "=&r"(to[0]), "=r"(to[1])
                : "r"(load_four(from)));
    else
        __asm__("pkhbt %0, %2, %3, lsl #16\n\tpkhtb %1, %3, %2, asr #16"
                : "=&r"(to[0]), "=r"(to[1])
                : "r"(load_four(from)), "r"(load_four(from + 4)));
}

/* Windows are prepared as [depth / 4][pixel][2]. */
static VF_TEMPLATE void widen_window(const code_tile *tile, int pixel, int pixels,
                                     const int8_t *from, ptrdiff_t size) {
    int32_t *to = tile->prepared + 2 * pixel;
    for (const int8_t *end = from + tile->bytes; from < end; from += 8 * size, to += 4 * pixels) {
        widen_four(to, from, size);
        widen_four(to + 2 * pixels, from + 4 * size, size);
    }
}

static inline void take_window(code_tile *tile, int pixel, const int8_t *window) {
    widen_window(tile, pixel, TILE_PIXELS, window, 1);
}

static inline void take_window_16(code_tile *tile, int pixel, const int8_t *window) {
    widen_window(tile, pixel, TILE_PIXELS, window, 2);
}

static inline void take_row(code_tile *tile, int pixel, const int8_t *window) {
    widen_window(tile, pixel, 1, window, 1);
}

static inline void take_row_16(code_tile *tile, int pixel, const int8_t *window) {
    widen_window(tile, pixel, 1, window, 2);
}

#define DSP_WIDEN_WEIGHTS                                                                          \
    "ldrd r10, r11, [r2], #8\n"                                                                    \
    "sxtb16 r12, r10, ror #8\n sxtb16 r10, r10\n"                                                  \
    "sxtb16 lr, r11, ror #8\n sxtb16 r11, r11\n"
#define DSP_MULTIPLY(first, second)                                                                \
    "smlad " first ", r0, r10, " first "\n smlad " second ", r0, r11, " second "\n"                \
    "smlad " first ", r3, r12, " first "\n smlad " second ", r3, lr, " second "\n"
#define DSP_LOAD_CODES "ldrd r0, r3, [r1], #8\n"

/* Three pixels by two filters. */
static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_tile *tile,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED ptrdiff_t count) {
    /* clang-format off */
    __asm__("push {r4-r11, lr}\n"
            "add r3, r3, r3, lsl #1\n add r3, r0, r3, lsl #2\n ldrd r1, r4, [r1]\n"
            "push {r0, r1, r3, r4}\n" /* the starts and the ends of the sums and the windows */
            "1: ldrd r4, r7, [r2], #8\n"
            "mov r5, r4\n mov r6, r4\n mov r8, r7\n mov r9, r7\n"
            "2: .rept 2\n"
            DSP_WIDEN_WEIGHTS
            DSP_LOAD_CODES DSP_MULTIPLY("r4", "r7")
            DSP_LOAD_CODES DSP_MULTIPLY("r5", "r8")
            DSP_LOAD_CODES DSP_MULTIPLY("r6", "r9")
            ".endr\n"
            "ldr r0, [sp, #12]\n cmp r1, r0\n bne 2b\n"
            "ldm sp, {r0, r1, r3}\n"
            "stm r0!, {r4-r9}\n str r0, [sp]\n"
            "cmp r0, r3\n blo 1b\n"
            "mov r0, r2\n add sp, #16\n"
            "pop {r4-r11, pc}\n");
    /* clang-format on */
}

static CODE_ASSEMBLY const uint32_t *sum_row(CODE_UNUSED int32_t *sums,
                                             CODE_UNUSED const code_tile *row,
                                             CODE_UNUSED const uint32_t *w,
                                             CODE_UNUSED ptrdiff_t count) {
    /* clang-format off */
    __asm__("push {r4-r11, lr}\n"
            "mov r9, r0\n add r3, r0, r3, lsl #2\n ldrd r1, r8, [r1]\n"
            "push {r1, r3}\n"
            "1: ldm r2!, {r4-r7}\n"
            "2: .rept 2\n"
            DSP_LOAD_CODES
            DSP_WIDEN_WEIGHTS DSP_MULTIPLY("r4", "r5")
            DSP_WIDEN_WEIGHTS DSP_MULTIPLY("r6", "r7")
            ".endr\n"
            "cmp r1, r8\n bne 2b\n"
            "ldrd r1, r3, [sp]\n stm r9!, {r4-r7}\n"
            "cmp r9, r3\n blo 1b\n"
            "mov r0, r2\n add sp, #8\n"
            "pop {r4-r11, pc}\n");
    /* clang-format on */
}

/* Once prepared, both widths are the same. */
#define sum_tiles_16 sum_tiles
#define sum_row_16 sum_row

#define DSP_FOLDED(sum, weights)                                                                   \
    "smlad " sum ", r3, " weights ", " sum "\n sxtb16 " weights ", " weights "\n"                  \
    "smlad " sum ", r12, " weights ", " sum "\n"

/* As sum_row, with half the widening and no scratch; fold_filter_groups says how. */
static CODE_ASSEMBLY const uint32_t *sum_folded_row(CODE_UNUSED int32_t *sums,
                                                    CODE_UNUSED const code_tile *row,
                                                    CODE_UNUSED const uint32_t *w,
                                                    CODE_UNUSED ptrdiff_t count) {
    /* clang-format off */
    __asm__("push {r4-r11, lr}\n"
            "add r3, r0, r3, lsl #2\n ldr lr, [r1, #20]\n ldr r1, [r1, #8]\n add lr, r1\n"
            "push {r1, r3}\n"
            "1: ldm r2!, {r4-r7}\n"
            "2: .rept 2\n"
            "ldr r12, [r1], #4\n eor r12, r12, #0x00800080\n uxtb16 r3, r12\n mvn r3, r3\n"
            "ldm r2!, {r8-r11}\n"
            DSP_FOLDED("r4", "r8") DSP_FOLDED("r5", "r9")
            DSP_FOLDED("r6", "r10") DSP_FOLDED("r7", "r11")
            ".endr\n"
            "cmp r1, lr\n bne 2b\n"
            "asr r4, r4, #8\n asr r5, r5, #8\n asr r6, r6, #8\n asr r7, r7, #8\n"
            "ldrd r1, r3, [sp]\n stm r0!, {r4-r7}\n"
            "cmp r0, r3\n blo 1b\n"
            "mov r0, r2\n add sp, #8\n"
            "pop {r4-r11, pc}\n");
    /* clang-format on */
}

/* Most layers have factors below a half and use the whole range of codes. Then the zero point goes
 * into the multiplication, and the bounds are a saturation. */
static VF_TEMPLATE bool scales_quickly(const code_scaling *scaling) {
    return scaling->shift == 32 && scaling->high - scaling->low == 255;
}

static VF_TEMPLATE int8_t quick_code(int32_t sum, int32_t multiplier, int32_t above_low,
                                     int32_t low) {
    int32_t code;
    __asm__("smmlar %0, %1, %2, %3\n\tusat %0, #8, %0"
            : "=r"(code)
            : "r"(sum), "r"(multiplier), "r"(above_low));
    return (int8_t)(code + low);
}

static inline void finish_row(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                              ptrdiff_t count, const code_scaling *scaling) {
    const int32_t low = scaling->low, above_low = scaling->zero - low;
    if (scales_quickly(scaling))
        for (ptrdiff_t i = 0; i < count; i++)
            y[i] = quick_code(sums[i], multipliers[i], above_low, low);
    else
        scale_sums(y, sums, 1, multipliers, count, scaling);
}

static VF_SHARED void finish_tiles(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                   const int32_t *multipliers, ptrdiff_t count,
                                   const code_scaling *scaling) {
    const int32_t low = scaling->low, above_low = scaling->zero - low;
    const ptrdiff_t quick = scales_quickly(scaling) ? count & ~1 : 0;
    int8_t *a = y[0] + first, *b = y[1] + first, *c = y[2] + first;
    for (const int32_t *end = multipliers + quick; multipliers < end; multipliers += 2, sums += 6) {
        const int32_t even = multipliers[0], odd = multipliers[1];
        *a++ = quick_code(sums[0], even, above_low, low);
        *b++ = quick_code(sums[1], even, above_low, low);
        *c++ = quick_code(sums[2], even, above_low, low);
        *a++ = quick_code(sums[3], odd, above_low, low);
        *b++ = quick_code(sums[4], odd, above_low, low);
        *c++ = quick_code(sums[5], odd, above_low, low);
    }
    for (int i = 0; quick < count && i < TILE_PIXELS; i++)
        scale_sums(y[i] + first + quick, sums + i, TILE_PIXELS, multipliers, count - quick,
                   scaling);
}

static inline bool suits_nine_taps(const code_scaling *scaling, const conv_shape *shape) {
    return scales_quickly(scaling) && shape->kernel_height * shape->kernel_width == 9;
}

#define DSP_TAP(widen, x, w)                                                                       \
    widen " r12, " x "\n sxtb16 lr, " w                                                            \
          "\n smlabb r4, r12, lr, r4\n smlatt r6, r12, lr, r6\n" widen " r12, " x                  \
          ", ror #8\n sxtb16 lr, " w ", ror #8\n"                                                  \
          "smlabb r5, r12, lr, r5\n smlatt r7, r12, lr, r7\n"
#define DSP_CODE(sum, multiplier)                                                                  \
    "smmlar " sum ", " sum ", " multiplier ", r12\n usat " sum ", #8, " sum "\n"                   \
    "add " sum ", lr\n strb " sum ", [r0], #1\n"
/* clang-format off */
#define DSP_NINE_TAPS(widen)                                                                       \
    "push {r4-r11, lr}\n"                                                                          \
    "ldrd r4, r5, [r3, #16]\n sub r4, r5\n ldrd r6, r3, [r3]\n add r6, r0\n"                       \
    "push {r4-r6}\n" /* the zero point above the lowest code, that code, and the end */            \
    "1: ldm r2!, {r4-r7, r10}\n ldr r8, [r1]\n"                                                    \
    DSP_TAP(widen, "r8", "r10")                                                                    \
    ".irp at, 4, 12, 20, 28\n"                                                                     \
    "ldrd r8, r9, [r3, #\\at]\n ldr r8, [r1, r8]\n ldr r9, [r1, r9]\n ldrd r10, r11, [r2], #8\n"   \
    DSP_TAP(widen, "r8", "r10") DSP_TAP(widen, "r9", "r11")                                        \
    ".endr\n"                                                                                      \
    "ldm r2!, {r8-r11}\n ldrd r12, lr, [sp]\n"                                                     \
    DSP_CODE("r4", "r8") DSP_CODE("r5", "r9") DSP_CODE("r6", "r10") DSP_CODE("r7", "r11")          \
    "add r1, #4\n ldr r4, [sp, #8]\n cmp r0, r4\n bne 1b\n"                                        \
    "add sp, #12\n pop {r4-r11, pc}\n"
/* clang-format on */

static CODE_ASSEMBLY void filter_nine_int8(CODE_UNUSED int8_t *y, CODE_UNUSED uintptr_t x,
                                           CODE_UNUSED const uint32_t *w,
                                           CODE_UNUSED const tap_job *job) {
    __asm__(DSP_NINE_TAPS("sxtb16"));
}

static CODE_ASSEMBLY void filter_nine_uint8(CODE_UNUSED int8_t *y, CODE_UNUSED uintptr_t x,
                                            CODE_UNUSED const uint32_t *w,
                                            CODE_UNUSED const tap_job *job) {
    __asm__(DSP_NINE_TAPS("uxtb16"));
}

/* A block of channels, as signed codes. */
typedef uint32_t channel_codes;

static inline channel_codes load_channels(const int8_t *x, ptrdiff_t flip) {
    return load_four(x) ^ word_of(flip, 1);
}

static inline channel_codes larger_codes(channel_codes a, channel_codes b) {
    channel_codes larger;
    __asm__("ssub8 %0, %1, %2\n\tsel %0, %1, %2" : "=&r"(larger) : "r"(a), "r"(b) : "cc");
    return larger;
}

static inline void store_codes(int8_t *y, channel_codes codes, ptrdiff_t flip) {
    store_four(y, codes ^ word_of(flip, 1));
}

/* See sum_terms. `y` may be `a` or `b`. */
static inline void sum_code_rows(int8_t *y, const int8_t *a, const int8_t *b, ptrdiff_t count,
                                 const sum_terms *given) {
    const sum_terms t = *given;
    const int32_t offset = t.offset - t.low * (INT32_C(1) << t.shift), most = t.high - t.low;
    for (const int8_t *const end = a + count; a < end; a++, b++) {
        const int32_t sum = (*a ^ t.a_flip) * t.a_weight + (*b ^ t.b_flip) * t.b_weight + offset;
        const int32_t code = (int32_t)__usat(sum >> t.shift, 8);
        *y++ = (int8_t)((code < most ? code : most) + t.low);
    }
}
