/* Where windows meet the edges of an image. */
#ifndef ONNXCC_CPU_MCU_WINDOWS_C
#define ONNXCC_CPU_MCU_WINDOWS_C

#include <stdbool.h>

#include "mcu_shapes.h"
#include "vec.h"

/* Which of a window's `taps` lie inside an axis of `size`. */
static inline index_range taps_inside(ptrdiff_t start, ptrdiff_t taps, ptrdiff_t dilation,
                                      ptrdiff_t size) {
    index_range inside = {0, taps};
    while (inside.first < taps && start + inside.first * dilation < 0)
        inside.first++;
    while (inside.end > inside.first && start + (inside.end - 1) * dilation >= size)
        inside.end--;
    return inside;
}

/* The corners of the windows that need no padding are from 0 up to these. */
typedef struct {
    size_t tops, lefts;
} inner_corners;

static inline inner_corners corners_inside(const conv_shape *shape) {
    const ptrdiff_t tops = shape->height - (shape->kernel_height - 1) * shape->dilation_y;
    const ptrdiff_t lefts = shape->width - (shape->kernel_width - 1) * shape->dilation_x;
    return (inner_corners){(size_t)larger_size(tops, 0), (size_t)larger_size(lefts, 0)};
}

#endif
