/* The inner loops for cores with the DSP extension, which multiplies pairs of 16-bit numbers. The
 * two that need every register are whole functions in assembly. */
#include <arm_acle.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "assembly.h"
#include "cortex_shapes.h"

#define CODE_STEP DSP_STEP
#define CODE_CHANNELS DSP_CHANNELS

static inline uint32_t load_four(const void *p) {
    uint32_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

static inline void store_four(void *p, uint32_t word) {
    memcpy(p, &word, sizeof word);
}

/* Bytes 0 and 2 of a word as two int16s, and bytes 1 and 3. */
static inline int32_t even_bytes(uint32_t word) {
    return __sxtb16((int32_t)word);
}

static inline int32_t odd_bytes(uint32_t word) {
    int32_t pair;
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(pair) : "r"(word));
    return pair;
}

static inline uint32_t four_of(ptrdiff_t byte) {
    return (uint8_t)byte * UINT32_C(0x01010101);
}

static inline void copy_codes(int8_t *to, const int8_t *from, ptrdiff_t count, ptrdiff_t flip) {
    const uint32_t flips = four_of(flip);
    const int8_t *const end = from + count;
    for (; end - from >= 8; to += 8, from += 8) {
        store_four(to, load_four(from) ^ flips);
        store_four(to + 4, load_four(from + 4) ^ flips);
    }
    if (count & 4)
        store_four(to, load_four(from) ^ flips), to += 4, from += 4;
    while (from < end)
        *to++ = (int8_t)(*from++ ^ flip);
}

/* `to` has room for whole steps. */
static inline void fill_codes(int8_t *to, ptrdiff_t code, ptrdiff_t count) {
    const uint32_t word = four_of(code);
    for (const int8_t *const end = to + count; to < end; to += 8)
        __asm__("str %1, [%0]\n\tstr %1, [%0, #4]" : : "r"(to), "r"(word) : "memory");
}

/* Windows are widened once, for all filters: [step][pixel][even bytes, odd bytes]. */
typedef struct {
    const int32_t *first, *end;
} code_windows;

static inline code_windows prepare_windows(int32_t *wide, const int8_t *const windows[], int pixels,
                                           ptrdiff_t depth) {
    for (int i = 0; i < pixels; i++) {
        int32_t *to = wide + 2 * i;
        for (const int8_t *from = windows[i], *end = from + depth; from < end; from += 8) {
            const uint32_t first = load_four(from), second = load_four(from + 4);
            to[0] = even_bytes(first), to[1] = odd_bytes(first);
            to += 2 * pixels;
            to[0] = even_bytes(second), to[1] = odd_bytes(second);
            to += 2 * pixels;
        }
    }
    return (code_windows){wide, wide + pixels * depth / 2};
}

/* Where a tile's window is gathered. Its bytes come after the widened ones. */
static inline int8_t *window_room(int32_t *scratch, int pixel, int pixels, ptrdiff_t depth) {
    return (int8_t *)scratch + (2 * pixels + pixel) * depth;
}

#define DSP_WIDEN_WEIGHTS                                                                          \
    "ldrd r10, r11, [r2], #8\n"                                                                    \
    "sxtb16 r12, r10, ror #8\n sxtb16 r10, r10\n"                                                  \
    "sxtb16 lr, r11, ror #8\n sxtb16 r11, r11\n"
#define DSP_MULTIPLY(first, second)                                                                \
    "smlad " first ", r0, r10, " first "\n smlad " second ", r0, r11, " second "\n"                \
    "smlad " first ", r3, r12, " first "\n smlad " second ", r3, lr, " second "\n"
#define DSP_LOAD_CODES "ldrd r0, r3, [r1], #8\n"

