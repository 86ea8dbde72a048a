/* Matrix products over packed weights, in blocks that suit the caches. */
#ifndef ONNXCC_CPU_GEMM_C
#define ONNXCC_CPU_GEMM_C

#include <onnxcc/epilogue.h>

#include "share.c"
#include "tile.c"

/* Rows that are finished together, while they are in L1. Every tile's height divides it. */
#define STRIP_ROWS 24
/* Floats of B that one pass reads. They share L2 with the next pass's and with a block of A. */
#define PASS_FLOATS ((ptrdiff_t)VF_LANES * PASS_VECTORS)
/* Rows that share one reading of B: enough to hide the time that it takes to arrive. */
#define BLOCK_ROWS 240

/* Bytes by which a few rows fetch ahead, since they only wait for memory. */
#define STREAM_DISTANCE 16384

/* For weights that are not stored as floats: gives those of a pass, which start at element `at`. */
typedef struct weight_source {
    const float *(*widen)(const struct weight_source *self, const panel_pass *pass, ptrdiff_t at);
} weight_source;

typedef struct {
    row_walk walk; /* at the first row and column */
    row_window window;
    ptrdiff_t rows, columns;
    const float *b, *bias;
    const weight_source *source; /* in place of `b`, or NULL */
    ptrdiff_t b_start, b_end;    /* where the weights are, and how far it is worth fetching ahead */
    ptrdiff_t b_depth;           /* the packed matrix's rows, if the window reads only some */
    float low, high;
    const occ_epilogue *epilogue; /* only if the rows of C are evenly spaced */
    /* In place of multiply_rows, for operands of a float's size that are no floats; or NULL. */
    void (*microkernel)(panel_pass *pass, ptrdiff_t count);
} matrix_product;

static inline row_walk even_rows(const float *a, ptrdiff_t a_step, float *c, ptrdiff_t c_step) {
    return (row_walk){.a = a, .c = c, .a_step = a_step, .c_step = c_step};
}

static inline row_window single_run(ptrdiff_t depth) {
    return (row_window){.depth = depth, .taps_y = 1, .taps_x = 1};
}

static inline ptrdiff_t packed_depth(const matrix_product *job) {
    return job->b_depth > 0 ? job->b_depth : window_depth(&job->window);
}

/* Spreads the fetching of the weights that follow a pass's own over its steps. */
static void look_ahead(panel_pass *pass, ptrdiff_t at, ptrdiff_t end, ptrdiff_t rows) {
    const ptrdiff_t depth = window_depth(&pass->window);
    const ptrdiff_t tiles = rounded_up(pieces_of(rows, TILE_ROWS(PANEL_VECTORS)), GROUP_STRIPS);
    pass->ahead = (const char *)pass->b;
    pass->ahead_step = pass->ahead_strip = 0;
    pass->lone_distance = rows <= 4 ? STREAM_DISTANCE : 0;
    if (pass->columns <= PANEL_WIDTH - VF_LANES || depth == 0 || rows <= 4)
        return;
    const ptrdiff_t other_strips = (GROUP_STRIPS - 1) * pass->strip_step;
    ptrdiff_t next = depth * (pass->b_step + pass->b_column) - pass->b_column;
    if (GROUP_STRIPS > 1 && (at + next) % pass->strip_step == 0)
        next += other_strips;
    const ptrdiff_t floats_left = (end - at - next - other_strips) * GROUP_STRIPS;
    const ptrdiff_t bytes = smaller_size(depth * PANEL_WIDTH, floats_left) * 4;
    if (bytes > 0) {
        pass->ahead = (const char *)(pass->b + next);
        pass->ahead_step = smaller_size(bytes / (tiles * depth), 128);
    }
}

static void run_pass(const matrix_product *job, panel_pass *pass, ptrdiff_t at, ptrdiff_t rows,
                     bool last) {
    pass->strip_step = packed_depth(job) * PACK_WIDTH;
    pass->b = job->source ? job->source->widen(job->source, pass, at) : job->b + at;
    if (job->source)
        pass->strip_step = window_depth(&pass->window) * PACK_WIDTH;
    look_ahead(pass, at, job->source ? 0 : job->b_end, rows);
    pass->clamp = last && !(job->low == -INFINITY && job->high == INFINITY);
    void (*const microkernel)(panel_pass *, ptrdiff_t) =
        job->microkernel ? job->microkernel : multiply_rows;
    if (!last || !job->epilogue) {
        microkernel(pass, rows);
        return;
    }
    for (; rows > 0; rows -= STRIP_ROWS) {
        float *strip = pass->walk.c + pass->walk.c_at;
        microkernel(pass, smaller_size(rows, STRIP_ROWS));
        occ_finish_tile(job->epilogue, strip, smaller_size(rows, STRIP_ROWS), pass->columns);
    }
}

