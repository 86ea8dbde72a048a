/* Fast convolutions also multiply inputs that lie outside an output's window. That is harmless for
 * finite ones, but spreads a NaN or an infinity, so such outputs are computed again here. */
#ifndef ONNXCC_CPU_MEND_C
#define ONNXCC_CPU_MEND_C

#include <math.h>
#include <stdint.h>
#include <string.h>

#include <onnxcc/epilogue.h>

#include "band.c"
#include "tile.c"

typedef struct {
    float *y;
    const float *x, *w, *bias;
    const conv_shape *shape;
    ptrdiff_t columns; /* of each packed matrix in `w`, which has a row for each tap and channel */
    const occ_epilogue *epilogue; /* what follows the mending */
} mending;

/* See conv_shape's has_gaps. */
static inline bool is_gap(const float *weight) {
    uint32_t bits;
    memcpy(&bits, weight, sizeof bits);
    return bits == UINT32_C(0x80000000);
}

static float sum_over_window(const mending *job, ptrdiff_t row, ptrdiff_t column,
                             ptrdiff_t filter) {
    const conv_shape *shape = job->shape;
    const ptrdiff_t channels = shape->channels / shape->groups;
    const ptrdiff_t first_channel = filter / (shape->out_channels / shape->groups) * channels;
    const ptrdiff_t taps = shape->kernel_height * shape->kernel_width, depth = taps * channels;
    const ptrdiff_t step = packed_step(filter % job->columns, job->columns);
    const float *w = job->w + filter / job->columns * depth * rounded_up(job->columns, PACK_LANES) +
                     packed_place(filter % job->columns, depth);
    float sum = job->bias ? job->bias[filter] : 0;
    for (ptrdiff_t tap = 0; tap < taps; tap++) {
        const ptrdiff_t y =
            row * shape->stride_y + tap / shape->kernel_width * shape->dilation_y - shape->pad_top;
        const ptrdiff_t x = column * shape->stride_x +
                            tap % shape->kernel_width * shape->dilation_x - shape->pad_left;
        if (y < 0 || y >= shape->height || x < 0 || x >= shape->width)
            continue;
        const float *pixel = job->x + y * shape->y_step + x * shape->x_step;
        for (ptrdiff_t c = 0; c < channels; c++) {
            const float *weight = w + (tap * channels + c) * step;
            if (!shape->has_gaps || !is_gap(weight))
                sum += pixel[(first_channel + c) * shape->channel_step] * *weight;
            if (isnan(sum)) /* so that an image of NaNs takes no longer than another */
                return sum;
        }
    }
    return sum;
}

/* `pixel` counts along the result's lines. */
static VF_SHARED void mend_output(const mending *job, ptrdiff_t pixel, ptrdiff_t filter) {
    const conv_shape *shape = job->shape;
    const float sum =
        sum_over_window(job, pixel / shape->out_width, pixel % shape->out_width, filter);
    job->y[pixel * shape->out_channels + filter] = sum < shape->low    ? shape->low
                                                   : sum > shape->high ? shape->high
                                                                       : sum;
}

static inline bool may_hold_nan(const float *tile, ptrdiff_t rows, ptrdiff_t columns,
                                ptrdiff_t step) {
    const ptrdiff_t runs = columns == step ? 1 : rows,
                    length = columns == step ? rows * step : columns;
    vf sum = vf_splat(0);
    for (ptrdiff_t run = 0; run < runs; run++) {
        const float *y = tile + run * step;
        ptrdiff_t i = 0;
        for (; length - i >= (ptrdiff_t)2 * VF_LANES; i += (ptrdiff_t)2 * VF_LANES)
            sum = vf_add(sum, vf_add(vf_load(y + i), vf_load(y + i + VF_LANES)));
        for (; i < length; i += VF_LANES)
            sum = vf_add(sum, vf_load_n(y + i, smaller_size(length - i, VF_LANES)));
    }
    return isnan(vf_sum(sum));
}

/* An epilogue for filters with gaps. A gap times what is not finite is NaN, which clamps keep. */
static inline void mend_tile(const void *operands, float *tile, ptrdiff_t rows, ptrdiff_t columns) {
    const mending *job = (const mending *)operands;
    const ptrdiff_t step = job->shape->out_channels, at = tile - job->y;
    if (may_hold_nan(tile, rows, columns, step))
        for (ptrdiff_t row = 0; row < rows; row++)
            for (ptrdiff_t column = 0; column < columns; column++)
                if (isnan(tile[row * step + column]))
                    mend_output(job, at / step + row, at % step + column);
    occ_finish_tile(job->epilogue, tile, rows, columns);
}

#endif
