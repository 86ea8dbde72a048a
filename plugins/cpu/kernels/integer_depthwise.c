/* Depthwise convolution of 8-bit codes. It has no dot products to gain from, so the float kernel
 * does it, on bands that are converted as they are copied. */
#ifndef ONNXCC_CPU_INTEGER_DEPTHWISE_C
#define ONNXCC_CPU_INTEGER_DEPTHWISE_C

#include "depthwise.c"
#include "integer_shapes.h"

typedef struct {
    depthwise_job floats;
    uint8_t *y;
    const uint8_t *x;
    const code_terms *terms;
} depthwise_code_job;

static void fill_from_codes(const depthwise_job *job, const image_band *band,
                            ptrdiff_t first_channel) {
    const depthwise_code_job *whole = (const depthwise_code_job *)job;
    const conv_shape *shape = job->shape;
    const index_range rows = part_inside(band->top, band->rows, shape->height);
    const index_range columns = part_inside(band->left, band->columns, shape->width);
    const bool is_signed = whole->terms->flip != 0;
    const vi offset = vi_splat((int32_t)(whole->terms->flip - whole->terms->x_zero));
    const ptrdiff_t x_step = shape->x_step, count = columns.end - columns.first;
    clear_padding(band, rows, columns);
    for (ptrdiff_t row = rows.first; row < rows.end && count > 0; row++) {
        for (ptrdiff_t c = 0; c < band->channels; c += VF_LANES) {
            const ptrdiff_t n = smaller_size(band->channels - c, VF_LANES);
            const uint8_t *from = whole->x + (band->top + row) * shape->y_step +
                                  (band->left + columns.first) * x_step + first_channel + c;
            float *to = band_pixel(band, row, columns.first) + c;
            for (ptrdiff_t i = 0; i < count; i++) {
                const vi codes = is_signed ? vi_load_int8_n((const int8_t *)from + i * x_step, n)
                                           : vi_load_uint8_n(from + i * x_step, n);
                vf_store(to + i * GROUP_WIDTH, vf_of_integers(vi_add(codes, offset)));
            }
        }
    }
}

static void store_as_codes(const depthwise_job *job, const float *tile, ptrdiff_t at,
                           ptrdiff_t count, ptrdiff_t channels) {
    const depthwise_code_job *whole = (const depthwise_code_job *)job;
    const vi zero = vi_splat((int32_t)whole->terms->y_zero);
    const ptrdiff_t y_step = job->shape->channels;
    uint8_t *y = whole->y + at;
    for (ptrdiff_t c = 0; c < channels; c += VF_LANES) {
        const ptrdiff_t n = smaller_size(channels - c, VF_LANES);
        for (ptrdiff_t i = 0; i < count; i++)
            vi_store_bytes_n(y + i * y_step + c,
                             vi_add(vi_nearest(vf_load_n(tile + i * GROUP_WIDTH + c, n)), zero), n);
    }
}

/* As depthwise, for an image whose channels are neighbours. `w`, `bias` and the shape's bounds
 * count the result's steps from its zero point; `terms` make the input unsigned. */
static void integer_depthwise(void *y, const void *x, const float *w, const float *bias,
                              float *scratch, const band_shape *most, const code_terms *terms,
                              const conv_shape *shape, ptrdiff_t part, ptrdiff_t parts) {
    float tile[DEPTHWISE_TILE * GROUP_WIDTH];
    const depthwise_code_job job = {{.y = tile,
                                     .w = w,
                                     .bias = bias,
                                     .shape = shape,
                                     .fill = fill_from_codes,
                                     .store = store_as_codes},
                                    (uint8_t *)y,
                                    (const uint8_t *)x,
                                    terms};
    filter_image(&job.floats, scratch, most, part, parts);
}

#endif
