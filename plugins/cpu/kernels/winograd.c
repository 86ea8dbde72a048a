/* Winograd's 3x3 convolution. Patches of the image and the filters are sampled as polynomials, the
 * samples are multiplied, and a tile of 2x2 or 4x4 outputs is interpolated from the products. That
 * takes 4 or 2.25 multiplications an output instead of 9. */
#ifndef ONNXCC_CPU_WINOGRAD_C
#define ONNXCC_CPU_WINOGRAD_C

#include "band.c"
#include "gemm.c"
#include "mend.c"

/* Tiles of a row that are finished together, while they are in L1. */
#define WINOGRAD_RUN 6

typedef struct winograd_job {
    float *y;
    const float *x, *w, *taps, *bias;
    const conv_shape *shape;
    const occ_epilogue *epilogue;
    ptrdiff_t tile, tiles_across;
    ptrdiff_t depth;           /* the channels, in whole vectors */
    float *samples, *products; /* [sample][tile][channel], and the same for one panel */
    ptrdiff_t sample_step, product_step;
    float *patch; /* a padded copy of one vector of channels of a patch at an edge */
    void (*sample)(float *samples, ptrdiff_t step, const float *x, ptrdiff_t y_step,
                   ptrdiff_t x_step);
    void (*interpolate)(const struct winograd_job *job, ptrdiff_t slot, ptrdiff_t top,
                        ptrdiff_t left, index_range filters);
} winograd_job;

/* a * factor + b */
static inline vf scaled_sum(vf a, float factor, vf b) {
    return vf_fma(a, vf_splat(factor), b);
}

static VF_TEMPLATE void sample_line(vf t[6], const vf d[6], int tile) {
    if (tile == 2) {
        t[0] = vf_sub(d[2], d[0]);
        t[1] = vf_add(d[2], d[1]);
        t[2] = vf_sub(d[2], d[1]);
        t[3] = vf_sub(d[3], d[1]);
        return;
    }
    const float a = WINOGRAD_NEAR, b = WINOGRAD_FAR;
    const vf even_a = scaled_sum(d[2], -b * b, d[4]), odd_a = scaled_sum(d[1], -b * b, d[3]);
    const vf even_b = scaled_sum(d[2], -a * a, d[4]), odd_b = scaled_sum(d[1], -a * a, d[3]);
    t[0] = scaled_sum(scaled_sum(d[0], -b * b, d[2]), -a * a, even_a);
    t[1] = scaled_sum(odd_a, a, even_a);
    t[2] = scaled_sum(odd_a, -a, even_a);
    t[3] = scaled_sum(odd_b, b, even_b);
    t[4] = scaled_sum(odd_b, -b, even_b);
    t[5] = scaled_sum(odd_a, -a * a, scaled_sum(d[3], -b * b, d[5]));
}

static VF_TEMPLATE void interpolate_line(vf y[4], const vf m[6], int tile) {
    const vf even_a = vf_add(m[1], m[2]), odd_a = vf_sub(m[1], m[2]);
    if (tile == 2) {
        y[0] = vf_add(m[0], even_a);
        y[1] = vf_add(odd_a, m[3]);
        return;
    }
    const float a = WINOGRAD_NEAR, b = WINOGRAD_FAR;
    const vf even_b = vf_add(m[3], m[4]), odd_b = vf_sub(m[3], m[4]);
    y[0] = vf_add(vf_add(m[0], even_a), even_b);
    y[1] = scaled_sum(odd_a, a, vf_mul(odd_b, vf_splat(b)));
    y[2] = scaled_sum(even_a, a * a, vf_mul(even_b, vf_splat(b * b)));
    y[3] = scaled_sum(odd_a, a * a * a, scaled_sum(odd_b, b * b * b, m[5]));
}

