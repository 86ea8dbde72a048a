/* The innermost loops of every matrix product: a few rows by a few vectors, held in registers. */
#ifndef ONNXCC_CPU_TILE_C
#define ONNXCC_CPU_TILE_C

#include <math.h>
#include <stdint.h>

#include "shapes.h"
#include "vec.h"

/* A tile's sums take three quarters of the registers at most. */
#define PANEL_VECTORS (VF_REGISTERS / 8)
#define PANEL_WIDTH ((ptrdiff_t)PANEL_VECTORS * VF_LANES)
#ifdef VF_RESERVES_REGISTERS
#define TILE_ROWS(vectors) ((vectors) == PANEL_VECTORS ? 4 : 8)
#else
#define TILE_ROWS(vectors) ((vectors) == PANEL_VECTORS ? 6 : 8)
#endif

/* B is packed in strips of PACK_WIDTH columns. Where several CPUs share it, a panel may be a part
 * of a strip, or several strips. A group of columns is the wider of the two. */
#define GROUP_WIDTH (PANEL_WIDTH > PACK_WIDTH ? PANEL_WIDTH : PACK_WIDTH)
#define GROUP_STRIPS (GROUP_WIDTH / PACK_WIDTH)

/* A column's place in the packing, and its step from row to row. */
static inline ptrdiff_t packed_place(ptrdiff_t column, ptrdiff_t depth) {
    return (column - column % PACK_WIDTH) * depth + column % PACK_WIDTH;
}

static inline ptrdiff_t packed_step(ptrdiff_t column, ptrdiff_t columns) {
    return smaller_size(rounded_up(columns - column + column % PACK_WIDTH, PACK_LANES), PACK_WIDTH);
}

/* The same step, as a constant for a tile of so many vectors. */
static inline ptrdiff_t tile_step(int vectors) {
    return PACK_LANES == PACK_WIDTH ? PACK_WIDTH : (ptrdiff_t)vectors * VF_LANES;
}

/* Where a vector's first column lies, from the start of its panel. */
static inline ptrdiff_t place_in_group(ptrdiff_t column, ptrdiff_t strip_step) {
    return GROUP_STRIPS > 1 ? column / PACK_WIDTH * strip_step : column;
}

/* A walk down the rows of A and C together. They come in lines, as an image's pixels do. */
typedef struct {
    const float *a;
    float *c;
    ptrdiff_t a_at, c_at; /* the next row */
    ptrdiff_t a_step, c_step;
    ptrdiff_t line, left;     /* rows in a line, and in the rest of this one; 0: a single line */
    ptrdiff_t a_skip, c_skip; /* further steps from one line to the next */
} row_walk;

/* Each row of A is a grid of runs of `depth` floats: a convolution's window, or just one run. */
typedef struct {
    ptrdiff_t depth, taps_y, taps_x, tap_y_step, tap_x_step;
} row_window;

static inline ptrdiff_t window_depth(const row_window *window) {
    return window->taps_y * window->taps_x * window->depth;
}

static inline ptrdiff_t tap_start(const row_window *window, ptrdiff_t tap) {
    return tap / window->taps_x * window->tap_y_step + tap % window->taps_x * window->tap_x_step;
}

/* A pass of one panel of B over the rows of A. */
typedef struct {
    row_walk walk;
    row_window window;
    const float *b, *bias;
    ptrdiff_t columns;
    ptrdiff_t b_step, b_column; /* from row to row of B, and where in its strip `b` is */
    ptrdiff_t strip_step;
    bool resume; /* whether C holds sums to add to */
    bool clamp;
    float low, high;
    const char *ahead; /* the weights that come next, which are fetched meanwhile */
    ptrdiff_t ahead_step, ahead_strip;
    ptrdiff_t lone_distance; /* how far the pass's only tile fetches ahead; 0 if it has more */
} panel_pass;

/* Rows past `count` repeat the last one, so that tiles need no further cases. */
static VF_TEMPLATE void take_rows(row_walk *walk, const float *a[], float *c[], int rows,
                                  ptrdiff_t count) {
    ptrdiff_t a_at = walk->a_at, c_at = walk->c_at, left = walk->left;
    VF_UNROLL
    for (int r = 0; r < rows; r++) {
        if (r > 0 && r >= count) {
            a[r] = a[r - 1], c[r] = c[r - 1];
            continue;
        }
        a[r] = walk->a + a_at, c[r] = walk->c + c_at;
        a_at += walk->a_step, c_at += walk->c_step;
        if (--left == 0)
            a_at += walk->a_skip, c_at += walk->c_skip, left = walk->line;
    }
    walk->a_at = a_at, walk->c_at = c_at, walk->left = left;
}

