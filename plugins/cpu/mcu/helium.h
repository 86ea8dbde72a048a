/* The microkernels of cores with Helium, which multiplies 16 bytes by 16 and adds them up in an
 * even register. Loads and multiplications alternate, so that they overlap. */
#ifndef __ARM_FEATURE_MVE
#error "these kernels need Helium: check -mcpu and -mfloat-abi, or run onnxcc with another --target"
#endif

#include <arm_mve.h>
#include <stdbool.h>
#include <stdint.h>

#include "assembly.h"
#include "mcu_shapes.h"

#define TILE_PIXELS 3
#define STEP_BYTES(size) 16
#define WINDOW_ROOM(pixel) (pixel)
#define UNROLL_PIXELS VF_UNROLL
#define ROW_CHUNK CHUNK_FILTERS
#define CODE_CHANNELS 8

#define HELIUM_COPY(change)                                                                        \
    "1: mov %[source], %[from]\n mov %[next], %[to]\n dlstp.8 lr, %[bytes]\n"                      \
    "2: vldrb.8 q0, [%[source]], #16\n" change "vstrb.8 q0, [%[next]], #16\n letp lr, 2b\n"        \
    "add %[from], %[from_step]\n add %[to], %[to_step]\n subs %[rows], #1\n bne 1b"

/* Copies `rows` runs of `bytes`, which are both above 0. */
static VF_TEMPLATE void copy_codes(int8_t *to, ptrdiff_t to_step, const int8_t *from,
                                   ptrdiff_t from_step, ptrdiff_t rows, ptrdiff_t bytes,
                                   uint32_t flips) {
    uintptr_t source, next;
    if (flips)
        __asm__ volatile(HELIUM_COPY("veor q0, q0, %q[flips]\n")
                         : [to] "+r"(to), [from] "+r"(from), [rows] "+r"(rows),
                           [source] "=&r"(source), [next] "=&r"(next)
                         : [to_step] "r"(to_step), [from_step] "r"(from_step), [bytes] "r"(bytes),
                           [flips] "w"(vdupq_n_u32(flips))
                         : "lr", "d0", "d1", "cc", "memory");
    else
        __asm__ volatile(HELIUM_COPY("")
                         : [to] "+r"(to), [from] "+r"(from), [rows] "+r"(rows),
                           [source] "=&r"(source), [next] "=&r"(next)
                         : [to_step] "r"(to_step), [from_step] "r"(from_step), [bytes] "r"(bytes)
                         : "lr", "d0", "d1", "cc", "memory");
}

/* `to` has room for whole steps. */
static inline void fill_codes(int8_t *to, uint32_t word, ptrdiff_t bytes) {
    const uint32x4_t codes = vdupq_n_u32(word);
    __asm__ volatile("dls lr, %[steps]\n 1: vstrb.8 %q[codes], [%[to]], #16\n le lr, 1b"
                     : [to] "+r"(to)
                     : [steps] "r"((bytes + 15) >> 4), [codes] "w"(codes)
                     : "lr", "memory");
}

static inline void take_window(code_tile *tile, int pixel, const int8_t *window) {
    tile->window[pixel] = window;
}

#define take_window_16 take_window
#define take_row take_window
#define take_row_16 take_window

/* The loop at 2 takes two steps, so an odd number of steps enters it halfway, at 3. From the bytes
 * of a window in lr, this leaves the iterations there, and where to enter in r11. */
#define HELIUM_PLAN_LOOP                                                                           \
    "adr.w r11, 2f + 1\n tst lr, #16\n it ne\n addne r11, r11, #3f - 2f\n"                         \
    "add lr, lr, #16\n lsr lr, lr, #5\n"

/* clang-format off */
#define HELIUM_TILE_STEP(weights, codes, multiply)                                                 \
    weights("q0") codes " q2, [r1], #16\n" multiply " r0, q2, q0\n"                                \
    weights("q1") multiply " r2, q2, q1\n"                                                         \
    codes " q3, [r3], #16\n" multiply " r4, q3, q0\n"                                              \
    codes " q2, [r5], #16\n" multiply " r6, q3, q1\n"                                              \
    multiply " r8, q2, q0\n" multiply " r10, q2, q1\n"
