/* Products of codes on a CPU whose only exact dot product takes pairs of 16 bits. Both operands are
 * widened beforehand, so that the innermost loop only multiplies and adds. */
#ifndef ONNXCC_CPU_INTEGER_PAIRS_C
#define ONNXCC_CPU_INTEGER_PAIRS_C

#include "integer_tile.c"

typedef struct {
    int32_t *panel; /* NULL where widening would not pay */
    int16_t *band;
    const uint8_t *narrow_band;
} pair_buffers;

#ifdef OCC_OWN_PAIRS
static inline bool uses_pairs(const pair_buffers *pairs, const code_pass *pass) {
    return VI_PREFERS_PAIRS && pairs->panel && pass->vectors == PANEL_VECTORS;
}

static void widen_band(const pair_buffers *pairs, const uint8_t *restrict from, ptrdiff_t count) {
    int16_t *restrict to = pairs->band;
    if (!VI_PREFERS_PAIRS || !to)
        return;
    enum { CHUNK = 4 * VF_LANES }; /* a loop of fixed length is vectorised at -O2 too */
    ptrdiff_t i = 0;
    for (; i + CHUNK <= count; i += CHUNK)
        for (int j = 0; j < CHUNK; j++)
            to[i + j] = from[i + j];
    for (; i < count; i++)
        to[i] = from[i];
}

/* Each step of a panel becomes two rows of pairs. */
static void widen_panel(const pair_buffers *pairs, const code_pass *pass) {
    if (!uses_pairs(pairs, pass))
        return;
    int32_t *to = pairs->panel;
    const int8_t *w = pass->w, *end = w + window_depth(&pass->window) * STRIP_FILTERS;
    for (; w < end; w += STRIP_STEP, to += 2 * PANEL_WIDTH) {
        VF_UNROLL
        for (ptrdiff_t c = 0; c < PANEL_WIDTH; c += VF_LANES) {
            const vi fours = vi_load(w + c * 4);
            vi_store(to + c, vi_first_pairs(fours));
            vi_store(to + PANEL_WIDTH + c, vi_second_pairs(fours));
        }
    }
}

static VF_SHARED void sum_rows_of_pairs(sum_tile result, const uint8_t *const windows[],
                                        code_pass *pass, const pair_buffers *pairs) {
    const int32_t *w = pairs->panel;
    const row_window *window = &pass->window;
    const char *ahead = pass->ahead;
    const ptrdiff_t ahead_step = pass->ahead_step;
    const int16_t *rows[CODE_ROWS];
    vi sums[CODE_ROWS][PANEL_VECTORS];
    VF_UNROLL
    for (int i = 0; i < CODE_ROWS * PANEL_VECTORS; i++) {
        rows[i / PANEL_VECTORS] = pairs->band + (windows[i / PANEL_VECTORS] - pairs->narrow_band);
        sums[i / PANEL_VECTORS][i % PANEL_VECTORS] = vi_splat(0);
    }
    for (ptrdiff_t tap_y = 0; tap_y < window->taps_y; tap_y++) {
        for (ptrdiff_t tap_x = 0; tap_x < window->taps_x; tap_x++) {
            const ptrdiff_t first = tap_y * window->tap_y_step + tap_x * window->tap_x_step;
            const ptrdiff_t end = first + window->depth;
            for (ptrdiff_t k = first; k < end; k += 4, w += 2 * PANEL_WIDTH, ahead += ahead_step) {
                VF_UNROLL
                for (ptrdiff_t i = 0; i < (ptrdiff_t)2 * CODE_ROWS; i++) {
                    const ptrdiff_t half = i / CODE_ROWS, r = i % CODE_ROWS;
                    int32_t pair;
                    memcpy(&pair, rows[r] + k + 2 * half, sizeof pair);
                    VF_UNROLL
                    for (ptrdiff_t v = 0; v < PANEL_VECTORS; v++)
                        sums[r][v] = vi_dot_pairs(sums[r][v], vi_splat(pair),
                                                  vi_load(w + half * PANEL_WIDTH + v * VF_LANES));
                }
                VF_PREFETCH(ahead);
            }
        }
    }
    pass->ahead = ahead;
    VF_UNROLL
    for (ptrdiff_t i = 0; i < (ptrdiff_t)CODE_ROWS * PANEL_VECTORS; i++)
        vi_store(&result[i / PANEL_VECTORS][i % PANEL_VECTORS * VF_LANES],
                 sums[i / PANEL_VECTORS][i % PANEL_VECTORS]);
}

static inline void sum_tile_rows(sum_tile sums, const uint8_t *const windows[], ptrdiff_t rows,
                                 code_pass *pass, const pair_buffers *pairs) {
    if (uses_pairs(pairs, pass) && rows > 1)
        sum_rows_of_pairs(sums, windows, pass, pairs);
    else
        SUM_ROWS(sums, windows, rows, pass);
}
#else
#define widen_band(pairs, from, count) (void)0
#define widen_panel(pairs, pass) (void)0
#define sum_tile_rows(sums, windows, rows, pass, pairs) SUM_ROWS(sums, windows, rows, pass)
#endif

#endif