/* Fills sums[pair of filters][pixel][2] up to `end`, and gives the weights that follow. */
static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_windows *windows,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED int32_t *end) {
    /* clang-format off */
    __asm__("push {r3-r11, lr}\n"
            "ldrd r1, r3, [r1]\n"
            "push {r0, r1, r3, r4}\n" /* sums, and the windows' start and end */
            "1: ldrd r4, r5, [r2], #8\n"
            "mov r6, r4\n mov r7, r5\n mov r8, r4\n mov r9, r5\n"
            "2: .rept 2\n"
            DSP_WIDEN_WEIGHTS
            DSP_LOAD_CODES DSP_MULTIPLY("r4", "r5")
            DSP_LOAD_CODES DSP_MULTIPLY("r6", "r7")
            DSP_LOAD_CODES DSP_MULTIPLY("r8", "r9")
            ".endr\n"
            "ldr r0, [sp, #8]\n cmp r1, r0\n bne 2b\n"
            "ldrd r0, r1, [sp]\n ldr r3, [sp, #16]\n"
            "stm r0!, {r4-r9}\n str r0, [sp]\n"
            "cmp r0, r3\n blo 1b\n"
            "mov r0, r2\n add sp, #16\n"
            "pop {r3-r11, pc}\n");
    /* clang-format on */
}

/* The same for one window, into sums[filter]. */
static CODE_ASSEMBLY const uint32_t *sum_row(CODE_UNUSED int32_t *sums,
                                             CODE_UNUSED const code_windows *windows,
                                             CODE_UNUSED const uint32_t *w,
                                             CODE_UNUSED int32_t *end) {
    /* clang-format off */
    __asm__("push {r3-r11, lr}\n"
            "mov r9, r0\n ldrd r1, r8, [r1]\n"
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
            "pop {r3-r11, pc}\n");
    /* clang-format on */
}

#define TILE_SUMS(filters) (TILE_PIXELS * (filters))
static inline ptrdiff_t tile_place(int pixel, ptrdiff_t filter) {
    return (filter & ~1) * TILE_PIXELS + 2 * pixel + (filter & 1);
}

/* Most layers have factors below a half and use the whole range of codes. Then the zero point goes
 * into the multiplication, and the bounds are a saturation. */
static inline bool scales_quickly(const code_scaling *scaling) {
    return scaling->shift == 32 && scaling->high - scaling->low == 255;
}

static inline int8_t quick_code(int32_t sum, int32_t multiplier, int32_t above_low, int32_t low) {
    int32_t code;
    __asm__("smmlar %0, %1, %2, %3\n\tusat %0, #8, %0"
            : "=r"(code)
            : "r"(sum), "r"(multiplier), "r"(above_low));
    return (int8_t)(code + low);
}

static int8_t any_code(int32_t sum, int32_t multiplier, const code_scaling *scaling) {
    const int64_t halves = (int64_t)sum * multiplier >> (scaling->shift - 1);
    const int64_t code = ((halves + 1) >> 1) + scaling->zero;
    return (int8_t)(code < scaling->low    ? scaling->low
                    : code > scaling->high ? scaling->high
                                           : code);
}

static inline void store_row(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                             ptrdiff_t count, const code_scaling *scaling) {
    const int32_t low = scaling->low, above_low = scaling->zero - low;
    if (scales_quickly(scaling))
        for (ptrdiff_t i = 0; i < count; i++)
            y[i] = quick_code(sums[i], multipliers[i], above_low, low);
    else
        for (ptrdiff_t i = 0; i < count; i++)
            y[i] = any_code(sums[i], multipliers[i], scaling);
}

