/* Convolutions and dense layers of 8-bit codes on Cortex-M. Images are dense and channels-last.
 * The target provides the inner loops: see dsp.h and helium.h. */
#ifndef ONNXCC_CPU_CORTEX_CONV_C
#define ONNXCC_CPU_CORTEX_CONV_C

#include "cortex_shapes.h"
#include "vec.h"

/* Which of a window's `taps` lie inside an axis of `size`. */
static inline index_range taps_inside(ptrdiff_t start, ptrdiff_t taps, ptrdiff_t dilation,
                                      ptrdiff_t size) {
    index_range inside = {0, taps};
    while (inside.first < taps && start + inside.first * dilation < 0)
        inside.first++;
    while (inside.end > inside.first && start + (inside.end - 1) * dilation >= size)
        inside.end--;
    return inside;
}

/* The corners of the windows that need no padding are from 0 up to these. */
typedef struct {
    size_t tops, lefts;
} inner_corners;

static inline inner_corners corners_inside(const conv_shape *shape) {
    const ptrdiff_t tops = shape->height - (shape->kernel_height - 1) * shape->dilation_y;
    const ptrdiff_t lefts = shape->width - (shape->kernel_width - 1) * shape->dilation_x;
    return (inner_corners){(size_t)larger_size(tops, 0), (size_t)larger_size(lefts, 0)};
}

/* Copies the window with this corner as [tap][channel], signed and with its padding. */
static VF_SHARED void gather_codes(int8_t *window, const int8_t *x, ptrdiff_t top, ptrdiff_t left,
                                   const code_terms *terms, const conv_shape *shape) {
    const ptrdiff_t channels = shape->channels, line = shape->kernel_width * channels;
    const index_range rows =
        taps_inside(top, shape->kernel_height, shape->dilation_y, shape->height);
    const index_range columns =
        taps_inside(left, shape->kernel_width, shape->dilation_x, shape->width);
    fill_codes(window, terms->x_zero, shape->kernel_height * line);
    const ptrdiff_t run = shape->dilation_x == 1 ? columns.end - columns.first : 1;
    const ptrdiff_t y_step = shape->dilation_y * shape->y_step, flip = terms->flip;
    for (ptrdiff_t tap = columns.first; tap < columns.end; tap += run) {
        const ptrdiff_t at = top * shape->y_step + (left + tap * shape->dilation_x) * channels;
        for (ptrdiff_t row = rows.first; row < rows.end; row++)
            copy_codes(window + row * line + tap * channels, x + (at + row * y_step),
                       run * channels, flip);
    }
}

/* A walk over a layer's windows, in the order of its results. */
typedef struct {
    const int8_t *x, *last_readable;
    ptrdiff_t top, left, left_end;
    inner_corners inner;
    ptrdiff_t line;  /* bytes in a row of the window, or 0 if it has gaps */
    bool is_one_run; /* so that windows can be read where they lie */
} window_walk;

static inline const int8_t *next_window(window_walk *walk, int8_t *room, const code_terms *terms,
                                        const conv_shape *shape) {
    const ptrdiff_t top = walk->top, left = walk->left;
    walk->left += shape->stride_x;
    if (walk->left == walk->left_end)
        walk->left = -shape->pad_left, walk->top += shape->stride_y;
    if ((size_t)top >= walk->inner.tops || (size_t)left >= walk->inner.lefts || !walk->line) {
        gather_codes(room, walk->x, top, left, terms, shape);
        return room;
    }
    const int8_t *corner = walk->x + top * shape->y_step + left * shape->channels;
    if (walk->is_one_run && corner < walk->last_readable)
        return corner;
    const ptrdiff_t line = walk->line, y_step = shape->dilation_y * shape->y_step;
    for (ptrdiff_t row = 0, rows = shape->kernel_height, flip = terms->flip; row < rows; row++)
        copy_codes(room + row * line, corner + row * y_step, line, flip);
    return room;
}

/* See conv_shape, code_terms and code_scaling, whose shift is 32 at most. `w` is from
 * pack_filter_groups, and `scratch` has room for a tile's windows. */
static VF_SHARED void cortex_conv(void *y, const void *x, const uint32_t *w,
                                  const int32_t *multipliers, int32_t *scratch,
                                  const code_terms *terms, const code_scaling *scaling,
                                  const conv_shape *shape) {
    const ptrdiff_t line = shape->kernel_width * shape->channels, filters = shape->out_channels;
    const ptrdiff_t depth = rounded_up(shape->kernel_height * line, CODE_STEP);
    window_walk walk = {.x = (const int8_t *)x,
                        .last_readable = (const int8_t *)x +
                                         larger_size(shape->height * shape->y_step - depth + 1, 0),
                        .top = -shape->pad_top,
                        .left = -shape->pad_left,
                        .left_end = shape->out_width * shape->stride_x - shape->pad_left,
                        .inner = corners_inside(shape),
                        .line = shape->dilation_x == 1 ? line : 0,
                        .is_one_run = shape->kernel_height == 1 && !terms->flip};
    int8_t *next = (int8_t *)y, *const end = next + shape->out_height * shape->out_width * filters;
    while (next < end) {
        const int8_t *windows[TILE_PIXELS];
        int8_t *results[TILE_PIXELS];
        VF_UNROLL
        for (int i = 0; i < TILE_PIXELS; i++) {
            if (i > 0 && next == end) { /* the last pixel fills its tile */
                windows[i] = windows[i - 1], results[i] = results[i - 1];
                continue;
            }
            windows[i] =
                next_window(&walk, window_room(scratch, i, TILE_PIXELS, depth), terms, shape);
            results[i] = next, next += filters;
        }
        const code_windows tile = prepare_windows(scratch, windows, TILE_PIXELS, depth);
        const uint32_t *weights = w;
        for (ptrdiff_t first = 0; first < filters; first += CHUNK_FILTERS) {
            const ptrdiff_t count = smaller_size(filters - first, CHUNK_FILTERS);
            int32_t sums[TILE_PIXELS * CHUNK_FILTERS];
            weights = sum_tiles(sums, &tile, weights, sums + TILE_SUMS(count));
            store_tile_codes(results, first, sums, multipliers + first, count, scaling);
        }
    }
}

