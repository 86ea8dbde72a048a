/* Matrices in the order that the tiles read them. */
#ifndef ONNXCC_CPU_PACK_C
#define ONNXCC_CPU_PACK_C

#include <string.h>

#include "shapes.h"

/* Cuts b[depth][columns] into panels of `panel` columns, each row-major. The last one is only as
 * wide as it must be, padded with zeros to a multiple of `lanes`. */
static void pack_panels(float *restrict packed, const float *restrict b, ptrdiff_t depth,
                        ptrdiff_t columns, ptrdiff_t depth_step, ptrdiff_t column_step,
                        ptrdiff_t panel, ptrdiff_t lanes) {
    for (ptrdiff_t first = 0; first < columns; first += panel) {
        const ptrdiff_t used = smaller_size(panel, columns - first);
        const ptrdiff_t width = rounded_up(used, lanes);
        for (ptrdiff_t k = 0; k < depth; k++, packed += width) {
            const float *row = b + k * depth_step + first * column_step;
            if (column_step == 1)
                memcpy(packed, row, (size_t)used * sizeof *row);
            else
                for (ptrdiff_t j = 0; j < used; j++)
                    packed[j] = row[j * column_step];
            if (used < width)
                memset(packed + used, 0, (size_t)(width - used) * sizeof *row);
        }
    }
}

/* Packs each group of filters w[groups][filters][channels][taps] as a matrix with a column for each
 * filter, and a row for each tap and channel, in that order. */
static void pack_filters(float *restrict packed, const float *restrict w, ptrdiff_t groups,
                         ptrdiff_t filters, ptrdiff_t channels, ptrdiff_t taps, ptrdiff_t panel,
                         ptrdiff_t lanes) {
    for (ptrdiff_t group = 0; group < groups; group++) {
        for (ptrdiff_t first = 0; first < filters; first += panel) {
            const ptrdiff_t used = smaller_size(panel, filters - first);
            const float *filter = w + (group * filters + first) * channels * taps;
            for (ptrdiff_t tap = 0; tap < taps; tap++) {
                pack_panels(packed, filter + tap, channels, used, taps, channels * taps, panel,
                            lanes);
                packed += channels * rounded_up(used, lanes);
            }
        }
    }
}

#endif
