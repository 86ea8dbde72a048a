/* Layers of codes in plain C and with no floats: as sums along a window, which compilers
 * vectorise, and which need little memory. */
#ifndef ONNXCC_CPU_PLAIN_INTEGER_C
#define ONNXCC_CPU_PLAIN_INTEGER_C

#include <stdbool.h>
#include <stdint.h>

#include "integer_shapes.h"
#include "vec.h"

#define PLAIN_FILTERS 4
#define PLAIN_CHANNELS 32

/* See integer_ops.h. Without multipliers, the results are the int32 sums. */
typedef struct {
    void *y;
    const int32_t *bias, *multipliers;
    const code_scaling *scaling;
    bool is_wide; /* codes of 16 bits, going in and coming out */
} plain_results;

/* Halves go to even. The offset keeps what is shifted from being negative. */
static VF_TEMPLATE uint16_t code_of(int32_t sum, int32_t multiplier, code_scaling scaling) {
    const int shift = (int)scaling.shift;
    const uint64_t offset = (uint64_t)1 << 63;
    const uint64_t scaled = (uint64_t)((int64_t)sum * multiplier) + offset;
    const uint64_t nearest = scaled + (((uint64_t)1 << (shift - 1)) - 1) + (scaled >> shift & 1);
    const int64_t code = (int64_t)(nearest >> shift) - ((int64_t)(offset >> shift) - scaling.zero);
    const int64_t above = code < scaling.low ? scaling.low : code;
    return (uint16_t)(above > scaling.high ? scaling.high : above);
}

static inline void store_results(const plain_results *results, const uint32_t *restrict sums,
                                 ptrdiff_t at, ptrdiff_t first_filter, ptrdiff_t count) {
    const int32_t *bias = results->bias + first_filter;
    if (!results->multipliers) {
        for (ptrdiff_t i = 0; i < count; i++)
            ((int32_t *)results->y)[at + i] = (int32_t)(sums[i] + (uint32_t)bias[i]);
        return;
    }
    const int32_t *multipliers = results->multipliers + first_filter;
    const code_scaling scaling = *results->scaling;
    void *restrict y = results->y;
    const bool is_wide = results->is_wide;
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint16_t code =
            code_of((int32_t)(sums[i] + (uint32_t)bias[i]), multipliers[i], scaling);
        if (is_wide)
            ((uint16_t *)y)[at + i] = code;
        else
            ((uint8_t *)y)[at + i] = (uint8_t)code;
    }
}

static VF_TEMPLATE int16_t centred_code(uint8_t code, uint8_t flip, int16_t zero) {
    return (int16_t)((code ^ flip) - zero);
}

/* Such a code is only made signed, for it would not fit once centred. */
static VF_TEMPLATE int16_t wide_code(const uint8_t *x, ptrdiff_t at, const code_terms *terms) {
    return (int16_t)(((const uint16_t *)(const void *)x)[at] ^ terms->flip);
}

/* The pixel that a tap of an output's window reads, or NULL in the padding. */
static inline const uint8_t *pixel_under(const uint8_t *x, ptrdiff_t row, ptrdiff_t column,
                                         ptrdiff_t tap_y, ptrdiff_t tap_x, const conv_shape *shape,
                                         bool is_wide) {
    row = row * shape->stride_y - shape->pad_top + tap_y * shape->dilation_y;
    column = column * shape->stride_x - shape->pad_left + tap_x * shape->dilation_x;
    if (row < 0 || row >= shape->height || column < 0 || column >= shape->width)
        return NULL;
    return x + (row * shape->y_step + column * shape->x_step) * (is_wide ? 2 : 1);
}

