/* What the microcontrollers' drivers, microkernels and tables of tiles agree on. Weights are words,
 * in the order that they are read: for each group of filters, the starts of their sums, and then a
 * few bytes of each one in turn. */
#ifndef ONNXCC_CPU_MCU_SHAPES_H
#define ONNXCC_CPU_MCU_SHAPES_H

#include <stdint.h>

#include "../kernels/integer_shapes.h"

/* A single row takes this many filters at a time. */
#define ROW_FILTERS 4
/* Filters whose sums are finished together. */
#define CHUNK_FILTERS 32
/* Depths are padded to a step, which is this many codes. Helium's has 16 bytes instead. */
#define STEP_CODES 8

/* The windows of a tile. Cores without vectors rearrange them once, for all filters. */
typedef struct {
    int32_t *prepared, *prepared_end;
    const int8_t *window[3]; /* on the cores that read them where they lie */
    ptrdiff_t bytes;         /* of each */
} code_tile;

/* Some channels of one pixel of a depthwise layer. */
typedef struct {
    ptrdiff_t channels;       /* in whole blocks */
    const uintptr_t *offsets; /* of each tap from the first; a tap in the padding is far away */
    ptrdiff_t taps;
    code_scaling scaling;
} tap_job;

/* One row times a matrix. Layers that share a matrix pack it with no starts, and have a `gain`.
 * They add `addend_factor` times an addend to each sum, and scale the multipliers by gain / 2^30.
 */
typedef struct {
    ptrdiff_t channels, filters, flip, addend_factor, gain;
} row_shape;

/* code = clamp((a * a_weight + b * b_weight + offset) >> shift, low, high) */
typedef struct {
    ptrdiff_t a_flip, a_weight, b_flip, b_weight, offset, shift, low, high;
} sum_terms;

/* A word full of a code that has `size` bytes. */
static inline uint32_t word_of(ptrdiff_t code, ptrdiff_t size) {
    return size == 1 ? (uint8_t)code * UINT32_C(0x01010101) : (uint16_t)code * UINT32_C(0x10001);
}

#endif
