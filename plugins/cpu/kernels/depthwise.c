/* Depthwise convolution, a panel of channels and a band at a time. A 1x1 convolution that feeds it
 * is computed straight into the bands, so that its large result never leaves the cache. */
#ifndef ONNXCC_CPU_DEPTHWISE_C
#define ONNXCC_CPU_DEPTHWISE_C

#include "band.c"
#include "gemm.c"
#include "mend.c"

typedef struct depthwise_job {
    float *y;
    const float *x, *w, *bias;
    const conv_shape *shape;
    const occ_epilogue *epilogue;
    void (*fill)(const struct depthwise_job *job, const image_band *band, ptrdiff_t first_channel);
    const float *expand_w, *expand_bias;
    const expansion_shape *expansion;
    /* If set, `y` is one tile, from which this takes `count` pixels for the place `at`. */
    void (*store)(const struct depthwise_job *job, const float *tile, ptrdiff_t at, ptrdiff_t count,
                  ptrdiff_t channels);
    void (*microkernel)(panel_pass *pass, ptrdiff_t count); /* of the expansion, or NULL */
} depthwise_job;

/* Adds a row of `taps` neighbouring taps to one vector of channels of each output. Every input is
 * loaded once, for all the outputs that use it. */
static VF_TEMPLATE void add_taps(vf sums[], const float *x, const float *w, ptrdiff_t w_step,
                                 int taps, int stride) {
    vf weights[7];
    VF_UNROLL
    for (int tap = 0; tap < taps; tap++)
        weights[tap] = vf_load(w + tap * w_step);
    VF_UNROLL
    for (int at = 0; at < (DEPTHWISE_TILE - 1) * stride + taps; at++) {
        vf input = vf_load(x + at * GROUP_WIDTH);
#ifdef VF_HOLD
        VF_HOLD(input);
#endif
        VF_UNROLL
        for (int tap = 0; tap < taps; tap++) {
            const int output = (at - tap) / stride;
            if (at >= tap && (at - tap) % stride == 0 && output < DEPTHWISE_TILE)
                sums[output] = vf_fma(input, weights[tap], sums[output]);
        }
    }
}

/* The same for a row with any width, stride and dilation. */
static VF_TEMPLATE void add_any_taps(vf sums[], const float *x, const float *w, ptrdiff_t w_step,
                                     const conv_shape *shape) {
    for (ptrdiff_t tap = 0; tap < shape->kernel_width; tap++) {
        const float *first = x + tap * shape->dilation_x * GROUP_WIDTH;
        const vf weight = vf_load(w + tap * w_step);
        VF_UNROLL
        for (int i = 0; i < DEPTHWISE_TILE; i++)
            sums[i] = vf_fma(vf_load(first + i * shape->stride_x * GROUP_WIDTH), weight, sums[i]);
    }
}

/* `count` neighbouring outputs of a band's channels. `taps` is 0 for a filter of any kind. */
static VF_TEMPLATE void filter_tile_of(float *y, ptrdiff_t y_step, const float *x, ptrdiff_t count,
                                       const float *w, const float *bias, const image_band *band,
                                       const conv_shape *shape, int taps, int stride) {
    const ptrdiff_t channels = band->channels;
    const ptrdiff_t row_step = shape->dilation_y * band->columns * GROUP_WIDTH;
    const ptrdiff_t w_step = packed_step(0, channels), w_row = shape->kernel_width * w_step;
    const vf low = vf_splat(shape->low), high = vf_splat(shape->high);
    for (ptrdiff_t c = 0; c < channels; c += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(channels - c, VF_LANES);
        const vf start = bias ? vf_load_n(bias + c, lanes) : vf_splat(0);
        const float *filter = w + place_in_group(c, shape->kernel_height * w_row);
        vf sums[DEPTHWISE_TILE];
        VF_UNROLL
        for (int i = 0; i < DEPTHWISE_TILE; i++)
            sums[i] = start;
        for (ptrdiff_t row = 0; row < shape->kernel_height; row++) {
            if (taps > 0)
                add_taps(sums, x + row * row_step + c, filter + row * w_row, w_step, taps, stride);
            else
                add_any_taps(sums, x + row * row_step + c, filter + row * w_row, w_step, shape);
        }
        VF_UNROLL
        for (int i = 0; i < DEPTHWISE_TILE; i++)
            if (i < count)
                vf_store_n(y + i * y_step + c, vf_at_most(vf_at_least(sums[i], low), high), lanes);
    }
}

