#include <stddef.h>
#include <stdint.h>

#include <onnxcc/weights.h>

/* y[rows][bands] is x[rows][bins] times a matrix. Each of its columns has weights only for a span
 * of the bins, which `spans` gives as the first and their number. */
static void occ_weigh_bands(float *y, const float *x, const float *weights, const int32_t *spans,
                            ptrdiff_t rows, ptrdiff_t bins, ptrdiff_t bands) {
    for (; rows > 0; rows--, x += bins) {
        const float *w = weights;
        for (ptrdiff_t band = 0; band < bands; band++) {
            const float *bin = x + OCC_WEIGHT(int32_t, spans[2 * band]);
            float sum = 0;
            for (const float *end = w + OCC_WEIGHT(int32_t, spans[2 * band + 1]); w != end; w++)
                sum += *bin++ * OCC_WEIGHT(float, *w);
            *y++ = sum;
        }
    }
}
