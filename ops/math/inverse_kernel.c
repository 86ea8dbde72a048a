#include <math.h>
#include <stddef.h>

/* Swaps row `k` with row `pivot`, and divides it by `divisor`. */
static void occ_raise_pivot(double *a, ptrdiff_t n, ptrdiff_t k, ptrdiff_t pivot, double divisor) {
    for (ptrdiff_t j = 0; j < n; j++) {
        const double held = a[pivot * n + j];
        a[pivot * n + j] = a[k * n + j];
        a[k * n + j] = held / divisor;
    }
}

/* Gauss-Jordan elimination with partial pivoting, which turns `a` into the identity and the
 * identity `y` into the inverse. A singular matrix gives infinities or NaNs. */
static void occ_invert(double *y, double *a, ptrdiff_t n) {
    for (ptrdiff_t k = 0; k < n; k++) {
        ptrdiff_t pivot = k;
        for (ptrdiff_t i = k + 1; i < n; i++)
            if (fabs(a[i * n + k]) > fabs(a[pivot * n + k]))
                pivot = i;
        const double divisor = a[pivot * n + k];
        occ_raise_pivot(a, n, k, pivot, divisor);
        occ_raise_pivot(y, n, k, pivot, divisor);
        for (ptrdiff_t i = 0; i < n; i++) {
            const double factor = a[i * n + k];
            for (ptrdiff_t j = 0; i != k && j < n; j++) {
                a[i * n + j] -= factor * a[k * n + j];
                y[i * n + j] -= factor * y[k * n + j];
            }
        }
    }
}

static void occ_inverses(double *y, const double *x, double *work, ptrdiff_t count, ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < count; i++, x += n * n, y += n * n) {
        for (ptrdiff_t j = 0; j < n * n; j++) {
            work[j] = x[j];
            y[j] = j % (n + 1) == 0 ? 1.0 : 0.0;
        }
        occ_invert(y, work, n);
    }
}
