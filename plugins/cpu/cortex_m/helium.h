/* The inner loops for cores with Helium, which multiplies 16 bytes by 16 and adds them up in an
 * even register. Loads and multiplications alternate, so that they overlap. */
#include <arm_mve.h>
#include <stdint.h>

#include "assembly.h"
#include "cortex_shapes.h"

#define CODE_STEP HELIUM_STEP
#define CODE_CHANNELS HELIUM_CHANNELS

/* `count` is above 0. */
static inline void copy_codes(int8_t *to, const int8_t *from, ptrdiff_t count, ptrdiff_t flip) {
    const int8x16_t flips = vdupq_n_s8((int8_t)flip);
    __asm__ volatile("dlstp.8 lr, %[count]\n"
                     "1: vldrb.8 q0, [%[from]], #16\n veor q0, q0, %q[flips]\n"
                     "vstrb.8 q0, [%[to]], #16\n letp lr, 1b"
                     : [to] "+r"(to), [from] "+r"(from)
                     : [count] "r"(count), [flips] "w"(flips)
                     : "lr", "d0", "d1", "memory");
}

/* `to` has room for whole steps. */
static inline void fill_codes(int8_t *to, ptrdiff_t code, ptrdiff_t count) {
    const int8x16_t codes = vdupq_n_s8((int8_t)code);
    __asm__ volatile("dls lr, %[steps]\n 1: vstrb.8 %q[codes], [%[to]], #16\n le lr, 1b"
                     : [to] "+r"(to)
                     : [steps] "r"((count + 15) >> 4), [codes] "w"(codes)
                     : "lr", "memory");
}

typedef struct {
    const int8_t *window[TILE_PIXELS];
    ptrdiff_t depth;
} code_windows;

static inline code_windows prepare_windows(CODE_UNUSED int32_t *scratch,
                                           const int8_t *const windows[], int pixels,
                                           ptrdiff_t depth) {
    return (code_windows){{windows[0], windows[pixels / 2], windows[pixels - 1]}, depth};
}

static inline int8_t *window_room(int32_t *scratch, int pixel, CODE_UNUSED int pixels,
                                  ptrdiff_t depth) {
    return (int8_t *)scratch + pixel * depth;
}

/* Fills sums[pixel][CHUNK_FILTERS], the first row up to `end`, and gives the weights that follow.
 */
static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_windows *windows,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED int32_t *end) {
    __asm__("push {r3-r11, lr}\n"
            "mov r9, r0\n mov r7, r2\n mov r12, r3\n"
            "ldm r1, {r1, r3, r5, r11}\n"
            "1: ldrd r0, r2, [r7], #8\n"
            "mov r4, r0\n mov r6, r2\n mov r8, r0\n mov r10, r2\n"
            "lsr lr, r11, #4\n"
            "2: vldrb.8 q0, [r7], #16\n"
            "vldrb.8 q2, [r1], #16\n vmlava.s8 r0, q2, q0\n"
            "vldrb.8 q1, [r7], #16\n vmlava.s8 r2, q2, q1\n"
            "vldrb.8 q3, [r3], #16\n vmlava.s8 r4, q3, q0\n"
            "vldrb.8 q2, [r5], #16\n vmlava.s8 r6, q3, q1\n"
            "vmlava.s8 r8, q2, q0\n vmlava.s8 r10, q2, q1\n"
            "le lr, 2b\n"
            "sub r1, r11\n sub r3, r11\n sub r5, r11\n"
            "strd r4, r6, [r9, #128]\n strd r8, r10, [r9, #256]\n strd r0, r2, [r9], #8\n"
            "cmp r9, r12\n blo 1b\n"
            "mov r0, r7\n"
            "pop {r3-r11, pc}\n");
}

/* The same for one window. */
static CODE_ASSEMBLY const uint32_t *sum_row(CODE_UNUSED int32_t *sums,
                                             CODE_UNUSED const code_windows *windows,
                                             CODE_UNUSED const uint32_t *w,
                                             CODE_UNUSED int32_t *end) {
    __asm__("push {r4-r10, lr}\n"
            "ldr r5, [r1, #12]\n ldr r1, [r1]\n"
            "1: ldm r2!, {r4, r6, r8, r10}\n"
            "lsr lr, r5, #4\n"
            "2: vldrb.8 q0, [r1], #16\n"
            "vldrb.8 q1, [r2], #16\n vmlava.s8 r4, q0, q1\n"
            "vldrb.8 q2, [r2], #16\n vmlava.s8 r6, q0, q2\n"
            "vldrb.8 q1, [r2], #16\n vmlava.s8 r8, q0, q1\n"
            "vldrb.8 q2, [r2], #16\n vmlava.s8 r10, q0, q2\n"
            "le lr, 2b\n"
            "sub r1, r5\n stm r0!, {r4, r6, r8, r10}\n"
            "cmp r0, r3\n blo 1b\n"
            "mov r0, r2\n"
            "pop {r4-r10, pc}\n");
}

