/* Layers in bfloat16: the float drivers over pairs, with activations rounded on their way in. */
#ifndef ONNXCC_CPU_BFLOAT_C
#define ONNXCC_CPU_BFLOAT_C

#include "bfloat_pack.c"
#include "bfloat_tile.c"
#include "conv.c"
#include "depthwise.c"

/* Writes whole pairs. */
static inline void round_run(uint16_t *restrict to, const float *restrict from, ptrdiff_t count) {
    enum { PIECE = 2 * VF_LANES };
    ptrdiff_t i = 0;
#ifdef VF_MAY_DOT_BFLOATS
    if (vf_dots_bfloats()) {
        for (; i <= count - PIECE; i += PIECE) {
            const vi pairs = vi_bfloats(vf_load(from + i), vf_load(from + i + VF_LANES));
            memcpy(to + i, &pairs, sizeof pairs);
        }
        const ptrdiff_t rest = count - i;
        if (rest > 0) {
            const vf first = vf_load_n(from + i, smaller_size(rest, VF_LANES));
            const vf second =
                rest > VF_LANES ? vf_load_n(from + i + VF_LANES, rest - VF_LANES) : vf_splat(0);
            vi_store_n((int32_t *)(void *)(to + i), vi_bfloats(first, second), pieces_of(rest, 2));
        }
        return;
    }
#endif
    for (; i <= count - PIECE; i += PIECE) /* a fixed length, which compilers vectorise */
        for (ptrdiff_t j = 0; j < PIECE; j++)
            to[i + j] = nearest_bfloat(from[i + j]);
    for (; i < count; i++)
        to[i] = nearest_bfloat(from[i]);
    if (count % 2 != 0)
        to[count] = 0;
}

/* Gives `count` neighbouring pixels as dense pairs. */
static VF_SHARED void round_pixels(uint16_t *restrict to, const float *restrict from,
                                   ptrdiff_t count, const conv_shape *shape) {
    enum { GATHERED = 512 };
    const ptrdiff_t channels = shape->channels / shape->groups, step = rounded_up(channels, 2);
    if (shape->channel_step == 1 && shape->x_step == channels && step == channels) {
        round_run(to, from, count * channels);
    } else if (shape->channel_step == 1) {
        for (ptrdiff_t i = 0; i < count; i++)
            round_run(to + i * step, from + i * shape->x_step, channels);
    } else { /* as many pixels as fit are gathered channels-last, or else a part of one */
        const ptrdiff_t width = smaller_size(step, GATHERED), most = GATHERED / width;
        float gathered[GATHERED];
        for (ptrdiff_t first = 0; first < count; first += most) {
            for (ptrdiff_t c = 0; c < channels; c += width) {
                const ptrdiff_t pixels = smaller_size(most, count - first);
                const image_band piece = {.channels = smaller_size(width, channels - c),
                                          .pixel_step = smaller_size(width, step - c)};
                copy_pixels(gathered, from + first * shape->x_step + c * shape->channel_step,
                            pixels, &piece, shape);
                round_run(to + first * step + c, gathered, pixels * piece.pixel_step);
            }
        }
    }
}

typedef struct {
    band_source source;
    const float *x;
    const conv_shape *shape;
} unrounded_image;

static void round_band(const band_source *source, const image_band *band, ptrdiff_t group) {
    const unrounded_image *image = (const unrounded_image *)source;
    const conv_shape *shape = image->shape;
    const index_range rows = part_inside(band->top, band->rows, shape->height);
    const index_range columns = part_inside(band->left, band->columns, shape->width);
    clear_padding(band, rows, columns);
    for (ptrdiff_t row = rows.first; row < rows.end && columns.first < columns.end; row++) {
        const ptrdiff_t at = (band->top + row) * shape->y_step +
                             (band->left + columns.first) * shape->x_step +
                             group * (shape->channels / shape->groups) * shape->channel_step;
        round_pixels((uint16_t *)(void *)band_pixel(band, row, columns.first), image->x + at,
                     columns.end - columns.first, shape);
    }
}

/* As conv, but `w` is from pack_bfloat_filters, and there always are bands, of `capacity` pairs. */
static void bfloat_conv(float *y, const float *x, const uint16_t *w, const float *bias,
                        float *scratch, ptrdiff_t capacity, const conv_shape *shape,
                        const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    const unrounded_image image = {{round_band, multiply_pair_rows}, x, shape};
    conv_shape in_pairs = *shape;
    in_pairs.channels = pieces_of(shape->channels / shape->groups, 2) * shape->groups;
    conv_from(y, x, &image.source, (const float *)(const void *)w, NULL, bias, scratch, capacity,
              &in_pairs, epilogue, part, parts);
}

/* Gives the input of a convolution with one group as dense pairs. */
static void round_image(uint16_t *pairs, const float *x, const conv_shape *shape) {
    for (ptrdiff_t row = 0; row < shape->height; row++)
        round_pixels(pairs + row * shape->width * rounded_up(shape->channels, 2),
                     x + row * shape->y_step, shape->width, shape);
}

/* As expand_depthwise. `x` is from round_image, and `expand_w` from pack_bfloat_filters. */
static void bfloat_expand_depthwise(float *y, const uint16_t *x, const uint16_t *expand_w,
                                    const float *expand_bias, const expansion_shape *expansion,
                                    const float *w, const float *bias, float *scratch,
                                    const band_shape *most, const conv_shape *shape,
                                    const occ_epilogue *epilogue, ptrdiff_t part, ptrdiff_t parts) {
    conv_shape in_pairs = *shape;
    in_pairs.x_step /= 2;
    in_pairs.y_step /= 2;
    expansion_shape of_pairs = *expansion;
    of_pairs.channels = pieces_of(expansion->channels, 2);
    const depthwise_job job = {.y = y,
                               .x = (const float *)(const void *)x,
                               .w = w,
                               .bias = bias,
                               .shape = &in_pairs,
                               .epilogue = epilogue,
                               .fill = fill_by_expanding,
                               .expand_w = (const float *)(const void *)expand_w,
                               .expand_bias = expand_bias,
                               .expansion = &of_pairs,
                               .microkernel = multiply_pair_rows};
    filter_image(&job, scratch, most, part, parts);
}

#endif
