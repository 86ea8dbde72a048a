/* Products with narrow weights. One row widens them in registers; more, a pass at a time. */
#ifndef ONNXCC_CPU_NARROW_C
#define ONNXCC_CPU_NARROW_C

#include "conv.c"
#include "narrow_shape.h"

typedef struct {
    weight_source source;
    const void *codes;
    const float *scales;
    const uint8_t *zeros;
    float *scratch;
    const narrow_shape *shape;
} narrow_matrix;

static VF_TEMPLATE vf load_16_bits(const uint16_t *p, ptrdiff_t format) {
    return format == NARROW_HALVES ? vf_load_halves(p)
                                   : vf_of_bits(vi_shift_left(vi_load_uint16(p), 16));
}

/* Row `k` of the group that starts at column `first`, less its zero. `odd` is k % 2. */
static VF_TEMPLATE vf load_steps(const narrow_matrix *b, ptrdiff_t first, ptrdiff_t step,
                                 ptrdiff_t k, int odd, ptrdiff_t c, vf zero, int format) {
    const ptrdiff_t strip = GROUP_STRIPS > 1 ? c : 0, start = (first + strip) * b->shape->depth;
    c -= strip;
    if (format <= NARROW_BFLOATS)
        return load_16_bits((const uint16_t *)b->codes + start + k * step + c, format);
    const ptrdiff_t at = format == NARROW_BYTES ? start + k * step : (start + (k - odd) * step) / 2;
    vi codes = vi_load_uint8_n((const uint8_t *)b->codes + at + c, VF_LANES);
    if (format == NARROW_NIBBLES)
        codes = odd ? vi_shift_right(codes, 4) : vi_and(codes, vi_splat(15));
    return vf_sub(vf_of_integers(codes), zero);
}

static inline vf load_zeros(const narrow_matrix *b, ptrdiff_t at) {
    return vf_of_integers(vi_load_uint8_n(b->zeros + at, VF_LANES));
}

static const float *widen_16_bits(const weight_source *source, const panel_pass *pass,
                                  ptrdiff_t at) {
    const narrow_matrix *b = (const narrow_matrix *)source;
    const uint16_t *from = (const uint16_t *)b->codes + at;
    const ptrdiff_t end = window_depth(&pass->window) * pass->b_step, format = b->shape->format;
    for (ptrdiff_t row = 0; row < end; row += pass->b_step) {
        for (ptrdiff_t c = 0; c < pass->columns; c += VF_LANES) {
            const uint16_t *halves = from + row + place_in_group(c, pass->strip_step);
            VF_PREFETCH(
                (const void *)((uintptr_t)halves + STREAM_DISTANCE)); // NOLINT(*-int-to-ptr)
            vf_store(b->scratch + row + place_in_group(c, end), load_16_bits(halves, format));
        }
    }
    return b->scratch;
}

static const float *widen_codes(const weight_source *source, const panel_pass *pass, ptrdiff_t at) {
    const narrow_matrix *b = (const narrow_matrix *)source;
    const narrow_shape *shape = b->shape;
    const ptrdiff_t step = pass->b_step, first = at / (shape->depth * PACK_WIDTH) * PACK_WIDTH;
    const ptrdiff_t top = (at - first * shape->depth) / step, bottom = top + pass->window.depth;
    for (ptrdiff_t start = top, end; start < bottom; start = end) {
        end = smaller_size(rounded_up(start + 1, shape->block), bottom);
        for (ptrdiff_t c = 0; c < pass->columns; c += VF_LANES) {
            const ptrdiff_t column = pass->b_column + c;
            const ptrdiff_t place = start / shape->block * shape->columns + first + column;
            const vf scale = vf_load(b->scales + place), zero = load_zeros(b, place);
            float *to = b->scratch + place_in_group(c, pass->window.depth * step);
            for (ptrdiff_t k = start; k < end; k++) {
                const vf steps =
                    shape->format == NARROW_BYTES
                        ? load_steps(b, first, step, k, 0, column, zero, NARROW_BYTES)
                        : load_steps(b, first, step, k, (int)(k & 1), column, zero, NARROW_NIBBLES);
                vf_store(to + (k - top) * step, vf_mul(steps, scale));
            }
        }
    }
    return b->scratch;
}

