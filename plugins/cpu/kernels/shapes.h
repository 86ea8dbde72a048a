/* What the fusions tell the kernels. Sizes and steps count floats. */
#ifndef ONNXCC_CPU_SHAPES_H
#define ONNXCC_CPU_SHAPES_H

#include <stddef.h>

/* c[rows][columns] = clamp(a[rows][depth] b[depth][columns] + bias[columns], low, high) */
typedef struct {
    ptrdiff_t rows, depth, columns;
    ptrdiff_t a_step; /* from row to row */
    float low, high;
} gemm_shape;

/* A convolution of one image in any layout, to a dense channels-last one that is then clamped. */
typedef struct {
    ptrdiff_t height, width, channels;
    ptrdiff_t y_step, x_step, channel_step;
    ptrdiff_t out_height, out_width, out_channels, groups;
    ptrdiff_t kernel_height, kernel_width, stride_y, stride_x, dilation_y, dilation_x;
    ptrdiff_t pad_top, pad_left;
    float low, high;
    ptrdiff_t has_gaps; /* whether a weight of -0 stands for a tap that the model's filter lacks */
} conv_shape;

/* A depthwise convolution works on bands of this many outputs; `columns` is a multiple of
 * DEPTHWISE_TILE. */
#define DEPTHWISE_TILE 8
typedef struct {
    ptrdiff_t rows, columns;
} band_shape;

/* A 1x1 convolution from `channels` channels that feeds a depthwise one. */
typedef struct {
    ptrdiff_t channels;
    ptrdiff_t silu; /* whether x sigmoid(x) follows the clamp */
    float low, high;
} expansion_shape;

/* out[queries][value_depth] = softmax(scale q k' + mask) v, for a group of heads that share k and
 * v. Where `hiding` is negative, it takes the place of scale q k'. A span is the first key that a
 * query sees, and the end of those. Steps go from row to row, but those named for another axis. */
typedef struct {
    ptrdiff_t queries, group, keys, depth, value_depth;
    ptrdiff_t q_step, k_step, k_depth_step, v_step, hiding_step, mask_step, span_step, out_step;
    ptrdiff_t q_head_step, hiding_head_step, mask_head_step, out_head_step;
    ptrdiff_t calls;                /* one for each group, which threads share out */
    ptrdiff_t room, widened_floats; /* of a cache in panels: its keys, and a pass of them */
    ptrdiff_t drops_nan;            /* whether weights that are NaN count as 0 */
    float scale, cap;               /* unless the cap is 0, a score s becomes cap tanh(s / cap) */
} attention_shape;

/* Winograd's F(4x4, 3x3) samples at 0, infinity and plus and minus these, which lose less to
 * rounding than the usual 1 and 2. */
#define WINOGRAD_NEAR 0.625f
#define WINOGRAD_FAR 1.5f
/* Vectors of weights that one pass of a product reads. */
#define PASS_VECTORS 2560
/* Terms that one float adds up before a new sum is begun, so that long sums do not drift. */
#define SUM_TERMS 1024
/* Queries whose scores exist at one time. */
#define ATTENTION_ROWS 24

static inline ptrdiff_t smaller_size(ptrdiff_t a, ptrdiff_t b) {
    return a < b ? a : b;
}

static inline ptrdiff_t larger_size(ptrdiff_t a, ptrdiff_t b) {
    return a > b ? a : b;
}

static inline ptrdiff_t pieces_of(ptrdiff_t size, ptrdiff_t piece) {
    return (size + piece - 1) / piece;
}

static inline ptrdiff_t rounded_up(ptrdiff_t size, ptrdiff_t piece) {
    return pieces_of(size, piece) * piece;
}

typedef struct {
    ptrdiff_t first, end;
} index_range;

/* One of `parts` nearly equal shares of `size`, cut at multiples of `piece`. */
static inline index_range share_of(ptrdiff_t size, ptrdiff_t piece, ptrdiff_t part,
                                   ptrdiff_t parts) {
    if (parts == 1)
        return (index_range){0, size};
    const ptrdiff_t pieces = pieces_of(size, piece);
    return (index_range){smaller_size(pieces * part / parts * piece, size),
                         smaller_size(pieces * (part + 1) / parts * piece, size)};
}

#endif
