/* What the fusions tell the integer kernels, besides a conv_shape whose bounds are codes. */
#ifndef ONNXCC_CPU_INTEGER_SHAPES_H
#define ONNXCC_CPU_INTEGER_SHAPES_H

#include "shapes.h"

typedef struct {
    ptrdiff_t flip;   /* the top bit, to change the input between signed and unsigned; or 0 */
    ptrdiff_t x_zero; /* after that */
    ptrdiff_t y_zero;
    ptrdiff_t has_small_weights; /* no pair of neighbours has magnitudes above 128 together */
} code_terms;

/* code = clamp(sum * multiplier / 2^shift + zero, low, high) */
typedef struct {
    ptrdiff_t shift, zero, low, high;
} code_scaling;

/* Windows that the plain kernel multiplies together. */
#define PLAIN_PIXELS 2

/* Weights are packed in strips of this many filters, each with four bytes in a step. */
#define STRIP_FILTERS 16
#define STRIP_STEP ((ptrdiff_t)STRIP_FILTERS * 4)

/* A window is read in runs of neighbouring bytes, each padded to whole steps with weights of 0.
 * Without gaps between its taps, a row of it is one run. */
static inline ptrdiff_t taps_in_run(ptrdiff_t kernel_width, ptrdiff_t dilation) {
    return dilation == 1 ? kernel_width : 1;
}

#endif
