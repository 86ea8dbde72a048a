/* Filters w[filters][channels][taps] as little-endian words; see mcu_shapes.h. */
#ifndef ONNXCC_CPU_MCU_PACK_C
#define ONNXCC_CPU_MCU_PACK_C

#include <stdint.h>

#include "mcu_shapes.h"

typedef struct {
    ptrdiff_t filters, channels, taps, padded_depth;
    ptrdiff_t together, interleave; /* filters in a group, and bytes that each has in a row */
    ptrdiff_t flip;                 /* 128 to make the bytes unsigned */
} filter_packing;

/* The channels change fastest. What lies past the filters or their depth is 0. */
static int weight_at(const int8_t *w, ptrdiff_t filter, ptrdiff_t k, const filter_packing *how) {
    if (filter >= how->filters || k >= how->channels * how->taps)
        return 0;
    return w[(filter * how->channels + k % how->channels) * how->taps + k / how->channels];
}

/* `starts` may be NULL. */
static void pack_filter_groups(uint32_t *packed, const int8_t *w, const int32_t *starts,
                               const filter_packing *how) {
    const ptrdiff_t step = how->together * how->interleave;
    for (ptrdiff_t first = 0; first < how->filters; first += how->together) {
        for (ptrdiff_t f = first; f < first + how->together; f++)
            *packed++ = starts && f < how->filters ? (uint32_t)starts[f] : 0;
        for (ptrdiff_t at = 0; at < how->together * how->padded_depth; packed++) {
            *packed = 0;
            for (int shift = 0; shift < 32; shift += 8, at++) {
                const int weight =
                    weight_at(w, first + at % step / how->interleave,
                              at / step * how->interleave + at % how->interleave, how);
                *packed |= (uint32_t)(uint8_t)(weight ^ how->flip) << shift;
            }
        }
    }
}

/* Two neighbouring weights a and b become the halfword W = b - 256 a. Their codes x and y are read
 * as X = 256 y + u, where u = x + 128. Then X b + (-u - 1) W = 256 (u a + y b) - W, which takes two
 * multiplications and only one widening, of b. The starts make up for the 128 and for W. */
static void fold_filter_groups(uint32_t *packed, const int8_t *w, const int32_t *starts,
                               const filter_packing *how) {
    for (ptrdiff_t first = 0; first < how->filters; first += how->together) {
        for (ptrdiff_t i = 0, f = first; i < how->together; i++, f++) {
            packed[i] = starts && f < how->filters ? (uint32_t)starts[f] * 256 : 0;
            for (ptrdiff_t k = 0; k < how->padded_depth; k += 2) {
                const int32_t a = weight_at(w, f, k, how);
                const int32_t folded = weight_at(w, f, k + 1, how) - 256 * a;
                uint32_t *word = &packed[(1 + k / 4) * how->together + i];
                *word = k % 4 ? *word | (uint32_t)folded << 16 : (uint16_t)folded;
                packed[i] += (uint32_t)(folded - 256 * 128 * a);
            }
        }
        packed += how->together * (1 + how->padded_depth / 4);
    }
}

/* For each block of depthwise filters: the starts, a byte of each for every tap, and the
 * multipliers. The last block ends with the last channel, so it may repeat some. */
static void pack_channel_blocks(uint32_t *packed, const int8_t *w, const int32_t *starts,
                                const int32_t *multipliers, ptrdiff_t channels, ptrdiff_t taps,
                                ptrdiff_t block) {
    for (ptrdiff_t next = 0; next < channels; next += block) {
        const ptrdiff_t first = smaller_size(next, channels - block);
        for (ptrdiff_t i = 0; i < block; i++)
            *packed++ = (uint32_t)starts[first + i];
        for (ptrdiff_t at = 0; at < taps * block; packed++) {
            *packed = 0;
            for (int shift = 0; shift < 32; shift += 8, at++)
                *packed |= (uint32_t)(uint8_t)w[(first + at % block) * taps + at / block] << shift;
        }
        for (ptrdiff_t i = 0; i < block; i++)
            *packed++ = (uint32_t)multipliers[first + i];
    }
}

#endif
