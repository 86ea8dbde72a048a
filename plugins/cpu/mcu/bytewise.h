/* For cores with no instructions for packed numbers, and whose words must be aligned: all but the
 * tiles, in plain C. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "mcu_shapes.h"

#define TILE_PIXELS 4

static VF_TEMPLATE void copy_word(int8_t *to, const int8_t *from, uint32_t flips) {
    uint32_t word;
    memcpy(&word, __builtin_assume_aligned(from, 4), sizeof word);
    word ^= flips;
    memcpy(__builtin_assume_aligned(to, 4), &word, sizeof word);
}

/* Copies `rows` runs of `bytes`, which are both above 0. */
static VF_SHARED void copy_codes(int8_t *to, ptrdiff_t to_step, const int8_t *from,
                                 ptrdiff_t from_step, ptrdiff_t rows, ptrdiff_t bytes,
                                 uint32_t flips) {
    for (;; to += to_step, from += from_step) {
        if (((uintptr_t)to | (uintptr_t)from | (uintptr_t)bytes) % 4 == 0)
            for (ptrdiff_t i = 0; i < bytes; i += 4)
                copy_word(to + i, from + i, flips);
        else
            for (ptrdiff_t i = 0; i < bytes; i++)
                to[i] = (int8_t)(from[i] ^ (int8_t)(flips >> i % 2 * 8));
        if (--rows == 0)
            return;
    }
}

/* `to` is aligned, and has room for whole steps. */
static inline void fill_codes(int8_t *to, uint32_t word, ptrdiff_t bytes) {
    for (const int8_t *const end = to + bytes; to < end; to += 4)
        memcpy(__builtin_assume_aligned(to, 4), &word, sizeof word);
}

static inline void finish_row(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                              ptrdiff_t count, const code_scaling *scaling) {
    scale_sums(y, sums, 1, multipliers, count, scaling);
}

static inline void finish_pixels(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                 const int32_t *multipliers, ptrdiff_t count,
                                 const code_scaling *scaling) {
    for (int i = 0; i < TILE_PIXELS; i++)
        scale_sums(y[i] + first, sums + i, TILE_PIXELS, multipliers, count, scaling);
}

#define take_row take_in_place
#define take_row_16 take_in_place

/* The weights are [depth][filter], and 128 too high, since not every core loads signed bytes as
 * quickly. So each sum is 128 times that of the codes too high. */
static VF_TEMPLATE const uint32_t *sum_row_of(int32_t *sums, const code_tile *row,
                                              const uint32_t *w, ptrdiff_t count, ptrdiff_t size) {
    const int8_t *const end = row->window[0] + row->bytes;
    uint32_t excess = 0;
    for (const int8_t *x = row->window[0]; x < end; x += size)
        excess += (uint32_t)code_at(x, 0, size, true) * 128;
    for (; count > 0; count -= ROW_FILTERS, sums += ROW_FILTERS) {
        uint32_t a = w[0], b = w[1], c = w[2], d = w[3];
        const uint8_t *weights = (const uint8_t *)(w + ROW_FILTERS);
        const int8_t *x = row->window[0];
        do {
            VF_UNROLL
            for (int i = 0; i < 4; i++) {
                const uint32_t code = (uint32_t)code_at(x, i, size, true);
                a += code * weights[4 * i], b += code * weights[4 * i + 1];
                c += code * weights[4 * i + 2], d += code * weights[4 * i + 3];
            }
            weights += 4 * ROW_FILTERS, x += 4 * size;
        } while (x != end);
        sums[0] = (int32_t)(a - excess), sums[1] = (int32_t)(b - excess);
        sums[2] = (int32_t)(c - excess), sums[3] = (int32_t)(d - excess);
        w = (const uint32_t *)(const void *)weights;
    }
    return w;
}

static VF_SHARED const uint32_t *sum_row(int32_t *sums, const code_tile *row, const uint32_t *w,
                                         ptrdiff_t count) {
    return sum_row_of(sums, row, w, count, 1);
}

static VF_SHARED const uint32_t *sum_row_16(int32_t *sums, const code_tile *row, const uint32_t *w,
                                            ptrdiff_t count) {
    return sum_row_of(sums, row, w, count, 2);
}

/* Windows of 16-bit codes are prepared as [depth][pixel]. */
static VF_SHARED void take_window_16(code_tile *tile, int pixel, const int8_t *window) {
    uint16_t *to = (uint16_t *)tile->prepared + pixel;
    const uint16_t *from = (const uint16_t *)(const void *)window;
    for (const uint16_t *end = from + tile->bytes / 2; from < end; from += 4) {
        VF_UNROLL
        for (int i = 0; i < 4; i++, to += TILE_PIXELS)
            *to = from[i];
    }
}

static inline bool suits_nine_taps(const code_scaling *scaling, const conv_shape *shape) {
    return scaling->shift == 32 && shape->kernel_height * shape->kernel_width == 9;
}

static void filter_nine_int8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 1, true, TAPS_TOGETHER);
}

static void filter_nine_uint8(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job) {
    filter_taps(y, x, w, job, 1, false, TAPS_TOGETHER);
}

/* A block of channels, as signed codes. */
typedef channel_sums channel_codes;

static VF_TEMPLATE channel_codes load_channels(const int8_t *x, ptrdiff_t flip) {
    return add_codes(same_starts(0), x, flip);
}

static VF_TEMPLATE channel_codes larger_codes(channel_codes a, channel_codes b) {
    VF_UNROLL
    for (int i = 0; i < CODE_CHANNELS; i++)
        a.lane[i] = b.lane[i] > a.lane[i] ? b.lane[i] : a.lane[i];
    return a;
}

static VF_TEMPLATE void store_codes(int8_t *y, channel_codes codes, ptrdiff_t flip) {
    VF_UNROLL
    for (int i = 0; i < CODE_CHANNELS; i++)
        y[i] = (int8_t)(codes.lane[i] ^ flip);
}

/* See sum_terms. `y` may be `a` or `b`. */
static inline void sum_code_rows(int8_t *y, const int8_t *a, const int8_t *b, ptrdiff_t count,
                                 const sum_terms *given) {
    const sum_terms t = *given;
    for (ptrdiff_t i = 0; i < count; i++) {
        const ptrdiff_t code =
            ((a[i] ^ t.a_flip) * t.a_weight + (b[i] ^ t.b_flip) * t.b_weight + t.offset) >> t.shift;
        y[i] = (int8_t)(code < t.low ? t.low : code > t.high ? t.high : code);
    }
}