/* Three pixels by two filters, into sums[pixel][CHUNK_FILTERS]. */
#define HELIUM_TILES(step)                                                                         \
    "push {r4-r11, lr}\n"                                                                          \
    "mov r9, r0\n mov r7, r2\n add r12, r0, r3, lsl #2\n"                                          \
    "add r1, #8\n ldm r1, {r1, r3, r5, lr}\n" HELIUM_PLAN_LOOP "push {r1, r3, r5, lr}\n"           \
    "1: ldm sp, {r1, r3, r5, lr}\n"                                                                \
    "ldrd r4, r6, [r7]\n ldrd r8, r10, [r7]\n ldrd r0, r2, [r7], #8\n bx r11\n"                    \
    "2:" step "3:" step "le lr, 2b\n"                                                              \
    "strd r4, r6, [r9, #128]\n strd r8, r10, [r9, #256]\n strd r0, r2, [r9], #8\n"                 \
    "cmp r9, r12\n blo 1b\n"                                                                       \
    "mov r0, r7\n add sp, #16\n pop {r4-r11, pc}\n"
#define HELIUM_ROW_STEP(weights, codes, multiply)                                                  \
    codes " q0, [r1], #16\n"                                                                       \
    weights("q1") multiply " r4, q0, q1\n" weights("q2") multiply " r6, q0, q2\n"                  \
    weights("q1") multiply " r8, q0, q1\n" weights("q2") multiply " r10, q0, q2\n"
#define HELIUM_ROW(step)                                                                           \
    "push {r4-r11, lr}\n"                                                                          \
    "mov r7, r2\n add r3, r0, r3, lsl #2\n"                                                        \
    "ldr lr, [r1, #20]\n ldr r1, [r1, #8]\n" HELIUM_PLAN_LOOP "push {r1, lr}\n"                    \
    "1: ldrd r1, lr, [sp]\n ldm r7!, {r4, r6, r8, r10}\n bx r11\n"                                 \
    "2:" step "3:" step "le lr, 2b\n"                                                              \
    "stm r0!, {r4, r6, r8, r10}\n cmp r0, r3\n blo 1b\n"                                           \
    "mov r0, r7\n add sp, #8\n pop {r4-r11, pc}\n"
/* clang-format on */
#define HELIUM_WEIGHTS(to) "vldrb.8 " to ", [r7], #16\n"
#define HELIUM_WIDE_WEIGHTS(to) "vldrb.s16 " to ", [r7], #8\n"

static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_tile *tile,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED ptrdiff_t count) {
    __asm__(HELIUM_TILES(HELIUM_TILE_STEP(HELIUM_WEIGHTS, "vldrb.8", "vmlava.s8")));
}

static CODE_ASSEMBLY const uint32_t *sum_tiles_16(CODE_UNUSED int32_t *sums,
                                                  CODE_UNUSED const code_tile *tile,
                                                  CODE_UNUSED const uint32_t *w,
                                                  CODE_UNUSED ptrdiff_t count) {
    __asm__(HELIUM_TILES(HELIUM_TILE_STEP(HELIUM_WIDE_WEIGHTS, "vldrh.16", "vmlava.s16")));
}

static CODE_ASSEMBLY const uint32_t *sum_row(CODE_UNUSED int32_t *sums,
                                             CODE_UNUSED const code_tile *row,
                                             CODE_UNUSED const uint32_t *w,
                                             CODE_UNUSED ptrdiff_t count) {
    __asm__(HELIUM_ROW(HELIUM_ROW_STEP(HELIUM_WEIGHTS, "vldrb.8", "vmlava.s8")));
}

static CODE_ASSEMBLY const uint32_t *sum_row_16(CODE_UNUSED int32_t *sums,
                                                CODE_UNUSED const code_tile *row,
                                                CODE_UNUSED const uint32_t *w,
                                                CODE_UNUSED ptrdiff_t count) {
    __asm__(HELIUM_ROW(HELIUM_ROW_STEP(HELIUM_WIDE_WEIGHTS, "vldrh.16", "vmlava.s16")));
}