/* The same for one row of `channels` codes. `scratch` has room for a single window, which on DSP
 * cores need not include its bytes if they are whole steps and signed. */
static VF_SHARED void cortex_dense(void *y, const void *x, const uint32_t *w,
                                   const int32_t *multipliers, int32_t *scratch, ptrdiff_t channels,
                                   ptrdiff_t filters, ptrdiff_t flip, const code_scaling *scaling) {
    const ptrdiff_t depth = rounded_up(channels, CODE_STEP);
    const int8_t *codes = (const int8_t *)x;
    if (flip || depth != channels) {
        copy_codes(window_room(scratch, 0, 1, depth), codes, channels, flip);
        codes = window_room(scratch, 0, 1, depth);
    }
    const code_windows row = prepare_windows(scratch, &codes, 1, depth);
    for (ptrdiff_t first = 0; first < filters; first += CHUNK_FILTERS) {
        const ptrdiff_t count = smaller_size(filters - first, CHUNK_FILTERS);
        int32_t sums[CHUNK_FILTERS];
        w = sum_row(sums, &row, w, sums + count);
        store_row((int8_t *)y + first, sums, multipliers + first, count, scaling);
    }
}

/* Hides the sum from the compiler, which would work out every tap's address ahead and spill them.
 */
static inline const int8_t *stepped(const int8_t *x, ptrdiff_t step) {
    __asm__ volatile("add %0, %1" : "+l"(x) : "r"(step));
    return x;
}

#define UNROLL_TAPS _Pragma("GCC unroll 3")

/* One pixel's channels, from a window whose taps are these steps apart. */
static VF_TEMPLATE void filter_pixel(int8_t *y, const int8_t *window, ptrdiff_t y_step,
                                     ptrdiff_t x_step, const uint32_t *w, ptrdiff_t channels,
                                     const code_scaling *scaling, ptrdiff_t height,
                                     ptrdiff_t width) {
    for (ptrdiff_t next = 0; next < channels; next += CODE_CHANNELS) {
        const ptrdiff_t first = smaller_size(next, channels - CODE_CHANNELS);
        channel_sums sums = load_starts(w);
        w += CODE_CHANNELS;
        const int8_t *x = window + first;
        UNROLL_TAPS
        for (ptrdiff_t row = 0; row < height; row++) {
            if (row > 0)
                x = stepped(x, y_step - (width - 1) * x_step);
            sums = add_tap(sums, x, &w);
            UNROLL_TAPS
            for (ptrdiff_t tap = 1; tap < width; tap++)
                sums = add_tap(sums, x = stepped(x, x_step), &w);
        }
        store_channels(y + first, sums, (const int32_t *)w, scaling);
        w += CODE_CHANNELS;
    }
}

static VF_SHARED void filter_3_by_3(int8_t *restrict y, const int8_t *window, ptrdiff_t y_step,
                                    ptrdiff_t x_step, const uint32_t *w, ptrdiff_t channels,
                                    const code_scaling *scaling) {
    const code_scaling own = *scaling; /* which no store can change */
    filter_pixel(y, window, y_step, x_step, w, channels, &own, 3, 3);
}

static VF_SHARED void filter_any(int8_t *y, const int8_t *window, ptrdiff_t y_step,
                                 ptrdiff_t x_step, const uint32_t *w, const code_scaling *scaling,
                                 const conv_shape *shape) {
    filter_pixel(y, window, y_step, x_step, w, shape->channels, scaling, shape->kernel_height,
                 shape->kernel_width);
}

/* As cortex_conv, where each channel is a group with one filter and there is a block of them at
 * least. `w` is from pack_channel_blocks, and `window` has room for one in whole steps. */
static VF_SHARED void cortex_depthwise(void *y, const void *x, const uint32_t *w, int8_t *window,
                                       const code_terms *terms, const code_scaling *scaling,
                                       const conv_shape *shape) {
    const ptrdiff_t channels = shape->channels, height = shape->kernel_height,
                    width = shape->kernel_width;
    const inner_corners inner = terms->flip ? (inner_corners){0, 0} : corners_inside(shape);
    int8_t *to = (int8_t *)y;
    for (ptrdiff_t row = 0, top = -shape->pad_top; row < shape->out_height; row++) {
        for (ptrdiff_t column = 0, left = -shape->pad_left; column < shape->out_width; column++) {
            const int8_t *taps = window;
            ptrdiff_t y_step = width * channels, x_step = channels;
            if ((size_t)top < inner.tops && (size_t)left < inner.lefts) {
                taps = (const int8_t *)x + top * shape->y_step + left * channels;
                y_step = shape->dilation_y * shape->y_step, x_step *= shape->dilation_x;
            } else {
                gather_codes(window, (const int8_t *)x, top, left, terms, shape);
            }
            if (height == 3 && width == 3)
                filter_3_by_3(to, taps, y_step, x_step, w, channels, scaling);
            else
                filter_any(to, taps, y_step, x_step, w, scaling, shape);
            to += channels, left += shape->stride_x;
        }
        top += shape->stride_y;
    }
}

#endif