#ifdef OCC_OWN_FLOAT_ROWS
/* Runs a pass with the target's own microkernel for floats; see occ_tile. */
static VF_SHARED void multiply_rows(panel_pass *pass, ptrdiff_t count) {
    enum { ROWS = OCC_OWN_FLOAT_ROWS };
    const row_window *window = &pass->window;
    for (; count > 0; count -= ROWS) {
        const float *a[ROWS], *b = pass->b;
        float *c[ROWS], sums[ROWS][PANEL_WIDTH] = {{0}};
        take_rows(&pass->walk, a, c, ROWS, count);
        for (ptrdiff_t tap = 0; tap < window->taps_y * window->taps_x; tap++) {
            occ_float_tile(sums, a, tap_start(window, tap), b, window->depth);
            b += window->depth * PACK_WIDTH;
        }
        for (ptrdiff_t r = 0; r < smaller_size(count, ROWS); r++) {
            for (ptrdiff_t i = 0; i < pass->columns; i += VF_LANES) {
                const ptrdiff_t lanes = smaller_size(pass->columns - i, VF_LANES);
                const float *start = pass->resume ? c[r] : pass->bias;
                vf sum = vf_load(&sums[r][i]);
                sum = start ? vf_add(sum, vf_load_n(start + i, lanes)) : sum;
                vf_store_n(c[r] + i, pass->clamp ? vf_clamp(sum, pass->low, pass->high) : sum,
                           lanes);
            }
        }
    }
}
#endif

/* Vector `v` of a row of `vectors` vectors and `columns` floats. */
static VF_TEMPLATE vf load_column_vector(const float *row, ptrdiff_t v, int vectors,
                                         ptrdiff_t columns) {
    const ptrdiff_t at = v * VF_LANES;
    return v < vectors - 1 ? vf_load(row + at) : vf_load_n(row + at, columns - at);
}

static VF_TEMPLATE void store_column_vector(float *row, vf x, ptrdiff_t v, int vectors,
                                            ptrdiff_t columns) {
    const ptrdiff_t at = v * VF_LANES;
    if (v < vectors - 1)
        vf_store(row + at, x);
    else
        vf_store_n(row + at, x, columns - at);
}

/* Loops over a tile are flat. Where they nest, clang leaves a tile of one vector in memory. */
static VF_TEMPLATE void start_tile(vf sums[][PANEL_VECTORS], const panel_pass *pass, int rows,
                                   int vectors) {
    vf bias[PANEL_VECTORS];
    VF_UNROLL
    for (int v = 0; v < vectors; v++)
        bias[v] =
            pass->bias ? load_column_vector(pass->bias, v, vectors, pass->columns) : vf_splat(0);
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++)
        sums[i / vectors][i % vectors] = bias[i % vectors];
}

static VF_TEMPLATE void add_outer_product(vf sums[][PANEL_VECTORS], const float *const a[],
                                          ptrdiff_t k, const float *b, ptrdiff_t strip_step,
                                          int rows, int vectors) {
    vf weights[PANEL_VECTORS];
    ptrdiff_t loaded = 0;
#ifdef VF_LOADS_RUNS
    if (vectors > 1)
        vf_load_run(weights, b, vectors), loaded = vectors;
#endif
    VF_UNROLL
    for (ptrdiff_t v = loaded; v < vectors; v++)
        weights[v] = vf_load(b + place_in_group(v * VF_LANES, strip_step));
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        const int r = i / vectors, v = i % vectors;
        sums[r][v] = vf_fma(vf_splat(a[r][k]), weights[v], sums[r][v]);
    }
}

