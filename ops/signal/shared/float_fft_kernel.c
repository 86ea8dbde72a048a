#include "fft_sample.h"

#include "fft_passes.h"

/* Transforms lines of `n` complex numbers, or of 2 n real ones. `work` has room for one line. */
static void occ_float_fft(float *y, const float *x, float *work, const float *roots,
                          ptrdiff_t lines, ptrdiff_t n, int is_real) {
    const int is_odd = occ_pass_count(n) % 2;
    for (; lines > 0; lines--, x += 2 * n, y += 2 * (n + is_real)) {
        occ_run_passes(is_odd ? y : work, is_odd ? work : y, x, roots, n);
        if (is_real)
            occ_untangle(y, roots, n);
    }
}
