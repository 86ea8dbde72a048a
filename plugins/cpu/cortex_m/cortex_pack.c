/* Filters w[filters][channels][taps] as little-endian words; see cortex_shapes.h. */
#ifndef ONNXCC_CPU_CORTEX_PACK_C
#define ONNXCC_CPU_CORTEX_PACK_C

#include <stdint.h>

#include "cortex_shapes.h"

/* Bytes `first` to `first` + 3 of a filter whose channels change fastest. */
static uint32_t word_of_filter(const int8_t *filter, ptrdiff_t first, ptrdiff_t channels,
                               ptrdiff_t taps) {
    uint32_t word = 0;
    for (ptrdiff_t k = first; k < smaller_size(first + 4, channels * taps); k++)
        word |= (uint32_t)(uint8_t)filter[k % channels * taps + k / channels] << 8 * (k - first);
    return word;
}

static void pack_filter_groups(uint32_t *packed, const int8_t *w, const int32_t *starts,
                               ptrdiff_t filters, ptrdiff_t channels, ptrdiff_t taps,
                               ptrdiff_t together, ptrdiff_t unit, ptrdiff_t padded_depth) {
    for (ptrdiff_t first = 0; first < filters; first += together) {
        for (ptrdiff_t f = first; f < first + together; f++)
            *packed++ = f < filters ? (uint32_t)starts[f] : 0;
        for (ptrdiff_t k = 0; k < padded_depth; k += unit)
            for (ptrdiff_t f = first; f < first + together; f++)
                for (ptrdiff_t i = k; i < k + unit; i += 4)
                    *packed++ = f < filters
                                    ? word_of_filter(w + f * channels * taps, i, channels, taps)
                                    : 0;
    }
}

/* The even channels of a block, then the odd ones, as widening multiplications leave them. */
static uint32_t *pack_even_then_odd(uint32_t *packed, const int32_t *numbers, ptrdiff_t block) {
    for (ptrdiff_t i = 0; i < block; i++)
        *packed++ = (uint32_t)numbers[2 * i % block + 2 * i / block];
    return packed;
}

/* For each block of depthwise filters: the starts, a byte of each for every tap, and the
 * multipliers. The last block ends with the last channel, so it may repeat some. */
static void pack_channel_blocks(uint32_t *packed, const int8_t *w, const int32_t *starts,
                                const int32_t *multipliers, ptrdiff_t channels, ptrdiff_t taps,
                                ptrdiff_t block) {
    for (ptrdiff_t next = 0; next < channels; next += block) {
        const ptrdiff_t first = smaller_size(next, channels - block);
        packed = pack_even_then_odd(packed, starts + first, block);
        for (ptrdiff_t k = 0; k < taps * block; k += 4)
            *packed++ = word_of_filter(w + first * taps, k, block, taps);
        packed = pack_even_then_odd(packed, multipliers + first, block);
    }
}

#endif
