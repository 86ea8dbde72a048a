/* The filters' side of Winograd's convolution; see winograd.c. */
#ifndef ONNXCC_CPU_WINOGRAD_FILTERS_C
#define ONNXCC_CPU_WINOGRAD_FILTERS_C

#include <string.h>

#include "shapes.h"

/* What each of three taps adds to the sample at `point`, for outputs in tiles of 2 or 4. */
static void winograd_factors(double factors[3], ptrdiff_t point, ptrdiff_t tile) {
    const double inner = tile == 2 ? 1 : WINOGRAD_NEAR, outer = WINOGRAD_FAR;
    const double places[] = {0, inner, -inner, outer, -outer};
    if (point == tile + 1) { /* infinity */
        factors[0] = factors[1] = 0;
        factors[2] = 1;
        return;
    }
    double scale = 1;
    for (ptrdiff_t other = 0; other <= tile; other++)
        if (other != point)
            scale *= places[point] - places[other];
    factors[0] = 1 / scale;
    factors[1] = factors[0] * places[point];
    factors[2] = factors[1] * places[point];
}

static void sample_filter(float *samples, ptrdiff_t step, const float taps[9], double factors[][3],
                          ptrdiff_t points) {
    for (ptrdiff_t y = 0; y < points; y++) {
        double row[3];
        for (int i = 0; i < 3; i++)
            row[i] =
                factors[y][0] * taps[i] + factors[y][1] * taps[3 + i] + factors[y][2] * taps[6 + i];
        for (ptrdiff_t x = 0; x < points; x++)
            samples[(y * points + x) * step] =
                (float)(factors[x][0] * row[0] + factors[x][1] * row[1] + factors[x][2] * row[2]);
    }
}

/* Turns w[filters][channels][3][3] into panels as pack_panels makes them, with a row for each of
 * the (tile + 2)^2 samples and each channel, in that order. */
static void pack_winograd(float *restrict packed, const float *restrict w, ptrdiff_t filters,
                          ptrdiff_t channels, ptrdiff_t tile, ptrdiff_t panel, ptrdiff_t lanes) {
    const float no_taps[9] = {0};
    const ptrdiff_t points = tile + 2;
    double factors[6][3];
    for (ptrdiff_t point = 0; point < points; point++)
        winograd_factors(factors[point], point, tile);
    for (ptrdiff_t first = 0; first < filters; first += panel) {
        const ptrdiff_t used = smaller_size(panel, filters - first);
        const ptrdiff_t width = rounded_up(used, lanes);
        for (ptrdiff_t c = 0; c < channels; c++) {
            /* Through a small buffer, since the samples' places all fall in one set of the cache.
             */
            for (ptrdiff_t j = 0; j < width; j += 16) {
                float samples[36 * 16];
                const ptrdiff_t count = smaller_size(width - j, 16);
                for (ptrdiff_t i = 0; i < count; i++)
                    sample_filter(samples + i, 16,
                                  j + i < used ? w + ((first + j + i) * channels + c) * 9 : no_taps,
                                  factors, points);
                for (ptrdiff_t s = 0; s < points * points; s++)
                    memcpy(packed + (s * channels + c) * width + j, samples + s * 16,
                           (size_t)count * sizeof *packed);
            }
        }
        packed += points * points * channels * width;
    }
}

#endif
