/* Fourier transforms of any length in O(n log n). A complex number is two doubles in a row. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Where a direct transform of this many points would cost more than Bluestein's method. */
enum { OCC_FFT_LARGEST_RADIX = 61 };

/* `product` may be one of the others. */
static inline void occ_complex_multiply(double *product, const double *a, const double *b) {
    const double real = a[0] * b[0] - a[1] * b[1], imaginary = a[0] * b[1] + a[1] * b[0];
    product[0] = real;
    product[1] = imaginary;
}

/* exp(-2 pi i k / n) for 0 <= k < n; exact at each quarter turn. */
static void occ_unit_root(double *root, int64_t k, int64_t n) {
    const double angle = 1.5707963267948966 * (double)(4 * k % n) / (double)n;
    const double c = cos(angle), s = sin(angle), cosines[] = {c, -s, -c, s, c};
    root[0] = cosines[4 * k / n];
    root[1] = cosines[4 * k / n + 1];
}

/* The length that is really transformed: `n` if its prime factors are small, else a power of 2. */
static ptrdiff_t occ_fft_length(ptrdiff_t n) {
    ptrdiff_t rest = n, padded = 1;
    for (ptrdiff_t radix = 2; radix <= OCC_FFT_LARGEST_RADIX; radix++)
        while (rest > 1 && rest % radix == 0)
            rest /= radix;
    while (rest > 1 && padded < 2 * n - 1)
        padded *= 2;
    return rest > 1 ? padded : n;
}

/* The doubles of workspace that occ_fft needs. */
static int64_t occ_fft_work(ptrdiff_t n) {
    const int64_t length = occ_fft_length(n);
    return length == n ? 4 * length : 8 * length + 2 * n;
}

/* One pass of Stockham's method: `stride` interleaved transforms each become `radix` shorter ones.
 */
static void occ_fft_pass(double *y, const double *x, const double *roots, ptrdiff_t n,
                         ptrdiff_t stride, ptrdiff_t radix) {
    const ptrdiff_t apart = n / radix;
    for (ptrdiff_t first = 0; first < apart; first += stride) {
        for (ptrdiff_t t = 0; t < radix; t++) {
            for (ptrdiff_t k = 0; k < stride; k++) {
                const double *from = x + 2 * (first + k);
                double sum[2] = {from[0], from[1]}, term[2];
                for (ptrdiff_t r = 1, root = t; r < radix;
                     r++, root += root + t < radix ? t : t - radix) {
                    occ_complex_multiply(term, from + 2 * r * apart, roots + 2 * root * apart);
                    sum[0] += term[0];
                    sum[1] += term[1];
                }
                occ_complex_multiply(y + 2 * (first * radix + t * stride + k), sum,
                                     roots + 2 * first * t);
            }
        }
    }
}

/* The same for a radix of 4, whose roots need no multiplying. */
static void occ_fft_pass_of_4(double *restrict y, const double *restrict x, const double *roots,
                              ptrdiff_t n, ptrdiff_t stride) {
    const ptrdiff_t apart = n / 4;
    for (ptrdiff_t first = 0; first < apart; first += stride) {
        for (ptrdiff_t k = 0; k < stride; k++) {
            const double *a = x + 2 * (first + k), *b = a + 2 * apart, *c = b + 2 * apart,
                         *d = c + 2 * apart;
            const double even[] = {a[0] + c[0], a[1] + c[1]}, odd[] = {b[0] + d[0], b[1] + d[1]};
            const double gap[] = {a[0] - c[0], a[1] - c[1]}, turned[] = {b[1] - d[1], d[0] - b[0]};
            const double sums[][2] = {{gap[0] + turned[0], gap[1] + turned[1]},
                                      {even[0] - odd[0], even[1] - odd[1]},
                                      {gap[0] - turned[0], gap[1] - turned[1]}};
            double *to = y + 2 * (4 * first + k);
            to[0] = even[0] + odd[0];
            to[1] = even[1] + odd[1];
            occ_complex_multiply(to + 2 * stride, sums[0], roots + 2 * first);
            occ_complex_multiply(to + 4 * stride, sums[1], roots + 4 * first);
            occ_complex_multiply(to + 6 * stride, sums[2], roots + 6 * first);
        }
    }
}

static void occ_fft_in_place(double *x, double *spare, const double *roots, ptrdiff_t n) {
    double *from = x, *to = spare;
    for (ptrdiff_t stride = 1, radix; stride < n; stride *= radix) {
        radix = n / stride % 4 == 0 ? 4 : 2;
        while (n / stride % radix != 0)
            radix++;
        if (radix == 4)
            occ_fft_pass_of_4(to, from, roots, n, stride);
        else
            occ_fft_pass(to, from, roots, n, stride, radix);
        to = from;
        from = from == x ? spare : x;
    }
    if (from != x)
        memcpy(x, from, 2 * (size_t)n * sizeof *x);
}

/* Bluestein's method: the transform as a convolution with a chirp, done at the longer length `m`.
 */
static void occ_fft_by_chirp(double *y, double *work, ptrdiff_t lines, ptrdiff_t n, ptrdiff_t m) {
    double *roots = work, *spare = work + 2 * m, *filter = work + 4 * m, *line = work + 6 * m,
           *chirp = work + 8 * m;
    memset(filter, 0, 2 * (size_t)m * sizeof *filter);
    for (ptrdiff_t k = 0; k < n; k++) {
        occ_unit_root(chirp + 2 * k, (int64_t)k * k % (2 * n), 2 * n);
        filter[2 * k] = filter[2 * ((m - k) % m)] = chirp[2 * k] / (double)m;
        filter[2 * k + 1] = filter[2 * ((m - k) % m) + 1] = -chirp[2 * k + 1] / (double)m;
    }
    occ_fft_in_place(filter, spare, roots, m);
    for (; lines > 0; lines--, y += 2 * n) {
        memset(line, 0, 2 * (size_t)m * sizeof *line);
        for (ptrdiff_t k = 0; k < n; k++)
            occ_complex_multiply(line + 2 * k, y + 2 * k, chirp + 2 * k);
        occ_fft_in_place(line, spare, roots, m);
        for (ptrdiff_t k = 0; k < m; k++)
            occ_complex_multiply(line + 2 * k, line + 2 * k, filter + 2 * k);
        occ_fft_in_place(line, spare, roots, m); /* read backwards, this is the inverse */
        for (ptrdiff_t k = 0; k < n; k++)
            occ_complex_multiply(y + 2 * k, line + 2 * ((m - k) % m), chirp + 2 * k);
    }
}

static void occ_fft(double *y, const double *x, double *work, ptrdiff_t lines, ptrdiff_t n) {
    const ptrdiff_t length = occ_fft_length(n);
    for (ptrdiff_t i = 0; i < 2 * n * lines; i++)
        y[i] = x[i];
    for (ptrdiff_t k = 0; k < length; k++)
        occ_unit_root(work + 2 * k, k, length);
    if (length != n)
        occ_fft_by_chirp(y, work, lines, n, length);
    for (ptrdiff_t i = 0; length == n && i < lines; i++)
        occ_fft_in_place(y + 2 * n * i, work + 2 * n, work, n);
}