static void gather_window(int16_t *restrict window, const uint8_t *x, ptrdiff_t pixel,
                          const code_terms *terms, const conv_shape *shape, bool is_wide) {
    const ptrdiff_t channels = shape->channels / shape->groups, step = shape->channel_step;
    const ptrdiff_t row = pixel / shape->out_width, column = pixel % shape->out_width;
    const uint8_t flip = (uint8_t)terms->flip;
    const int16_t zero = (int16_t)terms->x_zero;
    for (ptrdiff_t tap_y = 0; tap_y < shape->kernel_height; tap_y++) {
        for (ptrdiff_t tap_x = 0; tap_x < shape->kernel_width; tap_x++, window += channels) {
            const uint8_t *from = pixel_under(x, row, column, tap_y, tap_x, shape, is_wide);
            if (is_wide)
                for (ptrdiff_t c = 0; c < channels; c++)
                    window[c] = from ? wide_code(from, c * step, terms) : zero;
            else
                for (ptrdiff_t c = 0; c < channels; c++)
                    window[c] = from ? centred_code(from[c * step], flip, zero) : 0;
        }
    }
}

/* Filters past `count` repeat the first. */
static VF_TEMPLATE void sum_windows(uint32_t sums[][PLAIN_CHANNELS], ptrdiff_t at,
                                    const int16_t *windows, const int8_t *w, ptrdiff_t depth,
                                    ptrdiff_t count, int pixels) {
    const int8_t *filters[PLAIN_FILTERS];
    int32_t totals[PLAIN_PIXELS * PLAIN_FILTERS] = {0};
    VF_UNROLL
    for (int i = 0; i < PLAIN_FILTERS; i++)
        filters[i] = w + (i < count ? i : 0) * depth;
    for (ptrdiff_t k = 0; k < depth; k++) {
        VF_UNROLL
        for (int i = 0; i < pixels * PLAIN_FILTERS; i++)
            totals[i] += (int32_t)windows[i / PLAIN_FILTERS * depth + k] *
                         (int16_t)filters[i % PLAIN_FILTERS][k];
    }
    VF_UNROLL
    for (int i = 0; i < pixels * PLAIN_FILTERS; i++)
        sums[i / PLAIN_FILTERS][at + i % PLAIN_FILTERS] = (uint32_t)totals[i];
}

static VF_TEMPLATE void filter_pixels(const plain_results *results, const uint8_t *x,
                                      const int8_t *w, const int8_t *w_zero, int16_t *windows,
                                      ptrdiff_t pixel, index_range filters, const code_terms *terms,
                                      const conv_shape *shape, int pixels) {
    const ptrdiff_t depth =
        shape->kernel_height * shape->kernel_width * (shape->channels / shape->groups);
    uint32_t sums[PLAIN_PIXELS][PLAIN_CHANNELS], window_sums[PLAIN_PIXELS] = {0};
    for (int i = 0; i < pixels; i++) {
        gather_window(windows + i * depth, x, pixel + i, terms, shape, results->is_wide);
        for (ptrdiff_t k = 0; w_zero && k < depth; k++)
            window_sums[i] += (uint32_t)windows[i * depth + k];
    }
    for (ptrdiff_t first = filters.first; first < filters.end; first += PLAIN_CHANNELS) {
        const ptrdiff_t count = smaller_size(filters.end - first, PLAIN_CHANNELS);
        for (ptrdiff_t c = 0; c < count; c += PLAIN_FILTERS)
            sum_windows(sums, c, windows, w + (first + c) * depth, depth, count - c, pixels);
        for (int i = 0; i < pixels; i++) {
            for (ptrdiff_t c = 0; w_zero && c < count; c++)
                sums[i][c] -= (uint32_t)w_zero[first + c] * window_sums[i];
            store_results(results, sums[i], (pixel + i) * shape->out_channels + first, first,
                          count);
        }
    }
}

/* See conv_shape and code_terms, which make bytes unsigned and wide codes signed; the bias must
 * make up for the zero point of those. `w` is [filters][taps][channels], and `w_zero` may be NULL.
 * `scratch` holds PLAIN_PIXELS windows, or one if that is all there is.
 */
