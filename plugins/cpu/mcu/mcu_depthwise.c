/* Depthwise layers of codes on microcontrollers. Images are as for mcu_conv. */
#ifndef ONNXCC_CPU_MCU_DEPTHWISE_C
#define ONNXCC_CPU_MCU_DEPTHWISE_C

#include "mcu_windows.c"

/* Does `job` for the window whose first tap is at the address `x`. */
typedef void tap_filter(int8_t *y, uintptr_t x, const uint32_t *w, const tap_job *job);

/* Gives the address of the window's first tap, and every tap's offset from that. */
static VF_SHARED uintptr_t place_taps(uintptr_t *offsets, const void *x, const void *padding,
                                      ptrdiff_t top, ptrdiff_t left, const conv_shape *shape,
                                      ptrdiff_t size) {
    const size_t height = (size_t)shape->height, width = (size_t)shape->width;
    const size_t pixel = (size_t)(shape->channels * size), line = (size_t)(shape->y_step * size);
    const size_t down = (size_t)shape->dilation_y, across = (size_t)shape->dilation_x;
    const size_t end_row = (size_t)top + (size_t)shape->kernel_height * down;
    const size_t end_column = (size_t)left + (size_t)shape->kernel_width * across;
    const uintptr_t first = (size_t)top < height && (size_t)left < width
                                ? (uintptr_t)x + (size_t)top * line + (size_t)left * pixel
                                : (uintptr_t)padding;
    const uintptr_t outside = (uintptr_t)padding - first;
    for (size_t row = (size_t)top; row != end_row; row += down) {
        const uintptr_t start = (uintptr_t)x + row * line - first;
        const size_t inside = row < height ? width : 0;
        for (size_t column = (size_t)left; column != end_column; column += across)
            *offsets++ = column < inside ? start + column * pixel : outside;
    }
    return first;
}

/* `scratch` has a word for each tap, twice, and then room for a pixel in whole steps. There is a
 * block of channels at least. `w` is from pack_channel_blocks. */
static VF_TEMPLATE void walk_taps(void *y, const void *x, const uint32_t *w, void *scratch,
                                  const code_terms *terms, const code_scaling *scaling,
                                  const conv_shape *shape, ptrdiff_t size, ptrdiff_t block,
                                  tap_filter *filter) {
    const ptrdiff_t taps = shape->kernel_height * shape->kernel_width;
    const ptrdiff_t pixel = shape->channels * size, last = pixel - block * size;
    uintptr_t *const inner_offsets = (uintptr_t *)scratch, *const edge_offsets =
                                                               inner_offsets + taps;
    int8_t *const padding = (int8_t *)(edge_offsets + taps);
    fill_codes(padding, word_of(terms->x_zero, size), pixel);
    place_taps(inner_offsets, x, padding, 0, 0, shape, size);
    const inner_corners inner = corners_inside(shape);
    const ptrdiff_t whole = shape->channels / block * block;
    tap_job job = {whole, NULL, taps, *scaling};
    int8_t *to = (int8_t *)y;
    for (ptrdiff_t row = 0, top = -shape->pad_top; row < shape->out_height; row++) {
        const size_t lefts = (size_t)top < inner.tops ? inner.lefts : 0;
        const uintptr_t line = (uintptr_t)x + (uintptr_t)(top * shape->y_step * size);
        int8_t *const end = to + shape->out_width * pixel;
        for (ptrdiff_t left = -shape->pad_left; to < end; to += pixel, left += shape->stride_x) {
            uintptr_t first = line + (uintptr_t)(left * pixel);
            job.offsets = inner_offsets;
            if ((size_t)left >= lefts) {
                first = place_taps(edge_offsets, x, padding, top, left, shape, size);
                job.offsets = edge_offsets;
            }
            filter(to, first, w, &job);
            if (whole * size == pixel)
                continue;
            job.channels = block; /* the last block ends with the last channel */
            filter(to + last, first + (uintptr_t)last, w + whole * (taps + 8) / 4, &job);
            job.channels = whole;
        }
        top += shape->stride_y;
    }
}

static VF_SHARED void mcu_depthwise_int8(void *y, const void *x, const uint32_t *w, void *scratch,
                                         const code_terms *terms, const code_scaling *scaling,
                                         const conv_shape *shape) {
    walk_taps(y, x, w, scratch, terms, scaling, shape, 1, CODE_CHANNELS,
              suits_nine_taps(scaling, shape) ? filter_nine_int8 : filter_int8);
}

static VF_SHARED void mcu_depthwise_uint8(void *y, const void *x, const uint32_t *w, void *scratch,
                                          const code_terms *terms, const code_scaling *scaling,
                                          const conv_shape *shape) {
    walk_taps(y, x, w, scratch, terms, scaling, shape, 1, CODE_CHANNELS,
              suits_nine_taps(scaling, shape) ? filter_nine_uint8 : filter_uint8);
}

static VF_SHARED void mcu_depthwise_int16(void *y, const void *x, const uint32_t *w, void *scratch,
                                          const code_terms *terms, const code_scaling *scaling,
                                          const conv_shape *shape) {
    walk_taps(y, x, w, scratch, terms, scaling, shape, 2, 4, filter_int16);
}

static VF_SHARED void mcu_depthwise_uint16(void *y, const void *x, const uint32_t *w, void *scratch,
                                           const code_terms *terms, const code_scaling *scaling,
                                           const conv_shape *shape) {
    walk_taps(y, x, w, scratch, terms, scaling, shape, 2, 4, filter_uint16);
}

#endif
