/* The dense driver's microkernel for pairs of bfloat16; see bfloat_pack.c. */
#ifndef ONNXCC_CPU_BFLOAT_TILE_C
#define ONNXCC_CPU_BFLOAT_TILE_C

#include <stdint.h>
#include <string.h>

#include "tile.c"

static inline vi splat_pair(const float *pair) {
    int32_t bits;
    memcpy(&bits, pair, sizeof bits);
    return vi_splat(bits);
}

static VF_TEMPLATE vf half_of_pairs(vi pairs, int half) {
    return vf_of_bits(half ? vi_and(pairs, vi_splat(-65536)) : vi_shift_left(pairs, 16));
}

/* Without dot products, each half of the pairs is widened to floats in its turn. */
static VF_TEMPLATE void add_pairs(vf sums[][PANEL_VECTORS], const float *const a[], ptrdiff_t k,
                                  const float *b, ptrdiff_t strip_step, int rows, int vectors,
                                  bool has_dots) {
    const int turns = has_dots ? 1 : 2;
    VF_UNROLL
    for (int half = 0; half < turns; half++) {
        vi weights[PANEL_VECTORS];
        VF_UNROLL
        for (ptrdiff_t v = 0; v < vectors; v++)
            weights[v] = vi_load(b + place_in_group(v * VF_LANES, strip_step));
        VF_UNROLL
        for (int r = 0; r < rows; r++) {
            const vi x = splat_pair(a[r] + k);
            VF_UNROLL
            for (int v = 0; v < vectors; v++) {
#ifdef VF_MAY_DOT_BFLOATS
                if (has_dots) {
                    sums[r][v] = vf_dot_bfloats(sums[r][v], x, weights[v]);
                    continue;
                }
#endif
                sums[r][v] =
                    vf_fma(half_of_pairs(x, half), half_of_pairs(weights[v], half), sums[r][v]);
            }
        }
    }
}

/* As multiply_tile. */
static VF_TEMPLATE void multiply_pair_tile(panel_pass *pass, ptrdiff_t count, int rows, int vectors,
                                           bool has_dots) {
    const row_window *window = &pass->window;
    const float *a[8], *b = pass->b;
    float *c[8];
    vf sums[8][PANEL_VECTORS];
    take_rows(&pass->walk, a, c, rows, count);
    start_tile(sums, pass, rows, vectors);

    const char *ahead = pass->ahead;
    const ptrdiff_t ahead_step = pass->ahead_step, strip_step = pass->strip_step;
    for (ptrdiff_t y = 0; y < window->taps_y; y++) {
        for (ptrdiff_t x = 0; x < window->taps_x; x++) {
            const ptrdiff_t first = y * window->tap_y_step + x * window->tap_x_step;
            const ptrdiff_t end = first + window->depth;
            for (ptrdiff_t k = first; k < end; k++, b += tile_step(vectors)) {
                add_pairs(sums, a, k, b, strip_step, rows, vectors, has_dots);
                if (vectors == PANEL_VECTORS) {
                    VF_PREFETCH(ahead);
                    ahead += ahead_step;
                }
            }
        }
    }
    hand_on_fetching(pass, ahead, ahead_step, strip_step);
    store_tile(sums, pass, c, rows, vectors);
}

static VF_TEMPLATE void multiply_pair_tiles(panel_pass *pass, ptrdiff_t count, int vectors,
                                            bool has_dots) {
    for (; count > 2; count -= TILE_ROWS(vectors))
        multiply_pair_tile(pass, count, TILE_ROWS(vectors), vectors, has_dots);
    if (count > 0)
        multiply_pair_tile(pass, count, 2, vectors, has_dots);
}

static VF_TEMPLATE void multiply_pair_panel(panel_pass *pass, ptrdiff_t count, bool has_dots) {
    if (pass->columns > PANEL_WIDTH - VF_LANES)
        multiply_pair_tiles(pass, count, PANEL_VECTORS, has_dots);
    else if (pass->columns <= VF_LANES)
        multiply_pair_tiles(pass, count, 1, has_dots);
    else if (PANEL_VECTORS > 2 && pass->columns <= PANEL_WIDTH / 2)
        multiply_pair_tiles(pass, count, PANEL_VECTORS / 2, has_dots);
    else if (PANEL_VECTORS > 2)
        multiply_pair_tiles(pass, count, PANEL_VECTORS - 1, has_dots);
}

/* As multiply_rows. */
static VF_SHARED void multiply_pair_rows(panel_pass *pass, ptrdiff_t count) {
#ifdef VF_MAY_DOT_BFLOATS
    if (vf_dots_bfloats()) {
        multiply_pair_panel(pass, count, true);
        return;
    }
#endif
    multiply_pair_panel(pass, count, false);
}

#endif