static void store_tile_codes(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                             const int32_t *multipliers, ptrdiff_t count,
                             const code_scaling *scaling) {
    const int32_t low = scaling->low, above_low = scaling->zero - low;
    const ptrdiff_t quick = scales_quickly(scaling) ? count & ~1 : 0;
    int8_t *a = y[0] + first, *b = y[1] + first, *c = y[2] + first;
    const int32_t *next = sums;
    for (const int32_t *m = multipliers; m < multipliers + quick; m += 2, next += 6) {
        const int32_t even = m[0], odd = m[1];
        *a++ = quick_code(next[0], even, above_low, low);
        *a++ = quick_code(next[1], odd, above_low, low);
        *b++ = quick_code(next[2], even, above_low, low);
        *b++ = quick_code(next[3], odd, above_low, low);
        *c++ = quick_code(next[4], even, above_low, low);
        *c++ = quick_code(next[5], odd, above_low, low);
    }
    for (ptrdiff_t f = quick; f < count; f++)
        for (int i = 0; i < TILE_PIXELS; i++)
            y[i][first + f] = any_code(sums[tile_place(i, f)], multipliers[f], scaling);
}

/* The sums of a block of channels: the even ones, then the odd. */
typedef struct {
    int32_t lane[DSP_CHANNELS];
} channel_sums;

static inline channel_sums load_starts(const uint32_t *w) {
    return (channel_sums){{(int32_t)w[0], (int32_t)w[1], (int32_t)w[2], (int32_t)w[3]}};
}

/* Moves `w` on. */
static inline channel_sums add_tap(channel_sums sums, const int8_t *x, const uint32_t **w) {
    const uint32_t codes = load_four(x), weights = *(*w)++;
    const int32_t even = even_bytes(codes), even_weights = even_bytes(weights);
    sums.lane[0] = __smlabb(even, even_weights, sums.lane[0]);
    sums.lane[1] = __smlatt(even, even_weights, sums.lane[1]);
    const int32_t odd = odd_bytes(codes), odd_weights = odd_bytes(weights);
    sums.lane[2] = __smlabb(odd, odd_weights, sums.lane[2]);
    sums.lane[3] = __smlatt(odd, odd_weights, sums.lane[3]);
    return sums;
}

static inline void store_channels(int8_t *y, channel_sums sums, const int32_t *multipliers,
                                  const code_scaling *scaling) {
    const int32_t low = scaling->low, above_low = scaling->zero - low;
    if (scales_quickly(scaling)) {
        y[0] = quick_code(sums.lane[0], multipliers[0], above_low, low);
        y[2] = quick_code(sums.lane[1], multipliers[1], above_low, low);
        y[1] = quick_code(sums.lane[2], multipliers[2], above_low, low);
        y[3] = quick_code(sums.lane[3], multipliers[3], above_low, low);
    } else {
        y[0] = any_code(sums.lane[0], multipliers[0], scaling);
        y[2] = any_code(sums.lane[1], multipliers[1], scaling);
        y[1] = any_code(sums.lane[2], multipliers[2], scaling);
        y[3] = any_code(sums.lane[3], multipliers[3], scaling);
    }
}

static inline channel_sums same_starts(int32_t start) {
    return (channel_sums){{start, start, start, start}};
}

static inline channel_sums add_codes(channel_sums sums, const int8_t *x, ptrdiff_t flip) {
    const uint32_t codes = load_four(x) ^ four_of(flip);
    sums.lane[0] += (int8_t)codes, sums.lane[2] += (int8_t)(codes >> 8);
    sums.lane[1] += (int8_t)(codes >> 16), sums.lane[3] += (int8_t)(codes >> 24);
    return sums;
}

/* A block of channels, as signed codes. */
typedef uint32_t channel_codes;

static inline channel_codes load_channels(const int8_t *x, ptrdiff_t flip) {
    return load_four(x) ^ four_of(flip);
}

static inline channel_codes larger_codes(channel_codes a, channel_codes b) {
    channel_codes larger;
    __asm__("ssub8 %0, %1, %2\n\tsel %0, %1, %2" : "=&r"(larger) : "r"(a), "r"(b) : "cc");
    return larger;
}

static inline void store_codes(int8_t *y, channel_codes codes, ptrdiff_t flip) {
    store_four(y, codes ^ four_of(flip));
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
