/* How weights are packed for the Cortex-M kernels: in the order that they are read, as words. */
#ifndef ONNXCC_CPU_CORTEX_SHAPES_H
#define ONNXCC_CPU_CORTEX_SHAPES_H

#include "../kernels/integer_shapes.h"

/* A tile is this many pixels by two filters, and a single row takes four filters at a time. Those
 * are packed as the starts of their sums, then a unit of each one's bytes in turn. */
#define TILE_PIXELS 3
#define TILE_FILTERS 2
#define ROW_FILTERS 4
/* Filters whose sums are finished together. */
#define CHUNK_FILTERS 32

/* Depths are padded to the step of the innermost loop. */
#define DSP_STEP 8
#define DSP_CHANNELS 4
#define HELIUM_STEP 16
#define HELIUM_CHANNELS 8

/* code = clamp((a * a_weight + b * b_weight + offset) >> shift, low, high) */
typedef struct {
    ptrdiff_t a_flip, a_weight, b_flip, b_weight, offset, shift, low, high;
} sum_terms;

#endif
