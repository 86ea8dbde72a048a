/* Products with block weights on integer dot products; see block_shape.h. */
#ifndef ONNXCC_CPU_BLOCK_PRODUCT_C
#define ONNXCC_CPU_BLOCK_PRODUCT_C

#include <stdint.h>
#include <string.h>

#include "block_shape.h"
#include "gemm.c"

/* A tile has an integer and a float sum for each of its places. A single row has room for more. */
#define BLOCK_TILE_ROWS (VF_REGISTERS > 16 ? 6 : 4)
#define BLOCK_TILE_VECTORS 2
#define BLOCK_ROW_VECTORS 4

typedef struct {
    float scale;
    int32_t start; /* minus the sum of the codes, times the weights' zero point or else 1 */
} block_terms;

/* Rounds each block of each row to codes from -127 to 127. Those past `depth` are 0. */
static VF_SHARED void round_blocks(int8_t *codes, const float *x, ptrdiff_t depth, ptrdiff_t x_step,
                                   int zero, const block_shape *shape, ptrdiff_t part,
                                   ptrdiff_t parts) {
    const index_range rows = share_of(shape->rows, 1, part, parts);
    const ptrdiff_t block = shape->block;
    for (ptrdiff_t r = rows.first; r < rows.end; r++) {
        const float *row = x + r * x_step;
        int8_t *to = codes + r * shape->row_bytes, *terms = to + shape->blocks * block;
        memset(to + depth, 0, (size_t)(shape->blocks * block - depth));
        for (ptrdiff_t first = 0; first < depth; first += block, terms += sizeof(block_terms)) {
            const ptrdiff_t end = smaller_size(first + block, depth);
            vf largest = vf_splat(0), sum = vf_splat(0);
            for (ptrdiff_t i = first; i < end; i += VF_LANES)
                largest =
                    vf_max(largest, vf_abs(vf_load_n(row + i, smaller_size(end - i, VF_LANES))));
            /* A NaN or an infinity reaches the results through the scale. */
            const float most = vf_largest(largest);
            const bool has_codes = most > 1e-35f && most < INFINITY;
            if (!has_codes)
                memset(to + first, 0, (size_t)(end - first));
            for (ptrdiff_t i = first; has_codes && i < end; i += VF_LANES) {
                const ptrdiff_t lanes = smaller_size(end - i, VF_LANES);
                const vi steps =
                    vi_nearest(vf_mul(vf_load_n(row + i, lanes), vf_splat(127 / most)));
                vi_store_bytes_n(to + i, steps, lanes);
                sum = vf_add(sum, vf_of_integers(steps));
            }
            const block_terms own = {most * (1.0f / 127), -zero * (int32_t)vf_sum(sum)};
            memcpy(terms, &own, sizeof own);
        }
    }
}

typedef struct {
    float *c;
    const int8_t *a;
    const uint8_t *codes, *zeros;
    const float *scales, *bias;
    const block_shape *shape;
    const uint8_t *ahead, *scales_ahead; /* those that come next, which are fetched meanwhile */
    ptrdiff_t ahead_step;
} block_job;

/* The dot products take the weights as their unsigned side, unless both sides are signed. */
static inline vi block_bytes(vi weights) {
#if VI_SIGNED_CODES
    return vi_flip_signs(weights);
#else
    return weights;
#endif
}

static VF_TEMPLATE void add_block_word(vi sums[][BLOCK_ROW_VECTORS], const int8_t *const a[],
                                       ptrdiff_t k, const vi words[], int rows, int vectors,
                                       int bits) {
    VF_UNROLL
    for (int half = 0; half < 8 / bits; half++) {
        vi weights[BLOCK_ROW_VECTORS];
        VF_UNROLL
        for (int v = 0; v < vectors; v++)
            weights[v] = bits == 8 ? block_bytes(words[v])
                                   : vi_and(half ? vi_shift_right(words[v], 4) : words[v],
                                            vi_splat(0x0f0f0f0f));
        VF_UNROLL
        for (int r = 0; r < rows; r++) {
            int32_t four;
            memcpy(&four, a[r] + k + (ptrdiff_t)4 * half, sizeof four);
            VF_UNROLL
            for (int v = 0; v < vectors; v++)
                sums[r][v] = bits == 8 ? vi_dot(sums[r][v], weights[v], vi_splat(four))
                                       : vi_dot_small(sums[r][v], weights[v], vi_splat(four));
        }
    }
}