#define HELIUM_CLAMP "vmax.s32 q0, q0, %q[low]\n vmin.s32 q0, q0, %q[high]\n"
#define HELIUM_FINISH_ROW(store)                                                                   \
    __asm__ volatile(                                                                              \
        "dlstp.32 lr, %[count]\n"                                                                  \
        "1: vldrw.32 q0, [%[sums]], #16\n vqshl.s32 q0, %[left]\n"                                 \
        "vldrw.32 q1, [%[factors]], #16\n vrmulh.s32 q0, q0, q1\n"                                 \
        "vadd.i32 q0, q0, %[zero]\n" HELIUM_CLAMP store "letp lr, 1b"                              \
        : [sums] "+r"(sums), [factors] "+r"(multipliers), [y] "+l"(y)                              \
        : [count] "r"(count), [left] "r"(32 - scaling->shift), [zero] "r"(scaling->zero),          \
          [low] "w"(vdupq_n_s32(scaling->low)), [high] "w"(vdupq_n_s32(scaling->high))             \
        : "lr", "d0", "d1", "d2", "d3", "memory")

static inline void finish_row(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                              ptrdiff_t count, const code_scaling *scaling) {
    HELIUM_FINISH_ROW("vstrb.32 q0, [%[y]], #4\n");
}

static inline void finish_row_16(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                                 ptrdiff_t count, const code_scaling *scaling) {
    HELIUM_FINISH_ROW("vstrh.32 q0, [%[y]], #8\n");
}

/* One instruction multiplies, doubles, rounds and adds the zero point. */
#define HELIUM_FINISH_PIXEL(address, y)                                                            \
    "vldrw.32 q0, " address "\n vqrdmlash.s32 q0, q1, %[zero]\n" HELIUM_CLAMP "vstrb.32 q0, [%[" y \
    "]], #4\n"

static VF_TEMPLATE void finish_tiles(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                     const int32_t *multipliers, ptrdiff_t count,
                                     const code_scaling *scaling) {
    if (scaling->shift != 32) {
        for (int i = 0; i < TILE_PIXELS; i++)
            finish_row(y[i] + first, sums + i * CHUNK_FILTERS, multipliers, count, scaling);
        return;
    }
    int8_t *a = y[0] + first, *b = y[1] + first, *c = y[2] + first;
    /* clang-format off */
    __asm__ volatile("dlstp.32 lr, %[count]\n"
                     "1: vldrw.32 q1, [%[factors]], #16\n vshr.s32 q1, q1, #1\n"
                     HELIUM_FINISH_PIXEL("[%[sums], #256]", "c")
                     HELIUM_FINISH_PIXEL("[%[sums], #128]", "b")
                     HELIUM_FINISH_PIXEL("[%[sums]], #16", "a")
                     "letp lr, 1b"
                     : [sums] "+r"(sums), [factors] "+r"(multipliers),
                       [a] "+l"(a), [b] "+l"(b), [c] "+l"(c)
                     : [count] "r"(count), [zero] "r"(scaling->zero),
                       [low] "w"(vdupq_n_s32(scaling->low)), [high] "w"(vdupq_n_s32(scaling->high))
                     : "lr", "d0", "d1", "d2", "d3", "memory");
    /* clang-format on */
}

static inline void finish_tiles_16(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                   const int32_t *multipliers, ptrdiff_t count,
                                   const code_scaling *scaling) {
    for (int i = 0; i < TILE_PIXELS; i++)
        finish_row_16(y[i] + first, sums + i * CHUNK_FILTERS, multipliers, count, scaling);
}

/* The sums of a block of channels. */
typedef struct {
    int32x4_t even, odd;
} channel_sums;

static inline channel_sums load_even_and_odd(const int32_t *numbers) {
    const uint32x4_t evens = vidupq_n_u32(0, 8);
    return (channel_sums){vldrwq_gather_offset_s32(numbers, evens),
                          vldrwq_gather_offset_s32(numbers + 1, evens)};
}

static inline int32x4_t steps_of(int32x4_t sums, int32x4_t multipliers,
                                 const code_scaling *scaling) {
    return vrmulhq_s32(vqshlq_r_s32(sums, 32 - scaling->shift), multipliers);
}