/* Gives `sums` one row times `vectors` vectors of columns, from `column` on. */
static VF_TEMPLATE void sum_narrow_row(float *sums, const float *a, const narrow_matrix *b,
                                       ptrdiff_t column, int vectors, int format) {
    const narrow_shape *shape = b->shape;
    const ptrdiff_t c = GROUP_STRIPS > 1 ? 0 : column % PACK_WIDTH, first = column - c;
    const ptrdiff_t step = packed_step(column, shape->columns);
    const bool has_scales = format > NARROW_BFLOATS;
    ptrdiff_t block_end = smaller_size(shape->block, shape->depth);
    for (ptrdiff_t start = 0, place = column; start < shape->depth;) {
        const ptrdiff_t end = start + smaller_size(block_end - start, (ptrdiff_t)2 * SUM_TERMS);
        vf zeros[PANEL_VECTORS], parts[2][PANEL_VECTORS];
        VF_UNROLL
        for (ptrdiff_t v = 0; v < vectors; v++) {
            zeros[v] = has_scales ? load_zeros(b, place + v * VF_LANES) : vf_splat(0);
            parts[0][v] = parts[1][v] = vf_splat(0);
        }
        for (ptrdiff_t k = start; k < end; k += 2) {
            VF_UNROLL
            for (int i = 0; i < 2 * vectors; i++) {
                const int odd = i / vectors, v = i % vectors;
                if (!odd || format == NARROW_NIBBLES || k + 1 < end)
                    parts[odd][v] =
                        vf_fma(vf_splat(a[k + odd]),
                               load_steps(b, first, step, k + odd, odd, c + (ptrdiff_t)v * VF_LANES,
                                          zeros[v], format),
                               parts[odd][v]);
            }
        }
        VF_UNROLL
        for (ptrdiff_t v = 0; v < vectors; v++) {
            const vf scale = has_scales ? vf_load(b->scales + place + v * VF_LANES) : vf_splat(1);
            vf_store(sums + v * VF_LANES,
                     vf_fma(vf_add(parts[0][v], parts[1][v]), scale, vf_load(sums + v * VF_LANES)));
        }
        start = end;
        if (end == block_end)
            block_end = smaller_size(end + shape->block, shape->depth), place += shape->columns;
    }
}

static VF_TEMPLATE void sum_narrow_panel(float *sums, const float *a, const narrow_matrix *b,
                                         ptrdiff_t column, ptrdiff_t columns, int format) {
    if (columns > PANEL_WIDTH - VF_LANES)
        sum_narrow_row(sums, a, b, column, PANEL_VECTORS, format);
    else
        for (ptrdiff_t c = 0; c < columns; c += VF_LANES)
            sum_narrow_row(sums + c, a, b, column + c, 1, format);
}

static void narrow_row(float *c, const float *a, const narrow_matrix *b, const float *bias,
                       const gemm_shape *shape, index_range range) {
    for (ptrdiff_t first = range.first; first < range.end; first += PANEL_WIDTH) {
        const ptrdiff_t columns = smaller_size(PANEL_WIDTH, range.end - first);
        float sums[PANEL_WIDTH] = {0};
        if (bias)
            memcpy(sums, bias + first, (size_t)columns * sizeof *sums);
        switch (b->shape->format) {
        case NARROW_HALVES: sum_narrow_panel(sums, a, b, first, columns, NARROW_HALVES); break;
        case NARROW_BFLOATS: sum_narrow_panel(sums, a, b, first, columns, NARROW_BFLOATS); break;
        case NARROW_BYTES: sum_narrow_panel(sums, a, b, first, columns, NARROW_BYTES); break;
        default: sum_narrow_panel(sums, a, b, first, columns, NARROW_NIBBLES);
        }
        for (ptrdiff_t i = 0; i < columns; i += VF_LANES)
            vf_store_n(c + first + i, vf_clamp(vf_load(sums + i), shape->low, shape->high),
                       smaller_size(columns - i, VF_LANES));
    }
}

/* As gemm. `scales` and `zeros` are NULL for 16 bits. Unless there is one row, `scratch` holds a
 * panel of floats, or PASS_FLOATS if that is less. */
static VF_SHARED void narrow_gemm(float *c, const float *a, const void *codes, const float *scales,
                                  const uint8_t *zeros, const float *bias, float *scratch,
                                  const narrow_shape *narrow, const gemm_shape *shape,
                                  const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const narrow_matrix b = {
        {scales ? widen_codes : widen_16_bits}, codes, scales, zeros, scratch, narrow};
    const index_range range = share_of(shape->columns, PACK_WIDTH, part, parts);
    if (shape->rows != 1) {
        gemm_from(c, a, NULL, &b.source, bias, shape, epilogue, part, parts);
    } else if (range.first < range.end) {
        narrow_row(c, a, &b, bias, shape, range);
        occ_finish_tile(epilogue, c + range.first, 1, range.end - range.first);
    }
}

/* As conv, for weights of 16 bits. `widened` is as narrow_gemm's scratch. */
static void narrow_conv(float *y, const float *x, const uint16_t *w, float *widened,
                        const narrow_shape *narrow, const float *bias, float *scratch,
                        ptrdiff_t capacity, const conv_shape *shape, const occ_epilogue *epilogue,
                        ptrdiff_t part, ptrdiff_t parts) {
    const narrow_matrix b = {{widen_16_bits}, w, NULL, NULL, widened, narrow};
    conv_from(y, x, NULL, NULL, &b.source, bias, scratch, capacity, shape, epilogue, part, parts);
}

#endif