static VF_SHARED void filter_tile(float *y, ptrdiff_t y_step, const float *x, ptrdiff_t count,
                                  const float *w, const float *bias, const image_band *band,
                                  const conv_shape *shape) {
    const ptrdiff_t taps = shape->dilation_x == 1 ? shape->kernel_width : 0;
    const ptrdiff_t stride = shape->stride_x;
    if (taps == 3 && stride == 1)
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 3, 1);
    else if (taps == 3 && stride == 2)
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 3, 2);
    else if (taps == 5 && stride == 1)
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 5, 1);
    else if (taps == 5 && stride == 2)
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 5, 2);
    else if (taps == 7 && stride == 1)
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 7, 1);
    else
        filter_tile_of(y, y_step, x, count, w, bias, band, shape, 0, 0);
}

/* Going down before across keeps the rows that tiles share in L1. */
static void filter_band(const depthwise_job *job, const image_band *band, ptrdiff_t first_channel,
                        index_range lines, index_range line) {
    const conv_shape *shape = job->shape;
    const float *w = job->w + first_channel * shape->kernel_height * shape->kernel_width;
    const float *bias = job->bias ? job->bias + first_channel : NULL;
    for (ptrdiff_t left = line.first; left < line.end; left += DEPTHWISE_TILE) {
        const ptrdiff_t count = smaller_size(line.end - left, DEPTHWISE_TILE);
        for (ptrdiff_t top = lines.first; top < lines.end; top++) {
            const ptrdiff_t at = (top * shape->out_width + left) * shape->channels + first_channel;
            const float *pixel = band_pixel(band, (top - lines.first) * shape->stride_y,
                                            (left - line.first) * shape->stride_x);
            if (job->store) {
                filter_tile(job->y, GROUP_WIDTH, pixel, count, w, bias, band, shape);
                job->store(job, job->y, at, count, band->channels);
                continue;
            }
            filter_tile(job->y + at, shape->channels, pixel, count, w, bias, band, shape);
            occ_finish_tile(job->epilogue, job->y + at, count, band->channels);
        }
    }
}

/* Each band keeps the rows that it shares with the one above. */
static void filter_downwards(const depthwise_job *job, image_band band, ptrdiff_t first_channel,
                             index_range lines, index_range line, ptrdiff_t band_lines) {
    const conv_shape *shape = job->shape;
    for (ptrdiff_t top = lines.first; top < lines.end; top += band_lines) {
        const index_range these = {top, smaller_size(top + band_lines, lines.end)};
        const ptrdiff_t kept = top == lines.first ? 0 : larger_size(rows_read(shape, 0), 0);
        if (kept > 0)
            memmove(band.data, band_pixel(&band, band_lines * shape->stride_y, 0),
                    (size_t)(kept * band.columns * band.pixel_step) * sizeof(float));
        image_band fresh = band;
        fresh.data = band_pixel(&band, kept, 0);
        fresh.top = top * shape->stride_y - shape->pad_top + kept;
        fresh.rows = rows_read(shape, these.end - top) - kept;
        job->fill(job, &fresh, first_channel);
        filter_band(job, &band, first_channel, these, line);
    }
}

static VF_SHARED void filter_image(const depthwise_job *job, float *scratch, const band_shape *most,
                                   ptrdiff_t part, ptrdiff_t parts) {
    const conv_shape *shape = job->shape;
    const work_share share = share_work(shape->out_height, shape->out_height * shape->out_width,
                                        shape->channels, part, parts);
    for (ptrdiff_t c = share.columns.first; c < share.columns.end; c += GROUP_WIDTH) {
        for (ptrdiff_t left = 0; left < shape->out_width; left += most->columns) {
            const index_range line = {left, smaller_size(left + most->columns, shape->out_width)};
            const ptrdiff_t channels = smaller_size(shape->channels - c, GROUP_WIDTH);
            const image_band band = {
                .data = scratch,
                .left = left * shape->stride_x - shape->pad_left,
                .columns = columns_read(shape, rounded_up(line.end - left, DEPTHWISE_TILE)),
                .channels = channels,
                .pixel_step = GROUP_WIDTH};
            filter_downwards(job, band, c, share.rows, line, most->rows);
        }
    }
}