static VF_TEMPLATE void sample_patch(float *samples, ptrdiff_t step, const float *x,
                                     ptrdiff_t y_step, ptrdiff_t x_step, int tile) {
    vf rows[6][6], line[6], sampled[6];
    VF_UNROLL
    for (int i = 0; i < tile + 2; i++) {
        VF_UNROLL
        for (int j = 0; j < tile + 2; j++)
            line[j] = vf_load(x + i * y_step + j * x_step);
        sample_line(rows[i], line, tile);
    }
    VF_UNROLL
    for (int j = 0; j < tile + 2; j++) {
        VF_UNROLL
        for (int i = 0; i < tile + 2; i++)
            line[i] = rows[i][j];
        sample_line(sampled, line, tile);
        VF_UNROLL
        for (int i = 0; i < tile + 2; i++)
            vf_store(samples + (i * (tile + 2) + j) * step, sampled[i]);
    }
}

static VF_TEMPLATE void interpolate_patch(vf outputs[4][4], const float *products, ptrdiff_t step,
                                          int tile) {
    vf rows[6][4], line[6];
    VF_UNROLL
    for (int i = 0; i < tile + 2; i++) {
        VF_UNROLL
        for (int j = 0; j < tile + 2; j++, products += step)
            line[j] = vf_load(products);
        interpolate_line(rows[i], line, tile);
    }
    VF_UNROLL
    for (int j = 0; j < tile; j++) {
        VF_UNROLL
        for (int i = 0; i < tile + 2; i++)
            line[i] = rows[i][j];
        interpolate_line(outputs[j], line, tile);
    }
}

static VF_SHARED void redo_tile(const winograd_job *job, ptrdiff_t top, ptrdiff_t left,
                                index_range filters) {
    const conv_shape *shape = job->shape;
    const mending plain = {job->y, job->x, job->taps, job->bias, shape, shape->out_channels, NULL};
    for (ptrdiff_t row = top; row < smaller_size(top + job->tile, shape->out_height); row++)
        for (ptrdiff_t i = left; i < smaller_size(left + job->tile, shape->out_width); i++)
            for (ptrdiff_t filter = filters.first; filter < filters.end; filter++)
                mend_output(&plain, row * shape->out_width + i, filter);
}

/* Every product reaches one of the tile's corners, so those show whether all were finite. */
static VF_TEMPLATE void interpolate_tile(const winograd_job *job, ptrdiff_t slot, ptrdiff_t top,
                                         ptrdiff_t left, index_range filters, int tile) {
    const conv_shape *shape = job->shape;
    const ptrdiff_t x_step = shape->out_channels, y_step = shape->out_width * x_step;
    const ptrdiff_t rows = shape->out_height - top, columns = shape->out_width - left;
    const float *products =
        job->products + slot * rounded_up(filters.end - filters.first, PACK_LANES);
    const float low = shape->low, high = shape->high;
    vf corners = vf_splat(0);
    for (ptrdiff_t c = filters.first; c < filters.end; c += VF_LANES, products += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(filters.end - c, VF_LANES);
        const vf bias = job->bias ? vf_load_n(job->bias + c, lanes) : vf_splat(0);
        float *y = job->y + top * y_step + left * x_step + c;
        vf outputs[4][4]; /* by column, then row */
        interpolate_patch(outputs, products, job->product_step, tile);
        corners =
            vf_add(corners, vf_add(vf_add(outputs[0][0], outputs[0][tile - 1]),
                                   vf_add(outputs[tile - 1][0], outputs[tile - 1][tile - 1])));
        VF_UNROLL
        for (int i = 0; i < tile * tile; i++)
            if (i / tile < rows && i % tile < columns)
                vf_store_n(y + i / tile * y_step + i % tile * x_step,
                           vf_clamp(vf_add(outputs[i % tile][i / tile], bias), low, high), lanes);
    }
    if (!isfinite(vf_sum(corners)))
        redo_tile(job, top, left, filters);
}

