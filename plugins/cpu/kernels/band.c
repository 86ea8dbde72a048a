/* Bands: small channels-last copies of part of an image with its padding, so that a convolution's
 * inner loops meet no edges and no strange layouts. */
#ifndef ONNXCC_CPU_BAND_C
#define ONNXCC_CPU_BAND_C

#include <string.h>

#include "share.c"

typedef struct {
    float *data;
    ptrdiff_t top, left; /* the place of its first pixel in the image; negative in the padding */
    ptrdiff_t rows, columns;
    ptrdiff_t channels, pixel_step;
} image_band;

/* The input positions that `outputs` neighbouring outputs span. */
static inline ptrdiff_t rows_read(const conv_shape *shape, ptrdiff_t outputs) {
    return (outputs - 1) * shape->stride_y + (shape->kernel_height - 1) * shape->dilation_y + 1;
}

static inline ptrdiff_t columns_read(const conv_shape *shape, ptrdiff_t outputs) {
    return (outputs - 1) * shape->stride_x + (shape->kernel_width - 1) * shape->dilation_x + 1;
}

/* Which of `count` positions from `start` lie between 0 and `size`. */
static inline index_range part_inside(ptrdiff_t start, ptrdiff_t count, ptrdiff_t size) {
    const ptrdiff_t first = smaller_size(larger_size(-start, 0), count);
    return (index_range){first, larger_size(first, smaller_size(size - start, count))};
}

/* The outputs that a band serves. */
typedef struct {
    ptrdiff_t top, left, rows, columns;
} band_part;

/* Bands take as many whole lines as fit, or else part of one. After the last, `rows` is 0. */
typedef struct {
    band_part outputs;
    const image_share *share;
    ptrdiff_t height, width;
} band_walk;

static inline void place_band(band_walk *walk, ptrdiff_t top, ptrdiff_t left) {
    walk->outputs = (band_part){top, left, smaller_size(walk->height, walk->share->lines.end - top),
                                smaller_size(walk->width, walk->share->line.end - left)};
}

/* A band has room for this many `pixels`: at least a window with its gaps. */
static band_walk first_band(const conv_shape *shape, const image_share *share, ptrdiff_t pixels) {
    const ptrdiff_t lines = share->lines.end - share->lines.first;
    band_walk walk = {.share = share};
    if (lines == 0 || share->line.first == share->line.end)
        return walk;
    const ptrdiff_t spare_rows =
        pixels / columns_read(shape, shape->out_width) - rows_read(shape, 1);
    const ptrdiff_t spare_columns = pixels / rows_read(shape, 1) - columns_read(shape, 1);
    const ptrdiff_t most_lines = larger_size(spare_rows, 0) / shape->stride_y + 1;
    walk.height = pieces_of(lines, pieces_of(lines, most_lines));
    walk.width = spare_columns / shape->stride_x + 1;
    place_band(&walk, share->lines.first, share->line.first);
    return walk;
}

static inline void next_band(band_walk *walk) {
    const band_part last = walk->outputs;
    if (last.left + last.columns < walk->share->line.end)
        place_band(walk, last.top, last.left + last.columns);
    else
        place_band(walk, last.top + last.rows, walk->share->line.first);
}

static inline image_band band_for(const conv_shape *shape, const band_part *outputs, float *data,
                                  ptrdiff_t channels) {
    return (image_band){.data = data,
                        .top = outputs->top * shape->stride_y - shape->pad_top,
                        .left = outputs->left * shape->stride_x - shape->pad_left,
                        .rows = rows_read(shape, outputs->rows),
                        .columns = columns_read(shape, outputs->columns),
                        .channels = channels,
                        .pixel_step = channels};
}

static inline void clear_floats(float *p, ptrdiff_t count) {
    if (count > 0)
        memset(p, 0, (size_t)count * sizeof *p);
}

static inline float *band_pixel(const image_band *band, ptrdiff_t row, ptrdiff_t column) {
    return band->data + (row * band->columns + column) * band->pixel_step;
}

/* Clears what lies outside the given rows and columns. */
static void clear_padding(const image_band *band, index_range rows, index_range columns) {
    const ptrdiff_t step = band->pixel_step, row_step = band->columns * step;
    ptrdiff_t cleared = 0;
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        clear_floats(band->data + cleared, row * row_step + columns.first * step - cleared);
        cleared = row * row_step + columns.end * step;
    }
    clear_floats(band->data + cleared, band->rows * row_step - cleared);
}

static void copy_pixels(float *restrict to, const float *restrict from, ptrdiff_t count,
                        const image_band *band, const conv_shape *shape) {
    const ptrdiff_t channels = band->channels, step = band->pixel_step, x_step = shape->x_step;
    if (x_step == channels && step == channels && (shape->channel_step == 1 || channels == 1)) {
        memcpy(to, from, (size_t)(count * channels) * sizeof *to);
    } else if (shape->channel_step == 1) {
        for (ptrdiff_t i = 0; i < count; i++) {
            for (ptrdiff_t c = 0; c < channels; c += VF_LANES) {
                const vf x = vf_load_n(from + i * x_step + c, smaller_size(channels - c, VF_LANES));
                vf_store_n(to + i * step + c, x, smaller_size(step - c, VF_LANES));
            }
        }
    } else {
        if (step > channels)
            clear_floats(to, count * step);
#ifdef VF_HAS_TRANSPOSES
        if (x_step == 1 && channels == 3 && step == 3 && count >= VF_LANES) {
            interleave_three(to, from, shape->channel_step, count);
            return;
        }
        if (x_step == 1 && count >= VF_LANES && channels >= VF_LANES) {
            transpose_floats(to, step, from, shape->channel_step, count, channels);
            return;
        }
#endif
        for (ptrdiff_t c = 0; c < channels; c++)
            for (ptrdiff_t i = 0; i < count; i++)
                to[i * step + c] = from[i * x_step + c * shape->channel_step];
    }
}

/* Copies the image's channels from `first_channel` on. */
static VF_SHARED void copy_band(const image_band *band, const float *x, ptrdiff_t first_channel,
                                const conv_shape *shape) {
    const index_range rows = part_inside(band->top, band->rows, shape->height);
    const index_range columns = part_inside(band->left, band->columns, shape->width);
    clear_padding(band, rows, columns);
    for (ptrdiff_t row = rows.first; row < rows.end && columns.first < columns.end; row++) {
        const ptrdiff_t at = (band->top + row) * shape->y_step +
                             (band->left + columns.first) * shape->x_step +
                             first_channel * shape->channel_step;
        copy_pixels(band_pixel(band, row, columns.first), x + at, columns.end - columns.first, band,
                    shape);
    }
}

#endif