static inline void store_channels(int8_t *y, channel_sums sums, const int32_t *multipliers,
                                  const code_scaling *scaling) {
    const channel_sums factors = load_even_and_odd(multipliers);
    int16x8_t codes = vreinterpretq_s16_s32(steps_of(sums.even, factors.even, scaling));
    codes = vqmovnbq_s32(codes, vreinterpretq_s32_s16(codes));
    codes = vqmovntq_s32(codes, steps_of(sums.odd, factors.odd, scaling));
    codes =
        vmaxq_s16(vqaddq_n_s16(codes, (int16_t)scaling->zero), vdupq_n_s16((int16_t)scaling->low));
    vstrbq_s16(y, vminq_s16(codes, vdupq_n_s16((int16_t)scaling->high)));
}

static VF_TEMPLATE void filter_bytes(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job,
                                     bool is_signed) {
    const tap_job own = *job; /* which no store can change */
    for (int8_t *end = y + own.channels; y < end; y += 8, x += 8, w += 8) {
        channel_sums sums = load_even_and_odd((const int32_t *)w);
        w += 8;
        for (const uintptr_t *offset = own.offsets; offset < own.offsets + own.taps; w += 2) {
            const uintptr_t at = x + *offset++;
            const int16x8_t codes = is_signed
                                        ? vldrbq_s16((const int8_t *)at)
                                        : vreinterpretq_s16_u16(vldrbq_u16((const uint8_t *)at));
            const int16x8_t weights = vldrbq_s16((const int8_t *)w);
            sums.even = vaddq_s32(sums.even, vmullbq_int_s16(codes, weights));
            sums.odd = vaddq_s32(sums.odd, vmulltq_int_s16(codes, weights));
        }
        store_channels(y, sums, (const int32_t *)w, &own.scaling);
    }
}

static void filter_int8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_bytes(y, x, w, job, true);
}

static void filter_uint8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_bytes(y, x, w, job, false);
}

static VF_TEMPLATE void filter_halfwords(int8_t *y, uintptr_t x, const uint32_t *w,
                                         const tap_job *job, bool is_signed) {
    const tap_job own = *job;
    for (int8_t *end = y + 2 * own.channels; y < end; y += 8, x += 8, w += 4) {
        int32x4_t sums = vldrwq_s32((const int32_t *)w);
        w += 4;
        for (const uintptr_t *offset = own.offsets; offset < own.offsets + own.taps; w++) {
            const uintptr_t at = x + *offset++;
            const int32x4_t codes = is_signed
                                        ? vldrhq_s32((const int16_t *)at)
                                        : vreinterpretq_s32_u32(vldrhq_u32((const uint16_t *)at));
            sums = vaddq_s32(sums, vmulq_s32(codes, vldrbq_s32((const int8_t *)w)));
        }
        sums = vaddq_n_s32(steps_of(sums, vldrwq_s32((const int32_t *)w), &own.scaling),
                           own.scaling.zero);
        sums = vmaxq_s32(sums, vdupq_n_s32(own.scaling.low));
        vstrhq_s32((int16_t *)(void *)y, vminq_s32(sums, vdupq_n_s32(own.scaling.high)));
    }
}

static void filter_int16(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_halfwords(y, x, w, job, true);
}

static void filter_uint16(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_halfwords(y, x, w, job, false);
}

static inline bool suits_nine_taps(const code_scaling *scaling, const conv_shape *shape) {
    return scaling->shift == 32 && shape->kernel_height * shape->kernel_width == 9;
}

#define HELIUM_TAP                                                                                 \
    "vldrb.s16 q1, [r2], #8\n vmullb.s16 q2, q0, q1\n vadd.i32 q3, q3, q2\n"                       \
    "vmullt.s16 q2, q0, q1\n vadd.i32 q4, q4, q2\n"