static void sample_tile(const winograd_job *job, ptrdiff_t slot, ptrdiff_t top, ptrdiff_t left) {
    const conv_shape *shape = job->shape;
    const ptrdiff_t size = job->tile + 2;
    const index_range rows = part_inside(top, size, shape->height);
    const index_range columns = part_inside(left, size, shape->width);
    const bool inside = rows.end - rows.first == size && columns.end - columns.first == size;
    const ptrdiff_t y_step = shape->y_step, x_step = shape->x_step;
    if (!inside)
        clear_floats(job->patch, size * size * VF_LANES);
    for (ptrdiff_t c = 0; c < shape->channels; c += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(shape->channels - c, VF_LANES);
        const ptrdiff_t corner = top * y_step + left * x_step + c;
        float *samples = job->samples + slot * job->depth + c, *patch = job->patch;
        const float *x = job->x;
        if (inside && lanes == VF_LANES) {
            job->sample(samples, job->sample_step, x + corner, y_step, x_step);
            continue;
        }
        for (ptrdiff_t i = rows.first; i < rows.end; i++)
            for (ptrdiff_t j = columns.first; j < columns.end; j++)
                vf_store(patch + (i * size + j) * VF_LANES,
                         vf_load_n(x + (corner + i * y_step + j * x_step), lanes));
        job->sample(samples, job->sample_step, patch, size * VF_LANES, VF_LANES);
    }
}

static void multiply_samples(const winograd_job *job, ptrdiff_t tiles, index_range filters) {
    const ptrdiff_t channels = job->shape->channels, count = (job->tile + 2) * (job->tile + 2);
    const ptrdiff_t width = rounded_up(filters.end - filters.first, PACK_LANES);
    matrix_product product = {.window = single_run(channels),
                              .rows = tiles,
                              .columns = rounded_up(filters.end - filters.first, VF_LANES),
                              .b = job->w,
                              .b_start = filters.first * count * channels,
                              .b_end = job->shape->out_channels * count * channels,
                              .b_depth = count * channels,
                              .low = -INFINITY,
                              .high = INFINITY};
    const ptrdiff_t sample_floats = channels * packed_step(0, width);
    for (ptrdiff_t sample = 0; sample < count; sample++, product.b_start += sample_floats) {
        row_walk walk = even_rows(job->samples + sample * job->sample_step, job->depth,
                                  job->products + sample * job->product_step, width);
        multiply_block(&product, &walk, tiles);
    }
}

static void interpolate_tiles(const winograd_job *job, index_range tiles, index_range filters) {
    const conv_shape *shape = job->shape;
    for (ptrdiff_t first = tiles.first, run; first < tiles.end; first += run) {
        const ptrdiff_t column = first % job->tiles_across;
        const ptrdiff_t top = first / job->tiles_across * job->tile, left = column * job->tile;
        run =
            smaller_size(smaller_size(tiles.end - first, job->tiles_across - column), WINOGRAD_RUN);
        for (ptrdiff_t i = 0; i < run; i++)
            job->interpolate(job, first + i - tiles.first, top, left + i * job->tile, filters);
        for (ptrdiff_t row = top; row < smaller_size(top + job->tile, shape->out_height); row++)
            occ_finish_tile(job->epilogue,
                            job->y + (row * shape->out_width + left) * shape->out_channels +
                                filters.first,
                            smaller_size(run * job->tile, shape->out_width - left),
                            filters.end - filters.first);
    }
}

/* An odd number of vectors from sample to sample spreads them over the sets of the cache. */
static void lay_out_scratch(winograd_job *job, float *scratch, ptrdiff_t block) {
    const ptrdiff_t count = (job->tile + 2) * (job->tile + 2);
    const ptrdiff_t width =
        smaller_size(rounded_up(job->shape->out_channels, PACK_LANES), GROUP_WIDTH);
    job->depth = rounded_up(job->shape->channels, VF_LANES);
    job->sample_step = block * job->depth + VF_LANES;
    job->product_step = block * width + VF_LANES;
    job->samples = scratch;
    job->products = job->samples + count * job->sample_step;
    job->patch = job->products + count * job->product_step;
}

