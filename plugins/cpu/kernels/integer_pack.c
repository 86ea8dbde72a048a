/* 8-bit filters w[groups][filters][channels][taps] in the orders that the kernels read them. */
#ifndef ONNXCC_CPU_INTEGER_PACK_C
#define ONNXCC_CPU_INTEGER_PACK_C

#include <stdint.h>
#include <string.h>

#include "integer_shapes.h"

/* Gives [groups][strips][runs][steps][STRIP_FILTERS][4]. A run has `run_taps` taps, and within it
 * the channels change fastest. */
static void pack_strips(int8_t *restrict packed, const int8_t *restrict w, ptrdiff_t groups,
                        ptrdiff_t filters, ptrdiff_t channels, ptrdiff_t taps, ptrdiff_t run_taps) {
    const ptrdiff_t run = rounded_up(run_taps * channels, 4), depth = taps / run_taps * run;
    const ptrdiff_t group_bytes = rounded_up(filters, STRIP_FILTERS) * depth;
    memset(packed, 0, (size_t)(groups * group_bytes));
    for (ptrdiff_t i = 0; i < groups * filters; i++, w += channels * taps) {
        const ptrdiff_t column = i % filters % STRIP_FILTERS;
        int8_t *to =
            packed + i / filters * group_bytes + (i % filters - column) * depth + column * 4;
        for (ptrdiff_t tap = 0; tap < taps; tap++) {
            const ptrdiff_t first = tap / run_taps * run + tap % run_taps * channels;
            for (ptrdiff_t k = first; k < first + channels; k++)
                to[k / 4 * STRIP_STEP + k % 4] = w[(k - first) * taps + tap];
        }
    }
}

/* Swaps the last two axes of w[count][rows][columns]. */
static void transpose_bytes(int8_t *restrict packed, const int8_t *restrict w, ptrdiff_t count,
                            ptrdiff_t rows, ptrdiff_t columns) {
    for (ptrdiff_t i = 0; i < count; i++, w += rows * columns)
        for (ptrdiff_t column = 0; column < columns; column++)
            for (ptrdiff_t row = 0; row < rows; row++)
                *packed++ = w[row * columns + column];
}

static void sum_filters(int32_t *sums, const int8_t *w, ptrdiff_t filters, ptrdiff_t depth) {
    for (ptrdiff_t i = 0; i < filters; i++) {
        uint32_t sum = 0;
        for (ptrdiff_t k = 0; k < depth; k++)
            sum += (uint32_t)*w++;
        sums[i] = (int32_t)sum;
    }
}

/* The most that two neighbouring weights of one sign come to. */
static void largest_pair(int32_t *largest, const int8_t *packed, ptrdiff_t count) {
    *largest = 0;
    for (ptrdiff_t i = 0; i < count; i += 2) {
        const int32_t sum = packed[i] + packed[i + 1], magnitude = sum < 0 ? -sum : sum;
        *largest = magnitude > *largest ? magnitude : *largest;
    }
}

#endif
