/* Convolution as a matrix product whose rows are windows, read where they lie in a band. */
#ifndef ONNXCC_CPU_CONV_C
#define ONNXCC_CPU_CONV_C

#include "band.c"
#include "gemm.c"
#include "mend.c"

/* For inputs that are not multiplied as floats: fills a band with a group's channels. */
typedef struct band_source {
    void (*fill)(const struct band_source *self, const image_band *band, ptrdiff_t group);
    void (*microkernel)(panel_pass *pass, ptrdiff_t count);
} band_source;

/* Taps that follow each other in memory become one run. */
static row_window window_over(const conv_shape *shape, ptrdiff_t y_step, ptrdiff_t x_step) {
    row_window window = {.depth = shape->channels / shape->groups,
                         .taps_y = shape->kernel_height,
                         .taps_x = shape->kernel_width,
                         .tap_y_step = shape->dilation_y * y_step,
                         .tap_x_step = shape->dilation_x * x_step};
    if (window.tap_x_step == window.depth) {
        window.depth *= window.taps_x;
        window.taps_x = 1;
    }
    return window;
}

/* Computes `lines` by `line` outputs into `y`, from pixels that start at `x`. */
static void convolve_pixels(matrix_product *job, float *y, const float *x, ptrdiff_t y_step,
                            ptrdiff_t x_step, ptrdiff_t lines, ptrdiff_t line,
                            const conv_shape *shape) {
    job->walk = even_rows(x, shape->stride_x * x_step, y, shape->out_channels);
    job->walk.line = job->walk.left = line;
    job->walk.a_skip = shape->stride_y * y_step - line * job->walk.a_step;
    job->window = window_over(shape, y_step, x_step);
    job->rows = lines * line;
    multiply(job);
}

static void convolve_bands(matrix_product *job, float *y, const float *x, const band_source *bands,
                           ptrdiff_t group, float *scratch, ptrdiff_t capacity,
                           const conv_shape *shape, const image_share *share) {
    const ptrdiff_t channels = shape->channels / shape->groups;
    band_walk walk = first_band(shape, share, capacity / channels);
    for (const band_part *part = &walk.outputs; part->rows > 0; next_band(&walk)) {
        const image_band band = band_for(shape, part, scratch, channels);
        if (bands)
            bands->fill(bands, &band, group);
        else
            copy_band(&band, x, group * channels, shape);
        convolve_pixels(job, y + (part->top * shape->out_width + part->left) * shape->out_channels,
                        scratch, band.columns * channels, channels, part->rows, part->columns,
                        shape);
    }
}

static inline bool needs_bands(const conv_shape *shape) {
    return shape->channel_step != 1 || shape->pad_top != 0 || shape->pad_left != 0 ||
           rows_read(shape, shape->out_height) > shape->height ||
           columns_read(shape, shape->out_width) > shape->width;
}

static VF_SHARED void conv_from(float *y, const float *x, const band_source *bands, const float *w,
                                const weight_source *source, const float *bias, float *scratch,
                                ptrdiff_t capacity, const conv_shape *shape,
                                const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const ptrdiff_t channels = shape->channels / shape->groups;
    const ptrdiff_t filters = shape->out_channels / shape->groups;
    const image_share share = share_image(shape, filters, part, parts);
    const index_range lines = share.lines, line = share.line;
    if (lines.first == lines.end || line.first == line.end)
        return;
    const ptrdiff_t depth = shape->kernel_height * shape->kernel_width * channels;
    for (ptrdiff_t group = 0; group < shape->groups; group++) {
        matrix_product job = {.walk = even_rows(NULL, 0, y + group * filters, 0),
                              .window = single_run(depth),
                              .b = w,
                              .bias = bias ? bias + group * filters : NULL,
                              .source = source,
                              .b_start = group * depth * rounded_up(filters, PACK_LANES),
                              .low = shape->low,
                              .high = shape->high,
                              .epilogue = epilogue,
                              .microkernel = bands ? bands->microkernel : NULL};
        keep_columns(&job, share.filters);
        if (bands || needs_bands(shape)) {
            convolve_bands(&job, job.walk.c, x, bands, group, scratch, capacity, shape, &share);
            continue;
        }
        const float *corner = x + group * channels + lines.first * shape->stride_y * shape->y_step +
                              line.first * shape->stride_x * shape->x_step;
        const ptrdiff_t pixel = lines.first * shape->out_width + line.first;
        convolve_pixels(&job, job.walk.c + pixel * shape->out_channels, corner, shape->y_step,
                        shape->x_step, lines.end - lines.first, line.end - line.first, shape);
    }
}

/* See conv_shape; there is at least one channel. `w` is from pack_filters, and `bias` may be NULL.
 * `scratch` has `capacity` floats: one window with its gaps at least, unless the image is
 * channels-last and has no padding. */
static void conv(float *y, const float *x, const float *w, const float *bias, float *scratch,
                 ptrdiff_t capacity, const conv_shape *shape, const occ_epilogue *epilogue,
                 ptrdiff_t part, ptrdiff_t parts) {
    conv_from(y, x, NULL, w, NULL, bias, scratch, capacity, shape, epilogue, part, parts);
}

static void move_floats(float *y, const float *x, ptrdiff_t count) {
    if (y != x && count > 0)
        memmove(y, x, (size_t)count * sizeof *y);
}

/* As conv, for filters with gaps. */
static void conv_with_gaps(float *y, const float *x, const float *w, const float *bias,
                           float *scratch, ptrdiff_t capacity, const conv_shape *shape,
                           const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const mending job = {y, x, w, bias, shape, shape->out_channels / shape->groups, epilogue};
    const occ_epilogue mend = {mend_tile, &job};
    conv(y, x, w, bias, scratch, capacity, shape, &mend, part, parts);
}

#endif
