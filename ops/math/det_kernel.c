#include <math.h>
#include <stddef.h>

/* Gaussian elimination with partial pivoting, in place. */
static double occ_determinant(double *a, ptrdiff_t n) {
    double product = 1.0;
    for (ptrdiff_t k = 0; k < n; k++) {
        double *top = a + k * n, *pivot = top;
        for (ptrdiff_t i = k + 1; i < n; i++)
            if (fabs(a[i * n + k]) > fabs(pivot[k]) || isnan(a[i * n + k]))
                pivot = a + i * n;
        for (ptrdiff_t j = k; j < n; j++) {
            const double held = top[j];
            top[j] = pivot[j];
            pivot[j] = held;
        }
        product *= pivot == top ? top[k] : -top[k];
        for (ptrdiff_t i = k + 1; i < n && top[k] != 0.0; i++) {
            const double factor = a[i * n + k] / top[k];
            for (ptrdiff_t j = k + 1; j < n; j++)
                a[i * n + j] -= factor * top[j];
        }
    }
    return product;
}

static void occ_determinants(double *y, const double *x, double *work, ptrdiff_t count,
                             ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < count; i++) {
        for (ptrdiff_t j = 0; j < n * n; j++)
            work[j] = x[i * n * n + j];
        y[i] = occ_determinant(work, n);
    }
}