static VF_SHARED void winograd(winograd_job *job, float *scratch, ptrdiff_t block, ptrdiff_t part,
                               ptrdiff_t parts) {
    const conv_shape *shape = job->shape;
    job->tiles_across = pieces_of(shape->out_width, job->tile);
    lay_out_scratch(job, scratch, block);
    const ptrdiff_t all = pieces_of(shape->out_height, job->tile) * job->tiles_across;
    const work_share share = share_work(all, all, shape->out_channels, part, parts);
    for (ptrdiff_t first = share.rows.first; first < share.rows.end; first += block) {
        const index_range tiles = {first, smaller_size(first + block, share.rows.end)};
        for (ptrdiff_t i = first; i < tiles.end; i++)
            sample_tile(job, i - first, i / job->tiles_across * job->tile - shape->pad_top,
                        i % job->tiles_across * job->tile - shape->pad_left);
        for (ptrdiff_t c = share.columns.first; c < share.columns.end; c += GROUP_WIDTH) {
            const index_range filters = {c, smaller_size(c + GROUP_WIDTH, share.columns.end)};
            multiply_samples(job, tiles.end - first, filters);
            interpolate_tiles(job, tiles, filters);
        }
    }
}

static void sample_for_2x2(float *samples, ptrdiff_t step, const float *x, ptrdiff_t y_step,
                           ptrdiff_t x_step) {
    sample_patch(samples, step, x, y_step, x_step, 2);
}

static void sample_for_4x4(float *samples, ptrdiff_t step, const float *x, ptrdiff_t y_step,
                           ptrdiff_t x_step) {
    sample_patch(samples, step, x, y_step, x_step, 4);
}

static void interpolate_2x2(const winograd_job *job, ptrdiff_t slot, ptrdiff_t top, ptrdiff_t left,
                            index_range filters) {
    interpolate_tile(job, slot, top, left, filters, 2);
}

static void interpolate_4x4(const winograd_job *job, ptrdiff_t slot, ptrdiff_t top, ptrdiff_t left,
                            index_range filters) {
    interpolate_tile(job, slot, top, left, filters, 4);
}

/* See conv_shape: 3x3 and channels-last, with one group and no stride or dilation. `w` is from
 * pack_winograd, and `taps` from pack_filters, for tiles that are not finite. `block` tiles, an
 * even number, are worked on at once; `scratch` holds their samples, a panel of their products and
 * three vectors more, for each sample. */
static void winograd_2x2(float *y, const float *x, const float *w, const float *taps,
                         const float *bias, float *scratch, ptrdiff_t block,
                         const conv_shape *shape, const occ_epilogue *epilogue, ptrdiff_t part,
                         ptrdiff_t parts) {
    winograd_job job = {.y = y,
                        .x = x,
                        .w = w,
                        .taps = taps,
                        .bias = bias,
                        .shape = shape,
                        .epilogue = epilogue,
                        .tile = 2,
                        .sample = sample_for_2x2,
                        .interpolate = interpolate_2x2};
    winograd(&job, scratch, block, part, parts);
}

static void winograd_4x4(float *y, const float *x, const float *w, const float *taps,
                         const float *bias, float *scratch, ptrdiff_t block,
                         const conv_shape *shape, const occ_epilogue *epilogue, ptrdiff_t part,
                         ptrdiff_t parts) {
    winograd_job job = {.y = y,
                        .x = x,
                        .w = w,
                        .taps = taps,
                        .bias = bias,
                        .shape = shape,
                        .epilogue = epilogue,
                        .tile = 4,
                        .sample = sample_for_4x4,
                        .interpolate = interpolate_4x4};
    winograd(&job, scratch, block, part, parts);
}

#endif
