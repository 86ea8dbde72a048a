/* One row times packed weights, at the speed of the memory that holds them. */
#ifndef ONNXCC_CPU_GEMV_C
#define ONNXCC_CPU_GEMV_C

#include "gemm.c"

/* A panel is read at this many places at once, which keeps more loads and sums in flight. */
#define GEMV_STREAMS 4
/* Each has sums of its own, but not on a core that does one thing at a time. */
#ifdef VF_SCALAR_CORE
#define GEMV_SUMS 1
#else
#define GEMV_SUMS GEMV_STREAMS
#endif
/* A row is multiplied by one strip at a time, at most. */
#define GEMV_WIDTH (PANEL_WIDTH / GROUP_STRIPS)
#define GEMV_VECTORS ((int)(GEMV_WIDTH / VF_LANES))
/* The most terms that are summed in one go. */
#define GEMV_DEPTH ((ptrdiff_t)SUM_TERMS * (PACK_WIDTH > PANEL_WIDTH ? 2 : GEMV_SUMS))

static VF_TEMPLATE void gemv_panel(float *c, const float *a, const float *b, const float *bias,
                                   const gemm_shape *shape, ptrdiff_t columns, int vectors) {
    const ptrdiff_t length = shape->depth / GEMV_STREAMS;
    const ptrdiff_t width = tile_step(vectors);
    const bool clamps = GEMV_SUMS > 1 || shape->low != -INFINITY || shape->high != INFINITY;
    vf sums[GEMV_STREAMS][PANEL_VECTORS];
    VF_UNROLL
    for (int i = 0; i < GEMV_STREAMS * vectors; i++)
        sums[i / vectors][i % vectors] = vf_splat(0);
    for (ptrdiff_t k = 0; k < length; k++) {
        VF_UNROLL
        for (int s = 0; s < GEMV_STREAMS; s++)
            add_outer_product(&sums[s % GEMV_SUMS], &a, s * length + k,
                              b + (s * length + k) * width, 0, 1, vectors);
    }
    for (ptrdiff_t k = length * GEMV_STREAMS; k < shape->depth; k++)
        add_outer_product(sums, &a, k, b + k * width, 0, 1, vectors);
    VF_UNROLL
    for (int v = 0; v < vectors; v++) {
        vf sum = GEMV_SUMS == 1
                     ? sums[0][v]
                     : vf_add(vf_add(sums[0][v], sums[1][v]), vf_add(sums[2][v], sums[3][v]));
        if (bias)
            sum = vf_add(sum, load_column_vector(bias, v, vectors, columns));
        store_column_vector(c, clamps ? vf_clamp(sum, shape->low, shape->high) : sum, v, vectors,
                            columns);
    }
}

/* Narrower vectors than the packing's still read memory in order. */
static void gemv_wide_panel(float *c, const float *a, const float *b, const float *bias,
                            const gemm_shape *shape) {
    enum { VECTORS = PACK_WIDTH / VF_LANES };
    vf sums[VECTORS];
    VF_UNROLL
    for (ptrdiff_t v = 0; v < VECTORS; v++)
        sums[v] = vf_splat(0);
    for (ptrdiff_t k = 0; k < shape->depth; k++, b += PACK_WIDTH) {
        VF_UNROLL
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            sums[v] = vf_fma(vf_splat(a[k]), vf_load(b + v * VF_LANES), sums[v]);
    }
    VF_UNROLL
    for (ptrdiff_t v = 0; v < VECTORS; v++) {
        const vf sum = bias ? vf_add(sums[v], vf_load(bias + v * VF_LANES)) : sums[v];
        vf_store(c + v * VF_LANES, vf_clamp(sum, shape->low, shape->high));
    }
}

/* `bias` may be `c`. */
static VF_SHARED void gemv_columns(float *c, const float *a, const float *b, const float *bias,
                                   const gemm_shape *shape, index_range range) {
    ptrdiff_t first = range.first;
    for (; PACK_WIDTH > PANEL_WIDTH && first + PACK_WIDTH <= range.end; first += PACK_WIDTH)
        gemv_wide_panel(c + first, a, b + first * shape->depth, bias ? bias + first : NULL, shape);
    for (; first < range.end; first += GEMV_WIDTH) {
        const ptrdiff_t columns = smaller_size(GEMV_WIDTH, range.end - first);
        const float *start = bias ? bias + first : NULL;
        const float *panel = b + packed_place(first, shape->depth);
        if (columns > GEMV_WIDTH - VF_LANES)
            gemv_panel(c + first, a, panel, start, shape, columns, GEMV_VECTORS);
        else if (columns <= VF_LANES)
            gemv_panel(c + first, a, panel, start, shape, columns, 1);
        else if (GEMV_VECTORS > 2 && columns <= GEMV_WIDTH / 2)
            gemv_panel(c + first, a, panel, start, shape, columns, GEMV_VECTORS / 2);
        else if (GEMV_VECTORS > 2)
            gemv_panel(c + first, a, panel, start, shape, columns, GEMV_VECTORS - 1);
    }
}

/* Sums a long row in pieces, each of which has the sum so far for its bias. */
static VF_SHARED void gemv_in_pieces(float *c, const float *a, const float *b, const float *bias,
                                     const gemm_shape *shape, index_range range) {
    for (ptrdiff_t first = range.first; first < range.end; first += PACK_WIDTH) {
        const index_range panel = {0, smaller_size(PACK_WIDTH, range.end - first)};
        const float *rows = b + first * shape->depth, *start = bias ? bias + first : NULL;
        for (ptrdiff_t top = 0; top < shape->depth; start = c + first) {
            const bool is_last = shape->depth - top <= GEMV_DEPTH;
            const gemm_shape piece = {.depth = is_last ? shape->depth - top : GEMV_DEPTH,
                                      .low = is_last ? shape->low : -INFINITY,
                                      .high = is_last ? shape->high : INFINITY};
            gemv_columns(c + first, a + top, rows + top * packed_step(0, panel.end), start, &piece,
                         panel);
            top += piece.depth;
        }
    }
}

/* As gemm, for exactly one row. */
static void gemv(float *c, const float *a, const float *b, const float *bias,
                 const gemm_shape *shape, const occ_epilogue *epilogue, ptrdiff_t part,
                 ptrdiff_t parts) {
    const index_range range = share_of(shape->columns, PACK_WIDTH, part, parts);
    if (range.first == range.end)
        return;
    if (shape->depth > GEMV_DEPTH)
        gemv_in_pieces(c, a, b, bias, shape, range);
    else
        gemv_columns(c, a, b, bias, shape, range);
    occ_finish_tile(epilogue, c + range.first, 1, range.end - range.first);
}

/* For a number of rows that only the run will tell. */
static void gemm_or_gemv(float *c, const float *a, const float *b, const float *bias,
                         const gemm_shape *shape, const occ_epilogue *epilogue, ptrdiff_t part,
                         ptrdiff_t parts) {
    if (shape->rows == 1)
        gemv(c, a, b, bias, shape, epilogue, part, parts);
    else
        gemm(c, a, b, bias, shape, epilogue, part, parts);
}

#endif