static VF_TEMPLATE void store_tile(vf sums[][PANEL_VECTORS], const panel_pass *pass,
                                   float *const c[], int rows, int vectors) {
    const ptrdiff_t columns = pass->columns;
    if (pass->resume) { /* only now, so that small terms are not added to a large sum */
        VF_UNROLL
        for (int i = 0; i < rows * vectors; i++)
            sums[i / vectors][i % vectors] =
                vf_add(sums[i / vectors][i % vectors],
                       load_column_vector(c[i / vectors], i % vectors, vectors, columns));
    }
    if (pass->clamp) {
        VF_UNROLL
        for (int i = 0; i < rows * vectors; i++)
            sums[i / vectors][i % vectors] =
                vf_clamp(sums[i / vectors][i % vectors], pass->low, pass->high);
    }
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++)
        store_column_vector(c[i / vectors], sums[i / vectors][i % vectors], i % vectors, vectors,
                            columns);
}

/* Tiles take turns at the strips that come next. This one has fetched up to `ahead`. */
static VF_TEMPLATE void hand_on_fetching(panel_pass *pass, const char *ahead, ptrdiff_t ahead_step,
                                         ptrdiff_t strip_step) {
    if (GROUP_STRIPS > 1 && ahead_step > 0 && ++pass->ahead_strip % GROUP_STRIPS != 0)
        pass->ahead += strip_step * 4;
    else
        pass->ahead = ahead - (ahead_step > 0 ? (GROUP_STRIPS - 1) * strip_step * 4 : 0);
}

/* Fetches what lies `distance` bytes past a row of B. That may be past its end, so it is a number.
 */
static VF_TEMPLATE void fetch_lines(const float *b, ptrdiff_t strip_step, int vectors,
                                    ptrdiff_t distance) {
    VF_UNROLL
    for (ptrdiff_t v = 0; v < vectors; v++) {
        const uintptr_t line = (uintptr_t)(b + place_in_group(v * VF_LANES, strip_step));
        if (v * VF_LANES % 16 == 0)
            VF_PREFETCH_NEAR((const void *)(line + (uintptr_t)distance)); // NOLINT(*-int-to-ptr)
    }
}

/* Computes the next `count` rows, which is at most `rows`. */
static VF_TEMPLATE void multiply_tile(panel_pass *pass, ptrdiff_t count, int rows, int vectors) {
    const row_window *window = &pass->window;
    const float *a[8], *b = pass->b;
    float *c[8];
    vf sums[8][PANEL_VECTORS];
    take_rows(&pass->walk, a, c, rows, count);
    start_tile(sums, pass, rows, vectors);

    const char *ahead = pass->ahead;
    const ptrdiff_t ahead_step = pass->ahead_step, strip_step = pass->strip_step;
    const ptrdiff_t b_step = tile_step(vectors);
    for (ptrdiff_t y = 0; y < window->taps_y; y++) {
        for (ptrdiff_t x = 0; x < window->taps_x; x++) {
            const ptrdiff_t first = y * window->tap_y_step + x * window->tap_x_step;
            const ptrdiff_t end = first + window->depth;
            for (ptrdiff_t k = first; k < end; k++, b += b_step) {
                add_outer_product(sums, a, k, b, strip_step, rows, vectors);
                if (rows <= 4 && PANEL_WIDTH >= 16)
                    fetch_lines(b, strip_step, vectors, pass->lone_distance);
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

/* Lower tiles take the rows that are left over. */
static VF_TEMPLATE void multiply_tiles(panel_pass *pass, ptrdiff_t count, int vectors) {
    while (count > 4) {
        multiply_tile(pass, count, TILE_ROWS(vectors), vectors);
        count -= TILE_ROWS(vectors);
    }
    if (count > 2)
        multiply_tile(pass, count, 4, vectors);
    else if (count > 0)
        multiply_tile(pass, count, 2, vectors);
}

#ifndef OCC_OWN_FLOAT_ROWS
/* Computes the next `count` rows of a pass. */
static VF_SHARED void multiply_rows(panel_pass *pass, ptrdiff_t count) {
    if (pass->columns > PANEL_WIDTH - VF_LANES)
        multiply_tiles(pass, count, PANEL_VECTORS);
    else if (pass->columns <= VF_LANES)
        multiply_tiles(pass, count, 1);
    else if (PANEL_VECTORS > 2 && pass->columns <= PANEL_WIDTH / 2)
        multiply_tiles(pass, count, PANEL_VECTORS / 2);
    else if (PANEL_VECTORS > 2)
        multiply_tiles(pass, count, PANEL_VECTORS - 1);
}
#endif

#endif