/* clang-format off */
#define HELIUM_NINE_TAPS(load)                                                                     \
    "push {r4-r11, lr}\n vpush {d8-d13}\n"                                                         \
    "ldm r3, {r3-r9}\n" /* the job */                                                              \
    "lsr lr, r3, #3\n mov r12, r7\n vdup.16 q5, r8\n vdup.16 q6, r9\n"                             \
    "ldm r4, {r3-r11}\n" /* the offsets */                                                         \
    "1: vld20.32 {q3, q4}, [r2]\n vld21.32 {q3, q4}, [r2]!\n"                                      \
    load " q0, [r1]\n" HELIUM_TAP                                                                  \
    ".irp offset, r4, r5, r6, r7, r8, r9, r10, r11\n"                                              \
    "add r3, r1, \\offset\n" load " q0, [r3]\n" HELIUM_TAP                                         \
    ".endr\n"                                                                                      \
    "vld20.32 {q0, q1}, [r2]\n vld21.32 {q0, q1}, [r2]!\n"                                         \
    "vrmulh.s32 q3, q3, q0\n vrmulh.s32 q4, q4, q1\n vqmovnb.s32 q3, q3\n vqmovnt.s32 q3, q4\n"    \
    "vqadd.s16 q3, q3, r12\n vmax.s16 q3, q3, q5\n vmin.s16 q3, q3, q6\n"                          \
    "vstrb.16 q3, [r0], #8\n add r1, #8\n le lr, 1b\n"                                             \
    "vpop {d8-d13}\n pop {r4-r11, pc}\n"
/* clang-format on */

static CODE_ASSEMBLY void filter_nine_int8(CODE_UNUSED int8_t *y, CODE_UNUSED uintptr_t x,
                                           CODE_UNUSED const uint32_t *w,
                                           CODE_UNUSED const tap_job *job) {
    __asm__(HELIUM_NINE_TAPS("vldrb.s16"));
}

static CODE_ASSEMBLY void filter_nine_uint8(CODE_UNUSED int8_t *y, CODE_UNUSED uintptr_t x,
                                            CODE_UNUSED const uint32_t *w,
                                            CODE_UNUSED const tap_job *job) {
    __asm__(HELIUM_NINE_TAPS("vldrb.u16"));
}

/* A block of channels, as signed codes. */
typedef int16x8_t channel_codes;

static inline channel_codes load_channels(const int8_t *x, ptrdiff_t flip) {
    return veorq_s16(vldrbq_s16(x), vdupq_n_s16((int16_t)-flip));
}

static inline channel_codes larger_codes(channel_codes a, channel_codes b) {
    return vmaxq_s16(a, b);
}

static inline void store_codes(int8_t *y, channel_codes codes, ptrdiff_t flip) {
    vstrbq_s16(y, veorq_s16(codes, vdupq_n_s16((int16_t)-flip)));
}

static inline channel_sums same_starts(int32_t start) {
    return (channel_sums){vdupq_n_s32(start), vdupq_n_s32(start)};
}

static inline channel_sums add_codes(channel_sums sums, const int8_t *x, ptrdiff_t flip) {
    const int16x8_t codes = load_channels(x, flip);
    return (channel_sums){vaddq_s32(sums.even, vmovlbq_s16(codes)),
                          vaddq_s32(sums.odd, vmovltq_s16(codes))};
}

/* See sum_terms. `y` may be `a` or `b`, and `count` is above 0. */
static inline void sum_code_rows(int8_t *y, const int8_t *a, const int8_t *b, ptrdiff_t count,
                                 const sum_terms *t) {
    const int32x4_t a_flip = vdupq_n_s32(t->a_flip), b_flip = vdupq_n_s32(t->b_flip);
    const int32x4_t low = vdupq_n_s32(t->low), high = vdupq_n_s32(t->high);
    __asm__ volatile("dlstp.32 lr, %[count]\n"
                     "1: vldrb.s32 q0, [%[a]], #4\n veor q0, q0, %q[a_flip]\n"
                     "vmul.i32 q0, q0, %[a_weight]\n"
                     "vldrb.s32 q1, [%[b]], #4\n veor q1, q1, %q[b_flip]\n"
                     "vmla.s32 q0, q1, %[b_weight]\n"
                     "vadd.i32 q0, q0, %[offset]\n vshl.s32 q0, %[left]\n"
                     "vmax.s32 q0, q0, %q[low]\n vmin.s32 q0, q0, %q[high]\n"
                     "vstrb.32 q0, [%[y]], #4\n letp lr, 1b"
                     : [a] "+l"(a), [b] "+l"(b), [y] "+l"(y)
                     : [count] "r"(count), [a_weight] "r"(t->a_weight), [b_weight] "r"(t->b_weight),
                       [offset] "r"(t->offset), [left] "r"(-t->shift), [a_flip] "w"(a_flip),
                       [b_flip] "w"(b_flip), [low] "w"(low), [high] "w"(high)
                     : "lr", "d0", "d1", "d2", "d3", "memory");
}
