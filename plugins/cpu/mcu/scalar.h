/* What the cores without vectors share: from sums to codes, and depthwise filters in plain C. A
 * tile's sums are [filter][pixel]. */
#include <stdbool.h>
#include <stdint.h>

#include "mcu_shapes.h"

#define STEP_BYTES(size) (STEP_CODES * (size))
#define WINDOW_ROOM(pixel) 0
#define UNROLL_PIXELS
#define ROW_CHUNK 16
#define CODE_CHANNELS 4

/* a * b / 2^32, to the nearest; `b` is not negative. */
#if defined(__ARM_FEATURE_DSP)
static VF_TEMPLATE int32_t high_product(int32_t a, int32_t b) {
    int32_t high;
    __asm__("smmulr %0, %1, %2" : "=r"(high) : "r"(a), "r"(b));
    return high;
}
#elif defined(__thumb__) && !defined(__thumb2__) /* whose products have only 32 bits */
static VF_TEMPLATE int32_t high_product(int32_t a, int32_t b) {
    const uint32_t a_low = (uint16_t)a, b_low = (uint16_t)b;
    const int32_t cross = (a >> 16) * (int32_t)b_low + (int32_t)(a_low * b_low >> 16);
    const uint32_t middle = a_low * (uint32_t)(b >> 16) + (uint16_t)cross;
    return (a >> 16) * (b >> 16) + (cross >> 16) + (int32_t)(((middle >> 15) + 1) >> 1);
}
#else
static VF_TEMPLATE int32_t high_product(int32_t a, int32_t b) {
    return (int32_t)((int64_t)a * b >> 32) + (int32_t)((uint32_t)a * (uint32_t)b >> 31);
}
#endif

/* For factors of a half and more, which are rare. */
static VF_SHARED int32_t coarse_steps(int32_t sum, int32_t multiplier, ptrdiff_t shift) {
    const int64_t steps = (((int64_t)sum * multiplier >> (shift - 1)) + 1) >> 1, most = 1 << 20;
    return (int32_t)(steps < -most ? -most : steps > most ? most : steps);
}

static VF_TEMPLATE void store_code(int8_t *y, ptrdiff_t at, int32_t steps,
                                   const code_scaling *scaling, ptrdiff_t size) {
    const int32_t most = (int32_t)(scaling->high - scaling->low);
    int32_t code = steps + (int32_t)(scaling->zero - scaling->low);
    if ((uint32_t)code > (uint32_t)most)
        code = code < 0 ? 0 : most;
    code += (int32_t)scaling->low;
    if (size == 1)
        y[at] = (int8_t)code;
    else
        ((int16_t *)(void *)y)[at] = (int16_t)code;
}

static VF_TEMPLATE void scale_sums_of(int8_t *y, const int32_t *sums, ptrdiff_t step,
                                      const int32_t *multipliers, ptrdiff_t count,
                                      const code_scaling *scaling, ptrdiff_t size) {
    const code_scaling own = *scaling; /* which no store can change */
    const int32_t *const end = multipliers + count;
    if (own.shift == 32)
        for (; multipliers < end; y += size, sums += step)
            store_code(y, 0, high_product(*sums, *multipliers++), &own, size);
    else
        for (; multipliers < end; y += size, sums += step)
            store_code(y, 0, coarse_steps(*sums, *multipliers++, own.shift), &own, size);
}

/* The sums are `step` apart. */
static VF_SHARED void scale_sums(int8_t *y, const int32_t *sums, ptrdiff_t step,
                                 const int32_t *multipliers, ptrdiff_t count,
                                 const code_scaling *scaling) {
    scale_sums_of(y, sums, step, multipliers, count, scaling, 1);
}

static VF_SHARED void scale_sums_16(int8_t *y, const int32_t *sums, ptrdiff_t step,
                                    const int32_t *multipliers, ptrdiff_t count,
                                    const code_scaling *scaling) {
    scale_sums_of(y, sums, step, multipliers, count, scaling, 2);
}

static inline void finish_row_16(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                                 ptrdiff_t count, const code_scaling *scaling) {
    scale_sums_16(y, sums, 1, multipliers, count, scaling);
}