static void fill_by_copying(const depthwise_job *job, const image_band *band,
                            ptrdiff_t first_channel) {
    copy_band(band, job->x, first_channel, job->shape);
}

/* See conv_shape; each channel is a group with one filter. `w` is [taps][channels] through
 * pack_panels, and `bias` may be NULL. `scratch` holds a panel of the inputs of one band. */
static void depthwise(float *y, const float *x, const float *w, const float *bias, float *scratch,
                      const band_shape *most, const conv_shape *shape, const occ_epilogue *epilogue,
                      ptrdiff_t part, ptrdiff_t parts) {
    const depthwise_job job = {.y = y,
                               .x = x,
                               .w = w,
                               .bias = bias,
                               .shape = shape,
                               .epilogue = epilogue,
                               .fill = fill_by_copying};
    filter_image(&job, scratch, most, part, parts);
}

/* As depthwise, for filters with gaps. */
static void depthwise_with_gaps(float *y, const float *x, const float *w, const float *bias,
                                float *scratch, const band_shape *most, const conv_shape *shape,
                                const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const mending job = {y, x, w, bias, shape, shape->out_channels, epilogue};
    const occ_epilogue mend = {mend_tile, &job};
    depthwise(y, x, w, bias, scratch, most, shape, &mend, part, parts);
}

static void apply_silu(float *pixel, ptrdiff_t count, ptrdiff_t channels) {
    for (ptrdiff_t i = 0; i < count; i++, pixel += GROUP_WIDTH) {
        for (ptrdiff_t c = 0; c < channels; c += VF_LANES) {
            const vf x = vf_load(pixel + c);
            vf_store(pixel + c, vf_div(x, vf_add(vf_exp(vf_neg(x)), vf_splat(1))));
        }
    }
}

static void fill_by_expanding(const depthwise_job *job, const image_band *band,
                              ptrdiff_t first_channel) {
    const conv_shape *shape = job->shape;
    const expansion_shape *expansion = job->expansion;
    const index_range rows = part_inside(band->top, band->rows, shape->height);
    const index_range columns = part_inside(band->left, band->columns, shape->width);
    const ptrdiff_t line = columns.end - columns.first;
    if (band->channels % VF_LANES != 0) /* the lanes that the product leaves */
        clear_floats(band->data, band->rows * band->columns * band->pixel_step);
    else
        clear_padding(band, rows, columns);
    if (line == 0 || rows.first == rows.end)
        return;
    const float *corner = job->x + (band->top + rows.first) * shape->y_step +
                          (band->left + columns.first) * shape->x_step;
    matrix_product product = {.walk = even_rows(corner, shape->x_step,
                                                band_pixel(band, rows.first, columns.first),
                                                band->pixel_step),
                              .window = single_run(expansion->channels),
                              .rows = (rows.end - rows.first) * line,
                              .columns = band->channels,
                              .b = job->expand_w,
                              .bias = job->expand_bias ? job->expand_bias + first_channel : NULL,
                              .b_start = first_channel * expansion->channels,
                              .b_end = shape->channels * expansion->channels,
                              .low = expansion->low,
                              .high = expansion->high,
                              .microkernel = job->microkernel};
    product.walk.line = product.walk.left = line;
    product.walk.a_skip = shape->y_step - line * shape->x_step;
    product.walk.c_skip = (band->columns - line) * band->pixel_step;
    multiply(&product);
    for (ptrdiff_t row = rows.first; expansion->silu && row < rows.end; row++)
        apply_silu(band_pixel(band, row, columns.first), line, band->channels);
}

/* The same after an expansion, whose channels-last input is `x`, and has the steps in `shape`.
 * `expand_w` is from pack_filters. */
static void expand_depthwise(float *y, const float *x, const float *expand_w,
                             const float *expand_bias, const expansion_shape *expansion,
                             const float *w, const float *bias, float *scratch,
                             const band_shape *most, const conv_shape *shape,
                             const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const depthwise_job job = {
        y,        x,           w,         bias, shape, epilogue, fill_by_expanding,
        expand_w, expand_bias, expansion, NULL, NULL};
    filter_image(&job, scratch, most, part, parts);
}

#endif
