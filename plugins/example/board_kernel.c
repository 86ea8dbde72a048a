#include <math.h>
#include <stddef.h>
#pragma onnxcc library m

typedef struct {
    ptrdiff_t outputs, taps;
} filter_shape;

static void board_filter(float *restrict y, const float *x, const float *w,
                         const filter_shape *shape) {
    for (ptrdiff_t i = 0; i < shape->outputs; i++) {
        y[i] = 0.0f;
        for (ptrdiff_t tap = 0; tap < shape->taps; tap++)
            y[i] += x[i + tap] * w[tap];
    }
}

static void board_inverse_root(float *y, const float *x, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++)
        y[i] = 1.0f / sqrtf(x[i]);
}