static inline void finish_tiles_16(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                   const int32_t *multipliers, ptrdiff_t count,
                                   const code_scaling *scaling) {
    for (int i = 0; i < TILE_PIXELS; i++)
        scale_sums_16(y[i] + first, sums + i, TILE_PIXELS, multipliers, count, scaling);
}

static inline void take_in_place(code_tile *tile, int pixel, const int8_t *window) {
    tile->window[pixel] = window;
}

/* The sums of a block of channels. */
typedef struct {
    int32_t lane[CODE_CHANNELS];
} channel_sums;

static VF_TEMPLATE channel_sums same_starts(int32_t start) {
    return (channel_sums){{start, start, start, start}};
}

static VF_TEMPLATE channel_sums add_codes(channel_sums sums, const int8_t *x, ptrdiff_t flip) {
    VF_UNROLL
    for (int i = 0; i < CODE_CHANNELS; i++)
        sums.lane[i] += x[i] ^ -(int32_t)flip;
    return sums;
}

static VF_TEMPLATE void store_channels_of(int8_t *y, channel_sums sums, const int32_t *multipliers,
                                          const code_scaling *scaling, ptrdiff_t size) {
    if (scaling->shift != 32) {
        const channel_sums stored = sums; /* so that `sums` can stay in registers */
        (size == 1 ? scale_sums : scale_sums_16)(y, stored.lane, 1, multipliers, CODE_CHANNELS,
                                                 scaling);
        return;
    }
    VF_UNROLL
    for (int i = 0; i < CODE_CHANNELS; i++)
        store_code(y, i, high_product(sums.lane[i], multipliers[i]), scaling, size);
}

static inline void store_channels(int8_t *y, channel_sums sums, const int32_t *multipliers,
                                  const code_scaling *scaling) {
    store_channels_of(y, sums, multipliers, scaling, 1);
}

static VF_TEMPLATE int32_t code_at(const void *x, int at, ptrdiff_t size, bool is_signed) {
    if (size == 1)
        return is_signed ? (int32_t)((const int8_t *)x)[at] : (int32_t)((const uint8_t *)x)[at];
    return is_signed ? (int32_t)((const int16_t *)x)[at] : (int32_t)((const uint16_t *)x)[at];
}

static VF_TEMPLATE int32_t wrapping_sum(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static VF_TEMPLATE channel_sums add_tap(channel_sums sums, uintptr_t x, const uint32_t *w,
                                        ptrdiff_t size, bool is_signed) {
    VF_UNROLL
    for (int i = 0; i < CODE_CHANNELS; i++)
        sums.lane[i] = wrapping_sum(sums.lane[i], code_at((const void *)x, i, size, is_signed) *
                                                      ((const int8_t *)w)[i]);
    /* Or the compiler would put off the additions, and spill their terms. */
    __asm__("" : "+r"(sums.lane[0]), "+r"(sums.lane[1]), "+r"(sums.lane[2]), "+r"(sums.lane[3]));
    return sums;
}

/* The inner loop takes `together` taps, which divides their number. */
static VF_TEMPLATE void filter_taps(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job,
                                    ptrdiff_t size, bool is_signed, int together) {
    const code_scaling scaling = job->scaling;
    const uintptr_t *const first = job->offsets, *const last =
                                                     first + (together == 9 ? 9 : job->taps);
    for (int8_t *end = y + job->channels * size; y < end; y += CODE_CHANNELS * size) {
        channel_sums sums = {{(int32_t)w[0], (int32_t)w[1], (int32_t)w[2], (int32_t)w[3]}};
        const uintptr_t *offset = first;
        w += CODE_CHANNELS;
        do {
            VF_UNROLL
            for (int i = 0; i < together; i++)
                sums =
                    add_tap(sums, together == 9 && i == 0 ? x : x + *offset, w++, size, is_signed),
                offset++;
        } while (offset != last);
        store_channels_of(y, sums, (const int32_t *)w, &scaling, size);
        w += CODE_CHANNELS, x += (uintptr_t)(CODE_CHANNELS * size);
    }
}

static void filter_int8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 1, true, 1);
}

static void filter_uint8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 1, false, 1);
}

static VF_SHARED void filter_int16(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 2, true, 1);
}

static VF_SHARED void filter_uint16(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 2, false, 1);
}
