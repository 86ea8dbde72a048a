#include "fft_lanes.h"

#include "fft_passes.h"

/* As occ_float_fft. `work` has room for 4 n + 4 vectors. */
static void occ_vector_fft(float *y, const float *x, float *work, const float *roots,
                           ptrdiff_t lines, ptrdiff_t n, int is_real) {
    enum { LANES = sizeof(occ_sample) / 4 };
    const ptrdiff_t given = 2 * n, made = 2 * (n + is_real);
    float *const other = work + (given + 2) * LANES, *const result =
                                                         occ_pass_count(n) % 2 ? other : work;
    for (ptrdiff_t first = 0; first < lines; first += LANES) {
        const ptrdiff_t count = lines - first < LANES ? lines - first : (ptrdiff_t)LANES;
        for (ptrdiff_t lane = 0; lane < LANES; lane++) {
            const float *line = x + (first + (lane < count ? lane : 0)) * given;
            for (ptrdiff_t i = 0; i < given; i += 2)
                work[i * LANES + lane] = line[i], work[(i + 1) * LANES + lane] = line[i + 1];
        }
        occ_run_passes((occ_sample *)other, (occ_sample *)work, (occ_sample *)work, roots, n);
        if (is_real)
            occ_untangle((occ_sample *)result, roots, n);
        for (ptrdiff_t lane = 0; lane < count; lane++) {
            float *line = y + (first + lane) * made;
            for (ptrdiff_t i = 0; i < made; i += 2)
                line[i] = result[i * LANES + lane], line[i + 1] = result[(i + 1) * LANES + lane];
        }
    }
}
