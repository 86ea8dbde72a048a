/* Weights as bfloat16. Two neighbouring channels make a pair, which takes the place of one float in
 * the packing and in the dense driver. A last channel that is alone is paired with 0. */
#ifndef ONNXCC_CPU_BFLOAT_PACK_C
#define ONNXCC_CPU_BFLOAT_PACK_C

#include <stdint.h>
#include <string.h>

#include "shapes.h"

/* Ties go to even, and a NaN stays one. */
static inline uint16_t nearest_bfloat(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint32_t rounded = bits + 0x7fff + (bits >> 16 & 1);
    return (uint16_t)(((bits & 0x7fffffff) > 0x7f800000 ? bits | 0x400000 : rounded) >> 16);
}

/* As pack_filters, for w[groups * filters][channels][taps] with those `steps`. */
static void pack_bfloat_filters(uint16_t *restrict packed, const float *restrict w,
                                const ptrdiff_t *steps, ptrdiff_t groups, ptrdiff_t filters,
                                ptrdiff_t channels, ptrdiff_t taps, ptrdiff_t panel,
                                ptrdiff_t lanes) {
    const ptrdiff_t pairs = pieces_of(channels, 2);
    for (ptrdiff_t group = 0; group < groups; group++) {
        for (ptrdiff_t first = 0; first < filters; first += panel) {
            const ptrdiff_t used = smaller_size(panel, filters - first);
            for (ptrdiff_t row = 0; row < taps * pairs; row++) {
                const ptrdiff_t channel = row % pairs * 2;
                const float *from = w + (group * filters + first) * steps[0] + channel * steps[1] +
                                    row / pairs * steps[2];
                for (ptrdiff_t j = 0; j < rounded_up(used, lanes); j++)
                    for (ptrdiff_t half = 0; half < 2; half++)
                        *packed++ = j < used && channel + half < channels
                                        ? nearest_bfloat(from[j * steps[0] + half * steps[1]])
                                        : 0;
            }
        }
    }
}

#endif
