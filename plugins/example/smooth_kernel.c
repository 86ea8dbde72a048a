#include <stddef.h>

/* An exponential moving average along each row. */
static void acme_smooth(float *y, const float *x, ptrdiff_t rows, ptrdiff_t columns, float decay) {
    for (ptrdiff_t row = 0; row < rows; row++, x += columns, y += columns) {
        float mean = 0.0f;
        for (ptrdiff_t i = 0; i < columns; i++) {
            mean = decay * mean + (1.0f - decay) * x[i];
            y[i] = mean;
        }
    }
}
