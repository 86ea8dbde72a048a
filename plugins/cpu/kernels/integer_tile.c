/* The innermost loops of the integer products: rows of codes times strips of filters. */
#ifndef ONNXCC_CPU_INTEGER_TILE_C
#define ONNXCC_CPU_INTEGER_TILE_C

#include <string.h>

#include "integer_shapes.h"
#include "tile.c"

#ifdef OCC_OWN_CODE_ROWS
#define CODE_ROWS OCC_OWN_CODE_ROWS
#else
/* Without a dot product, each multiplication needs registers of its own. */
#define CODE_ROWS (VF_REGISTERS > 16 ? 6 : 4)
#endif
#define STRIP_VECTORS (STRIP_FILTERS / VF_LANES)

/* A pass of a panel of filters over rows of codes. The window's depth is in whole steps. */
typedef struct {
    row_window window;
    const int8_t *w;
    ptrdiff_t strip_bytes;
    int vectors;
    bool has_small_weights;
    const char *ahead; /* the weights that come next, which are fetched meanwhile */
    ptrdiff_t ahead_step;
} code_pass;

typedef int32_t sum_tile[CODE_ROWS][PANEL_WIDTH];

static VF_TEMPLATE void add_step(vi sums[][PANEL_VECTORS], const uint8_t *const x[], ptrdiff_t k,
                                 const int8_t *w, ptrdiff_t strip_bytes, int rows, int vectors,
                                 bool small) {
    vi weights[PANEL_VECTORS];
    VF_UNROLL
    for (ptrdiff_t v = 0; v < vectors; v++)
        weights[v] =
            vi_load(w + v / STRIP_VECTORS * strip_bytes + v % STRIP_VECTORS * VF_LANES * 4);
    VF_UNROLL
    for (int r = 0; r < rows; r++) {
        int32_t four;
        memcpy(&four, x[r] + k, sizeof four);
        const vi codes = vi_splat(four);
        VF_UNROLL
        for (int v = 0; v < vectors; v++)
            sums[r][v] = small ? vi_dot_small(sums[r][v], codes, weights[v])
                               : vi_dot(sums[r][v], codes, weights[v]);
    }
}

static VF_TEMPLATE void sum_tile_of(sum_tile result, const uint8_t *const windows[],
                                    code_pass *pass, int rows, int vectors, bool small) {
    const row_window *window = &pass->window;
    const uint8_t *x[CODE_ROWS];
    const int8_t *w = pass->w;
    const char *ahead = pass->ahead;
    const ptrdiff_t strip_bytes = pass->strip_bytes, ahead_step = pass->ahead_step;
    vi sums[CODE_ROWS][PANEL_VECTORS];
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        x[i / vectors] = windows[i / vectors];
        sums[i / vectors][i % vectors] = vi_splat(0);
    }
    for (ptrdiff_t tap_y = 0; tap_y < window->taps_y; tap_y++) {
        for (ptrdiff_t tap_x = 0; tap_x < window->taps_x; tap_x++) {
            const ptrdiff_t first = tap_y * window->tap_y_step + tap_x * window->tap_x_step;
            const ptrdiff_t end = first + window->depth;
#ifdef VI_HAS_MATRICES
            if (rows > 1) {
                ptrdiff_t k = first;
                for (; k < end - 4; k += 8, w += 2 * STRIP_STEP, ahead += 2 * ahead_step) {
                    vi_add_matrices(sums, x, k, w, STRIP_STEP, 2, rows, vectors);
                    VF_PREFETCH(ahead);
                }
                if (k < end) {
                    vi_add_matrices(sums, x, k, w, STRIP_STEP, 1, rows, vectors);
                    w += STRIP_STEP;
                }
                continue;
            }
#endif
            for (ptrdiff_t k = first; k < end; k += 4, w += STRIP_STEP) {
                add_step(sums, x, k, w, strip_bytes, rows, vectors, small);
                if (vectors == PANEL_VECTORS && rows > 1) {
                    VF_PREFETCH(ahead);
                    ahead += ahead_step;
                }
            }
        }
    }
#ifdef VI_HAS_MATRICES
    vi_untangle_rows(sums, rows, vectors);
#endif
    pass->ahead = ahead;
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++)
        vi_store(&result[i / vectors][i % vectors * VF_LANES], sums[i / vectors][i % vectors]);
}

static VF_TEMPLATE void sum_rows_of(sum_tile result, const uint8_t *const windows[],
                                    code_pass *pass, int rows, bool small) {
    if (pass->vectors == PANEL_VECTORS)
        sum_tile_of(result, windows, pass, rows, PANEL_VECTORS, small);
    else if (PANEL_VECTORS > 2 && pass->vectors == 2)
        sum_tile_of(result, windows, pass, rows, 2, small);
    else
        sum_tile_of(result, windows, pass, rows, 1, small);
}

/* The next panel's vectors, when `filters` are left. */
static inline int vectors_for(ptrdiff_t filters) {
    const ptrdiff_t vectors = pieces_of(filters, VF_LANES);
    if (vectors >= PANEL_VECTORS || (vectors > 2 && STRIP_VECTORS > 2))
        return PANEL_VECTORS;
    return vectors > 1 ? 2 : 1;
}

/* There are CODE_ROWS windows, even if fewer `rows` are wanted. */
static VF_SHARED void sum_rows(sum_tile result, const uint8_t *const windows[], ptrdiff_t rows,
                               code_pass *pass) {
    if (rows == 1 && pass->has_small_weights)
        sum_rows_of(result, windows, pass, 1, true);
    else if (rows == 1)
        sum_rows_of(result, windows, pass, 1, false);
    else if (pass->has_small_weights)
        sum_rows_of(result, windows, pass, CODE_ROWS, true);
    else
        sum_rows_of(result, windows, pass, CODE_ROWS, false);
}

#ifdef OCC_OWN_CODE_ROWS
/* As sum_rows, by the target's own microkernel; see occ_tile. */
static void sum_rows_by_own_tile(sum_tile sums, const uint8_t *const windows[], ptrdiff_t rows,
                                 const code_pass *pass) {
    const row_window *window = &pass->window;
    (void)rows;
    memset(sums, 0, sizeof(sum_tile));
    for (ptrdiff_t tap = 0; tap < window->taps_y * window->taps_x; tap++)
        occ_code_tile(sums, windows, tap_start(window, tap),
                      pass->w + tap * window->depth * STRIP_FILTERS, window->depth);
}
#define SUM_ROWS sum_rows_by_own_tile
#else
#define SUM_ROWS sum_rows
#endif

#endif
