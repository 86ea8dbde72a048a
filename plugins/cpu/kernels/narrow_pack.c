/* Packed floats in the narrow format that they came from, and so fit exactly. */
#ifndef ONNXCC_CPU_NARROW_PACK_C
#define ONNXCC_CPU_NARROW_PACK_C

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "narrow_shape.h"

static uint16_t half_bits(float x, uint32_t bits) {
    const uint32_t sign = bits >> 16 & 0x8000;
    if (!isfinite(x))
        return (uint16_t)(sign | (isnan(x) ? 0x7e00 : 0x7c00));
    if (fabsf(x) < (1 / 16384.0f))
        return (uint16_t)(sign | (uint32_t)(fabsf(x) * 16777216.0f));
    return (uint16_t)(sign | (((bits & 0x7fffffff) >> 13) - (112 << 10)));
}

static void pack_16_bits(uint16_t *to, const float *packed, ptrdiff_t count, ptrdiff_t format) {
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, packed + i, sizeof bits);
        to[i] = format == NARROW_BFLOATS ? (uint16_t)(bits >> 16) : half_bits(packed[i], bits);
    }
}

/* `offset` makes the codes unsigned. */
static void pack_codes(uint8_t *to, const float *packed, const narrow_shape *shape, ptrdiff_t panel,
                       int offset) {
    const ptrdiff_t rows = shape->format == NARROW_NIBBLES ? 2 : 1;
    for (ptrdiff_t first = 0; first < shape->columns; first += panel) {
        const ptrdiff_t width = smaller_size(panel, shape->columns - first);
        for (ptrdiff_t k = 0; k < shape->depth; k += rows, packed += rows * width) {
            for (ptrdiff_t c = 0; c < width; c++) {
                const int high = rows == 2 ? (int)packed[width + c] + offset : 0;
                *to++ = (uint8_t)((int)packed[c] + offset + 16 * high);
            }
        }
    }
}

#endif