/* A single row only waits for memory, and is done with a panel before L1 has turned over. */
static VF_TEMPLATE void fetch_blocks(const uint8_t **ahead, ptrdiff_t step, int rows) {
    enum { LINES = (BLOCK_ROW_VECTORS * VF_LANES + 15) / 16 };
    if (rows > 1)
        VF_PREFETCH(*ahead);
    VF_UNROLL
    for (ptrdiff_t line = 0; line < LINES; line++)
        if (rows == 1)
            VF_PREFETCH_NEAR(*ahead + 64 * line);
    *ahead += step;
}

/* Rows past `count` repeat the last one, and so do vectors past the last column. */
static VF_TEMPLATE void multiply_block_tile(block_job *job, ptrdiff_t row, ptrdiff_t count,
                                            ptrdiff_t column, int rows, int vectors, int bits) {
    const block_shape *shape = job->shape;
    const ptrdiff_t block = shape->block, depth = shape->blocks * block;
    const ptrdiff_t last = (shape->columns - 1) / VF_LANES * VF_LANES;
    const int8_t *a[BLOCK_TILE_ROWS];
    const uint8_t *w[BLOCK_ROW_VECTORS], *ahead = job->ahead, *scales_ahead = job->scales_ahead;
    ptrdiff_t places[BLOCK_ROW_VECTORS]; /* among the scales and the zeros */
    vf totals[BLOCK_TILE_ROWS][BLOCK_ROW_VECTORS];
    VF_UNROLL
    for (int r = 0; r < rows; r++)
        a[r] = job->a + (row + smaller_size(r, count - 1)) * shape->row_bytes;
    VF_UNROLL
    for (int v = 0; v < vectors; v++) {
        const ptrdiff_t at = smaller_size(column + (ptrdiff_t)v * VF_LANES, last);
        const ptrdiff_t strip = at - at % BLOCK_STRIP;
        w[v] = job->codes + strip * (depth * bits / 8) + at % BLOCK_STRIP * 4;
        places[v] = strip * shape->blocks + at % BLOCK_STRIP;
        VF_UNROLL
        for (int r = 0; r < rows; r++)
            totals[r][v] =
                job->bias ? vf_load_n(job->bias + at, smaller_size(shape->columns - at, VF_LANES))
                          : vf_splat(0);
    }
    for (ptrdiff_t b = 0, k = 0, word = 0; b < shape->blocks; b++) {
        const ptrdiff_t terms = depth + b * (ptrdiff_t)sizeof(block_terms);
        vi sums[BLOCK_TILE_ROWS][BLOCK_ROW_VECTORS];
        VF_UNROLL
        for (int r = 0; r < rows; r++) {
            int32_t start;
            memcpy(&start, a[r] + terms + offsetof(block_terms, start), sizeof start);
            VF_UNROLL
            for (int v = 0; v < vectors; v++)
                sums[r][v] = vi_splat(start);
        }
        fetch_blocks(&scales_ahead, job->ahead_step, rows);
        if (job->zeros) {
            VF_UNROLL
            for (int v = 0; v < vectors; v++) {
                const vi zeros =
                    vi_add(vi_load_uint8_n(job->zeros + places[v] + b * BLOCK_STRIP, VF_LANES),
                           vi_splat(bits == 8 && VI_SIGNED_CODES ? -128 : 0));
                VF_UNROLL
                for (int r = 0; r < rows; r++)
                    sums[r][v] = vi_mul(sums[r][v], zeros);
            }
        }
        for (const ptrdiff_t end = k + block; k < end; k += 32 / bits, word += 4 * BLOCK_STRIP) {
            vi words[BLOCK_ROW_VECTORS];
            VF_UNROLL
            for (int v = 0; v < vectors; v++)
                words[v] = vi_load(w[v] + word);
            add_block_word(sums, a, k, words, rows, vectors, bits);
            fetch_blocks(&ahead, job->ahead_step, rows);
        }
        VF_UNROLL
        for (int r = 0; r < rows; r++) {
            float scale;
            memcpy(&scale, a[r] + terms, sizeof scale);
            VF_UNROLL
            for (int v = 0; v < vectors; v++) {
                const vf scales = vf_load(job->scales + places[v] + b * BLOCK_STRIP);
                totals[r][v] = vf_fma(vf_of_integers(sums[r][v]), vf_mul(scales, vf_splat(scale)),
                                      totals[r][v]);
            }
        }
    }
    job->ahead = ahead, job->scales_ahead = scales_ahead;
    VF_UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        const ptrdiff_t at = column + (ptrdiff_t)(i % vectors) * VF_LANES;
        if (i / vectors < count && at < shape->columns)
            vf_store_n(job->c + (row + i / vectors) * shape->columns + at,
                       vf_clamp(totals[i / vectors][i % vectors], shape->low, shape->high),
                       smaller_size(shape->columns - at, VF_LANES));
    }
}

