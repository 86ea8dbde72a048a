/* Pools and sums of 8-bit codes on microcontrollers. Images are as for mcu_conv, with a block of
 * channels at least, and each window has a tap inside. */
#ifndef ONNXCC_CPU_MCU_LIGHT_C
#define ONNXCC_CPU_MCU_LIGHT_C

#include "mcu_windows.c"

/* The part of a window that lies inside the image. */
typedef struct {
    const int8_t *corner;
    ptrdiff_t rows, columns, y_step, x_step;
} pool_taps;

static inline pool_taps taps_for(const void *x, ptrdiff_t pixel, const conv_shape *shape) {
    const ptrdiff_t top = pixel / shape->out_width * shape->stride_y - shape->pad_top;
    const ptrdiff_t left = pixel % shape->out_width * shape->stride_x - shape->pad_left;
    const index_range rows =
        taps_inside(top, shape->kernel_height, shape->dilation_y, shape->height);
    const index_range columns =
        taps_inside(left, shape->kernel_width, shape->dilation_x, shape->width);
    const ptrdiff_t at = (top + rows.first * shape->dilation_y) * shape->y_step +
                         (left + columns.first * shape->dilation_x) * shape->channels;
    return (pool_taps){(const int8_t *)x + at, rows.end - rows.first, columns.end - columns.first,
                       shape->dilation_y * shape->y_step, shape->dilation_x * shape->channels};
}

static VF_SHARED void mcu_max_pool(void *y, const void *x, ptrdiff_t flip,
                                   const conv_shape *shape) {
    const ptrdiff_t channels = shape->channels;
    for (ptrdiff_t pixel = 0; pixel < shape->out_height * shape->out_width; pixel++) {
        const pool_taps taps = taps_for(x, pixel, shape);
        for (ptrdiff_t next = 0; next < channels; next += CODE_CHANNELS) {
            const ptrdiff_t first = smaller_size(next, channels - CODE_CHANNELS);
            channel_codes largest = load_channels(taps.corner + first, flip);
            for (ptrdiff_t row = 0; row < taps.rows; row++)
                for (ptrdiff_t i = 0, at = first + row * taps.y_step; i < taps.columns;
                     i++, at += taps.x_step)
                    largest = larger_codes(largest, load_channels(taps.corner + at, flip));
            store_codes((int8_t *)y + pixel * channels + first, largest, flip);
        }
    }
}

/* `multiplier` is for a single tap. It is divided by `divisor`, or if that is 0 by the taps inside.
 */
static VF_SHARED void mcu_average_pool(void *y, const void *x, int32_t multiplier, int32_t divisor,
                                       const code_terms *terms, const code_scaling *scaling,
                                       const conv_shape *shape) {
    const ptrdiff_t channels = shape->channels, flip = terms->flip;
    for (ptrdiff_t pixel = 0; pixel < shape->out_height * shape->out_width; pixel++) {
        const pool_taps taps = taps_for(x, pixel, shape);
        const int32_t count = taps.rows * taps.columns;
        int32_t multipliers[CODE_CHANNELS];
        for (int i = 0; i < CODE_CHANNELS; i++)
            multipliers[i] = multiplier / (divisor ? divisor : count);
        for (ptrdiff_t next = 0; next < channels; next += CODE_CHANNELS) {
            const ptrdiff_t first = smaller_size(next, channels - CODE_CHANNELS);
            channel_sums sums = same_starts(-count * terms->x_zero);
            for (ptrdiff_t row = 0; row < taps.rows; row++)
                for (ptrdiff_t i = 0, at = first + row * taps.y_step; i < taps.columns;
                     i++, at += taps.x_step)
                    sums = add_codes(sums, taps.corner + at, flip);
            store_channels((int8_t *)y + pixel * channels + first, sums, multipliers, scaling);
        }
    }
}

static VF_SHARED void mcu_add(void *y, const void *a, const void *b, ptrdiff_t count,
                              const sum_terms *terms) {
    if (count > 0)
        sum_code_rows((int8_t *)y, (const int8_t *)a, (const int8_t *)b, count, terms);
}

#endif