#define TILE_SUMS(filters) (filters)

static inline int32x4_t steps_of(int32x4_t sums, int32x4_t multipliers, int32_t left) {
    return vrmulhq_s32(vqshlq_r_s32(sums, left), multipliers);
}

/* There are multipliers for whole vectors. */
static inline void store_rows(int8_t *const y[], int pixels, ptrdiff_t first, const int32_t *sums,
                              const int32_t *multipliers, ptrdiff_t count,
                              const code_scaling *scaling) {
    const int32x4_t low = vdupq_n_s32(scaling->low), high = vdupq_n_s32(scaling->high);
    const int32_t zero = scaling->zero, left = 32 - scaling->shift;
    for (int i = 0; i < pixels; i++) {
        const int32_t *from = sums + i * CHUNK_FILTERS, *factors = multipliers;
        int8_t *to = y[i] + first;
        __asm__ volatile("dlstp.32 lr, %[count]\n"
                         "1: vldrw.32 q0, [%[from]], #16\n vqshl.s32 q0, %[left]\n"
                         "vldrw.32 q1, [%[factors]], #16\n vrmulh.s32 q0, q0, q1\n"
                         "vadd.i32 q0, q0, %[zero]\n"
                         "vmax.s32 q0, q0, %q[low]\n vmin.s32 q0, q0, %q[high]\n"
                         "vstrb.32 q0, [%[to]], #4\n letp lr, 1b"
                         : [from] "+r"(from), [factors] "+r"(factors), [to] "+l"(to)
                         : [count] "r"(count), [left] "r"(left), [zero] "r"(zero), [low] "w"(low),
                           [high] "w"(high)
                         : "lr", "d0", "d1", "d2", "d3", "memory");
    }
}

static inline void store_row(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                             ptrdiff_t count, const code_scaling *scaling) {
    store_rows(&y, 1, 0, sums, multipliers, count, scaling);
}

static inline void store_tile_codes(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                    const int32_t *multipliers, ptrdiff_t count,
                                    const code_scaling *scaling) {
    store_rows(y, TILE_PIXELS, first, sums, multipliers, count, scaling);
}

/* The sums of a block of channels. */
typedef struct {
    int32x4_t even, odd;
} channel_sums;

static inline channel_sums load_starts(const uint32_t *w) {
    return (channel_sums){vldrwq_s32((const int32_t *)w), vldrwq_s32((const int32_t *)w + 4)};
}

/* Moves `w` on. In assembly, or gcc would load a whole window ahead and spill it. */
static inline channel_sums add_tap(channel_sums sums, const int8_t *x, const uint32_t **w) {
    __asm__ volatile("vldrb.s16 q0, [%[x]]\n vldrb.s16 q1, [%[w]], #8\n"
                     "vmullb.s16 q2, q0, q1\n vadd.i32 %q[even], %q[even], q2\n"
                     "vmullt.s16 q2, q0, q1\n vadd.i32 %q[odd], %q[odd], q2"
                     : [even] "+w"(sums.even), [odd] "+w"(sums.odd), [w] "+l"(*w)
                     : [x] "l"(x)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "memory");
    return sums;
}

static inline void store_channels(int8_t *y, channel_sums sums, const int32_t *multipliers,
                                  const code_scaling *scaling) {
    const int32_t left = 32 - scaling->shift;
    int16x8_t codes = vreinterpretq_s16_s32(steps_of(sums.even, vldrwq_s32(multipliers), left));
    codes = vqmovnbq_s32(codes, vreinterpretq_s32_s16(codes));
    codes = vqmovntq_s32(codes, steps_of(sums.odd, vldrwq_s32(multipliers + 4), left));
    codes =
        vmaxq_s16(vqaddq_n_s16(codes, (int16_t)scaling->zero), vdupq_n_s16((int16_t)scaling->low));
    vstrbq_s16(y, vminq_s16(codes, vdupq_n_s16((int16_t)scaling->high)));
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
