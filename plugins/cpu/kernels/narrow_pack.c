/* Narrow weights in the order that the kernels read them. */
#ifndef ONNXCC_CPU_NARROW_PACK_C
#define ONNXCC_CPU_NARROW_PACK_C

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "block_shape.h"
#include "narrow_shape.h"

static uint16_t half_bits(float x, uint32_t bits) {
    const uint32_t sign = bits >> 16 & 0x8000;
    if (!isfinite(x))
        return (uint16_t)(sign | (isnan(x) ? 0x7e00 : 0x7c00));
    if (fabsf(x) < (1 / 16384.0f))
        return (uint16_t)(sign | (uint32_t)(fabsf(x) * 16777216.0f));
    return (uint16_t)(sign | (((bits & 0x7fffffff) >> 13) - (112 << 10)));
}

/* The floats came from that format, and so fit exactly. */
static void pack_16_bits(uint16_t *to, const float *packed, ptrdiff_t count, ptrdiff_t format) {
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, packed + i, sizeof bits);
        to[i] = format == NARROW_BFLOATS ? (uint16_t)(bits >> 16) : half_bits(packed[i], bits);
    }
}

/* From bytes[columns][step]. The columns that `shape` adds to those are zeros. */
static void pack_codes(uint8_t *restrict to, const uint8_t *restrict bytes, ptrdiff_t columns,
                       ptrdiff_t step, const narrow_shape *shape, ptrdiff_t panel) {
    const ptrdiff_t rows = shape->depth / (shape->format == NARROW_NIBBLES ? 2 : 1);
    for (ptrdiff_t first = 0; first < shape->columns; first += panel) {
        const ptrdiff_t width = smaller_size(panel, shape->columns - first);
        for (ptrdiff_t k = 0; k < rows; k++)
            for (ptrdiff_t c = first; c < first + width; c++)
                *to++ = c < columns ? bytes[c * step + k] : 0;
    }
}

/* Puts the low four of a word's nibbles in the low halves of its bytes, and the others above. */
static inline void deal_nibbles(uint8_t word[4]) {
    const uint8_t was[4] = {word[0], word[1], word[2], word[3]};
    for (int i = 0; i < 2; i++) {
        word[2 * i] = (uint8_t)((was[i] & 15) | was[i + 2] << 4);
        word[2 * i + 1] = (uint8_t)(was[i] >> 4 | (was[i + 2] & 240));
    }
}

/* From [columns][words] of four bytes to the strips of block_shape.h, padded with zeros. */
static void pack_words(void *restrict packed, const void *restrict given, ptrdiff_t columns,
                       ptrdiff_t words, int has_nibbles) {
    uint8_t *to = (uint8_t *)packed;
    for (ptrdiff_t first = 0; first < columns; first += BLOCK_STRIP) {
        for (ptrdiff_t k = 0; k < words; k++) {
            for (ptrdiff_t c = first; c < first + BLOCK_STRIP; c++, to += 4) {
                uint8_t word[4] = {0};
                if (c < columns)
                    memcpy(word, (const uint8_t *)given + (c * words + k) * 4, 4);
                if (has_nibbles)
                    deal_nibbles(word);
                memcpy(to, word, 4);
            }
        }
    }
}

#endif