/* A panel too deep for the cache takes several passes, none of which spans two runs. */
static void run_deep_panel(const matrix_product *job, panel_pass *pass, ptrdiff_t at,
                           ptrdiff_t rows) {
    const row_window *whole = &job->window;
    const row_walk start = pass->walk;
    const ptrdiff_t taps = whole->taps_y * whole->taps_x;
    const ptrdiff_t passes = pieces_of(whole->depth, PASS_FLOATS / GROUP_WIDTH);
    for (ptrdiff_t tap = 0; tap < taps; tap++) {
        for (ptrdiff_t i = 0; i < passes; i++) {
            const index_range run = share_of(whole->depth, VF_LANES, i, passes);
            pass->walk = start;
            pass->walk.a += tap_start(whole, tap) + run.first;
            pass->window = single_run(run.end - run.first);
            run_pass(job, pass, at, rows, tap == taps - 1 && i == passes - 1);
            pass->walk.a = start.a;
            at += pass->window.depth * pass->b_step;
            pass->resume = true;
            pass->bias = NULL;
        }
    }
}

/* Computes the next `rows` rows of `walk`, and moves it past them. */
static void multiply_block(const matrix_product *job, row_walk *walk, ptrdiff_t rows) {
    const ptrdiff_t depth = window_depth(&job->window);
    panel_pass pass;
    pass.walk = *walk;
    pass.low = job->low;
    pass.high = job->high;
    for (ptrdiff_t first = 0; first < job->columns; first += PANEL_WIDTH) {
        pass.walk = *walk;
        pass.walk.c += first;
        pass.window = job->window;
        pass.b_step = packed_step(first, job->columns);
        pass.b_column = first % PACK_WIDTH;
        pass.bias = job->bias ? job->bias + first : NULL;
        pass.columns = smaller_size(PANEL_WIDTH, job->columns - first);
        pass.resume = false;
        const ptrdiff_t at = job->b_start + packed_place(first, packed_depth(job));
        if (depth * GROUP_WIDTH > PASS_FLOATS)
            run_deep_panel(job, &pass, at, rows);
        else
            run_pass(job, &pass, at, rows, true);
    }
    pass.walk.c = walk->c;
    *walk = pass.walk;
}

/* Weights that stay in cache cost nothing to read again, so then C is written strip by strip. */
static VF_SHARED void multiply(const matrix_product *job) {
    const bool cached = window_depth(&job->window) * job->columns <= PASS_FLOATS;
    const ptrdiff_t most = cached && job->columns > PANEL_WIDTH ? 2 * STRIP_ROWS : BLOCK_ROWS;
    const ptrdiff_t blocks = cached && job->columns <= PANEL_WIDTH ? 1 : pieces_of(job->rows, most);
    row_walk walk = job->walk;
    for (ptrdiff_t block = 0; block < blocks; block++) {
        const index_range rows = share_of(job->rows, STRIP_ROWS, block, blocks);
        if (rows.first < rows.end)
            multiply_block(job, &walk, rows.end - rows.first);
    }
}

static void keep_columns(matrix_product *job, index_range columns) {
    const ptrdiff_t depth = window_depth(&job->window);
    job->b_end = job->b_start + rounded_up(columns.end, PACK_LANES) * depth;
    job->b_start += columns.first * depth;
    job->bias = job->bias ? job->bias + columns.first : NULL;
    job->walk.c += columns.first;
    job->columns = columns.end - columns.first;
}

static void gemm_from(float *c, const float *a, const float *b, const weight_source *source,
                      const float *bias, const gemm_shape *shape, const occ_epilogue *epilogue,
                      ptrdiff_t part, ptrdiff_t parts) {
    const work_share share = share_work(shape->rows, shape->rows, shape->columns, part, parts);
    const index_range rows = share.rows;
    if (rows.first == rows.end)
        return;
    matrix_product job = {.walk = even_rows(a + rows.first * shape->a_step, shape->a_step,
                                            c + rows.first * shape->columns, shape->columns),
                          .window = single_run(shape->depth),
                          .rows = rows.end - rows.first,
                          .b = b,
                          .bias = bias,
                          .source = source,
                          .low = shape->low,
                          .high = shape->high,
                          .epilogue = epilogue};
    keep_columns(&job, share.columns);
    multiply(&job);
}

/* See gemm_shape. `b` is from pack_panels, and `bias` may be NULL. */
static void gemm(float *c, const float *a, const float *b, const float *bias,
                 const gemm_shape *shape, const occ_epilogue *epilogue, ptrdiff_t part,
                 ptrdiff_t parts) {
    gemm_from(c, a, b, NULL, bias, shape, epilogue, part, parts);
}

#endif