/* Spreads the fetching of the next `width` columns over the tiles of these. */
static inline void aim_ahead(block_job *job, ptrdiff_t column, ptrdiff_t width, ptrdiff_t tiles,
                             int bits) {
    const block_shape *shape = job->shape;
    const bool has_more = column + 2 * width <= shape->columns;
    const ptrdiff_t next = has_more ? column + width : 0;
    job->ahead = job->codes + next * (shape->blocks * shape->block * bits / 8);
    job->scales_ahead = (const uint8_t *)(job->scales + next * shape->blocks);
    job->ahead_step = has_more ? 4 * width / tiles : 0;
}

static VF_TEMPLATE void multiply_blocks(block_job *job, const occ_epilogue *epilogue,
                                        ptrdiff_t part, ptrdiff_t parts, int bits) {
    enum { ROW_WIDTH = BLOCK_ROW_VECTORS * VF_LANES, TILE_WIDTH = BLOCK_TILE_VECTORS * VF_LANES };
    const block_shape *shape = job->shape;
    const index_range columns = share_of(shape->columns, ROW_WIDTH, part, parts);
    if (shape->rows == 1) {
        for (ptrdiff_t column = columns.first; column < columns.end; column += ROW_WIDTH) {
            aim_ahead(job, column, ROW_WIDTH, 1, bits);
            multiply_block_tile(job, 0, 1, column, 1, BLOCK_ROW_VECTORS, bits);
        }
        if (columns.first < columns.end)
            occ_finish_tile(epilogue, job->c + columns.first, 1, columns.end - columns.first);
        return;
    }
    const ptrdiff_t bands = pieces_of(shape->rows, 2 * BLOCK_ROWS);
    for (ptrdiff_t band = 0; band < bands; band++) {
        const index_range rows = share_of(shape->rows, STRIP_ROWS, band, bands);
        const ptrdiff_t tiles = pieces_of(rows.end - rows.first, BLOCK_TILE_ROWS);
        for (ptrdiff_t column = columns.first; tiles && column < columns.end;
             column += TILE_WIDTH) {
            aim_ahead(job, column, TILE_WIDTH, tiles, bits);
            for (ptrdiff_t first = rows.first; first < rows.end; first += STRIP_ROWS) {
                const ptrdiff_t end = smaller_size(first + STRIP_ROWS, rows.end);
                for (ptrdiff_t row = first; row < end; row += BLOCK_TILE_ROWS)
                    multiply_block_tile(job, row, end - row, column, BLOCK_TILE_ROWS,
                                        BLOCK_TILE_VECTORS, bits);
                occ_finish_tile(epilogue, job->c + first * shape->columns + column, end - first,
                                smaller_size(TILE_WIDTH, columns.end - column));
            }
        }
    }
}

/* `a` is from round_blocks. `zeros` is NULL if that was given the one zero point. `bias` may be
 * NULL. */
static VF_SHARED void multiply_nibble_blocks(float *c, const int8_t *a, const uint8_t *codes,
                                             const float *scales, const uint8_t *zeros,
                                             const float *bias, const block_shape *shape,
                                             const occ_epilogue *epilogue, ptrdiff_t part,
                                             ptrdiff_t parts) {
    block_job job = {c, a, codes, zeros, scales, bias, shape, NULL, NULL, 0};
    multiply_blocks(&job, epilogue, part, parts, 4);
}

static VF_SHARED void multiply_byte_blocks(float *c, const int8_t *a, const uint8_t *codes,
                                           const float *scales, const uint8_t *zeros,
                                           const float *bias, const block_shape *shape,
                                           const occ_epilogue *epilogue, ptrdiff_t part,
                                           ptrdiff_t parts) {
    block_job job = {c, a, codes, zeros, scales, bias, shape, NULL, NULL, 0};
    multiply_blocks(&job, epilogue, part, parts, 8);
}

#endif