static void plain_conv(void *y, const void *x, const int8_t *w, const int8_t *w_zero,
                       const int32_t *bias, const int32_t *multipliers, int16_t *scratch,
                       const code_terms *terms, const code_scaling *scaling,
                       const conv_shape *shape, bool is_wide, ptrdiff_t part, ptrdiff_t parts) {
    const plain_results results = {y, bias, multipliers, scaling, is_wide};
    const index_range pixels =
        share_of(shape->out_height * shape->out_width, PLAIN_PIXELS, part, parts);
    const ptrdiff_t channels = shape->channels / shape->groups;
    const ptrdiff_t count = shape->out_channels / shape->groups;
    for (ptrdiff_t group = 0; group < shape->groups; group++) {
        const uint8_t *from =
            (const uint8_t *)x + group * channels * shape->channel_step * (is_wide ? 2 : 1);
        const index_range filters = {group * count, (group + 1) * count};
        ptrdiff_t at = pixels.first;
        for (; at + PLAIN_PIXELS <= pixels.end; at += PLAIN_PIXELS)
            filter_pixels(&results, from, w, w_zero, scratch, at, filters, terms, shape,
                          PLAIN_PIXELS);
        /* Counted, since gcc warns of overflow in a loop up to the end that it knows is never run.
         */
        for (ptrdiff_t i = 0; i < PLAIN_PIXELS - 1 && at + i < pixels.end; i++)
            filter_pixels(&results, from, w, w_zero, scratch, at + i, filters, terms, shape, 1);
    }
}

static VF_TEMPLATE void sum_channels(uint32_t *restrict sums, const uint8_t *x, const int8_t *w,
                                     ptrdiff_t row, ptrdiff_t column, const code_terms *terms,
                                     const conv_shape *shape, ptrdiff_t count, bool is_wide) {
    const uint8_t flip = (uint8_t)terms->flip;
    const int16_t zero = (int16_t)terms->x_zero;
    for (ptrdiff_t c = 0; c < count; c++)
        sums[c] = 0;
    for (ptrdiff_t tap_y = 0; tap_y < shape->kernel_height; tap_y++) {
        for (ptrdiff_t tap_x = 0; tap_x < shape->kernel_width; tap_x++, w += shape->channels) {
            const uint8_t *from = pixel_under(x, row, column, tap_y, tap_x, shape, is_wide);
            for (ptrdiff_t c = 0; is_wide && c < count; c++)
                sums[c] += (uint32_t)((int32_t)(from ? wide_code(from, c, terms) : zero) * w[c]);
            for (ptrdiff_t c = 0; !is_wide && from && c < count; c++) /* 255 * 128 fits an int16 */
                sums[c] += (uint32_t)(int16_t)(centred_code(from[c], flip, zero) * w[c]);
        }
    }
}

/* The same where each channel is a group with one filter, and the channels are neighbours. `w` is
 * [taps][channels]. */
static void plain_depthwise(void *y, const void *x, const int8_t *w, const int32_t *bias,
                            const int32_t *multipliers, const code_terms *terms,
                            const code_scaling *scaling, const conv_shape *shape, bool is_wide,
                            ptrdiff_t part, ptrdiff_t parts) {
    const plain_results results = {y, bias, multipliers, scaling, is_wide};
    const index_range rows = share_of(shape->out_height, 1, part, parts);
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        for (ptrdiff_t column = 0; column < shape->out_width; column++) {
            const ptrdiff_t at = (row * shape->out_width + column) * shape->channels;
            for (ptrdiff_t c = 0; c < shape->channels; c += PLAIN_CHANNELS) {
                const ptrdiff_t count = smaller_size(shape->channels - c, PLAIN_CHANNELS);
                uint32_t sums[PLAIN_CHANNELS];
                sum_channels(sums, (const uint8_t *)x + c * (is_wide ? 2 : 1), w + c, row, column,
                             terms, shape, count, is_wide);
                store_results(&results, sums, at + c, c, count);
            }
        }
    }
}

#endif
