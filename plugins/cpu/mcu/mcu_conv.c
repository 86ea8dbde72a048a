/* Convolutions and dense layers of codes on microcontrollers. Images are dense and channels-last.
 * The target provides the microkernels: see dsp.h, helium.h, thumb.h and riscv.h. */
#ifndef ONNXCC_CPU_MCU_CONV_C
#define ONNXCC_CPU_MCU_CONV_C

#include "mcu_windows.c"

/* Makes `window` a pixel of the tile. */
typedef void window_taker(code_tile *tile, int pixel, const int8_t *window);
/* Gives the sums of `count` filters, and the weights that follow. */
typedef const uint32_t *sum_maker(int32_t *sums, const code_tile *tile, const uint32_t *w,
                                  ptrdiff_t count);
/* Turns those into codes, from `first` bytes into each pixel on. */
typedef void tile_finisher(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                           const int32_t *multipliers, ptrdiff_t count,
                           const code_scaling *scaling);
typedef void row_finisher(int8_t *y, const int32_t *sums, const int32_t *multipliers,
                          ptrdiff_t count, const code_scaling *scaling);

/* A walk over a layer's windows, in the order of its results. Lengths and steps are in bytes. */
typedef struct {
    const int8_t *x, *last_readable;
    ptrdiff_t top, left, left_end;
    inner_corners inner;
    ptrdiff_t pixel, line, y_step, row_step; /* a line is a row of the window, without its gaps */
    uint32_t padding, flips;
    bool is_one_run; /* so that windows can be read where they lie */
} window_walk;

/* Copies the window with this corner as [tap][channel], with its padding. */
static VF_SHARED void gather_codes(int8_t *window, const window_walk *walk, ptrdiff_t top,
                                   ptrdiff_t left, const conv_shape *shape) {
    const index_range rows =
        taps_inside(top, shape->kernel_height, shape->dilation_y, shape->height);
    const index_range columns =
        taps_inside(left, shape->kernel_width, shape->dilation_x, shape->width);
    const ptrdiff_t height = rows.end - rows.first, width = columns.end - columns.first;
    if (height * width * walk->pixel < shape->kernel_height * walk->line)
        fill_codes(window, walk->padding, shape->kernel_height * walk->line);
    if (height == 0)
        return;
    const ptrdiff_t run = shape->dilation_x == 1 ? width : 1;
    const int8_t *row = walk->x + (top * walk->y_step + rows.first * walk->row_step);
    window += rows.first * walk->line;
    for (ptrdiff_t tap = columns.first; tap < columns.end; tap += run)
        copy_codes(window + tap * walk->pixel, walk->line,
                   row + (left + tap * shape->dilation_x) * walk->pixel, walk->row_step, height,
                   run * walk->pixel, walk->flips);
}

static VF_TEMPLATE const int8_t *next_window(window_walk *walk, int8_t *room,
                                             const conv_shape *shape) {
    const ptrdiff_t top = walk->top, left = walk->left;
    walk->left += shape->stride_x;
    if (walk->left == walk->left_end)
        walk->left = -shape->pad_left, walk->top += shape->stride_y;
    if ((size_t)top >= walk->inner.tops || (size_t)left >= walk->inner.lefts) {
        gather_codes(room, walk, top, left, shape);
        return room;
    }
    const int8_t *corner = walk->x + top * walk->y_step + left * walk->pixel;
    if (walk->is_one_run && corner < walk->last_readable)
        return corner;
    copy_codes(room, walk->line, corner, walk->row_step, shape->kernel_height, walk->line,
               walk->flips);
    return room;
}

static VF_TEMPLATE window_walk first_window(const void *x, ptrdiff_t window_bytes,
                                            const code_terms *terms, const conv_shape *shape,
                                            ptrdiff_t size) {
    const ptrdiff_t y_step = shape->y_step * size;
    window_walk walk;
    walk.x = (const int8_t *)x;
    walk.last_readable = walk.x + larger_size(shape->height * y_step - window_bytes + 1, 0);
    walk.top = -shape->pad_top;
    walk.left = -shape->pad_left;
    walk.left_end = shape->out_width * shape->stride_x - shape->pad_left;
    walk.inner = corners_inside(shape);
    walk.inner.lefts = shape->dilation_x == 1 ? walk.inner.lefts : 0;
    walk.pixel = shape->channels * size;
    walk.line = shape->kernel_width * walk.pixel;
    walk.y_step = y_step;
    walk.row_step = shape->dilation_y * y_step;
    walk.padding = word_of(terms->x_zero, size);
    walk.flips = word_of(terms->flip, size);
    walk.is_one_run = shape->kernel_height == 1 && !terms->flip;
    return walk;
}

static VF_TEMPLATE void open_tile(code_tile *tile, int32_t *prepared, ptrdiff_t pixels,
                                  ptrdiff_t codes, ptrdiff_t size) {
    tile->bytes = rounded_up(codes * size, STEP_BYTES(size));
    tile->prepared = prepared;
    tile->prepared_end = prepared ? prepared + pixels * tile->bytes / (2 * size) : NULL;
}

/* For codes of `size` bytes. */
static VF_TEMPLATE void walk_tiles(void *y, const void *x, const uint32_t *w,
                                   const int32_t *multipliers, int32_t *prepared, int32_t *room,
                                   const code_terms *terms, const code_scaling *scaling,
                                   const conv_shape *shape, ptrdiff_t size, window_taker *take,
                                   sum_maker *sum, tile_finisher *finish) {
    const ptrdiff_t filters = shape->out_channels;
    code_tile tile;
    open_tile(&tile, prepared, TILE_PIXELS,
              shape->kernel_height * shape->kernel_width * shape->channels, size);
    window_walk walk = first_window(x, tile.bytes, terms, shape, size);
    int8_t *next = (int8_t *)y;
    for (int8_t *end = next + shape->out_height * shape->out_width * filters * size; next < end;) {
        int8_t *results[TILE_PIXELS], *result = next;
        const int8_t *window = NULL;
        UNROLL_PIXELS
        for (int i = 0; i < TILE_PIXELS; i++) {
            if (i == 0 || next < end) { /* the last pixel fills its tile */
                window = next_window(&walk, (int8_t *)room + WINDOW_ROOM(i) * tile.bytes, shape);
                result = next, next += filters * size;
            }
            results[i] = result;
            take(&tile, i, window);
        }
        const uint32_t *weights = w;
        for (ptrdiff_t first = 0; first < filters; first += CHUNK_FILTERS) {
            const ptrdiff_t count = smaller_size(filters - first, CHUNK_FILTERS);
            int32_t sums[TILE_PIXELS * CHUNK_FILTERS];
            weights = sum(sums, &tile, weights, count);
            finish(results, first * size, sums, multipliers + first, count, scaling);
        }
    }
}

/* See conv_shape, code_terms and code_scaling, whose shift is 32 at most. `w` is from
 * pack_filter_groups. `prepared` has room for a tile's windows as 16-bit numbers, and `room` for
 * one window; on cores that prepare none, `room` takes a tile's. */
static VF_SHARED void mcu_conv(void *y, const void *x, const uint32_t *w,
                               const int32_t *multipliers, int32_t *prepared, int32_t *room,
                               const code_terms *terms, const code_scaling *scaling,
                               const conv_shape *shape) {
    walk_tiles(y, x, w, multipliers, prepared, room, terms, scaling, shape, 1, take_window,
               sum_tiles, finish_tiles);
}

static VF_SHARED void mcu_conv_16(void *y, const void *x, const uint32_t *w,
                                  const int32_t *multipliers, int32_t *prepared, int32_t *room,
                                  const code_terms *terms, const code_scaling *scaling,
                                  const conv_shape *shape) {
    walk_tiles(y, x, w, multipliers, prepared, room, terms, scaling, shape, 2, take_window_16,
               sum_tiles_16, finish_tiles_16);
}

/* See row_shape. Its own frame keeps the multipliers off other layers' stacks. */
static VF_SHARED void finish_shared_row(int8_t *y, int32_t *sums, const int32_t *addends,
                                        const int32_t *shared, ptrdiff_t count,
                                        const code_scaling *scaling, const row_shape *shape,
                                        row_finisher *finish) {
    int32_t multipliers[ROW_CHUNK];
    for (ptrdiff_t i = 0; i < count; i++) {
        sums[i] =
            (int32_t)((uint32_t)sums[i] + (uint32_t)shape->addend_factor * (uint32_t)addends[i]);
        multipliers[i] = (int32_t)(((int64_t)shared[i] * shape->gain + (1 << 29)) >> 30);
    }
    finish(y, sums, multipliers, count, scaling);
}

static VF_TEMPLATE void walk_row(void *y, const void *x, const uint32_t *w,
                                 const int32_t *multipliers, const int32_t *addends,
                                 int32_t *prepared, int32_t *room, const code_scaling *scaling,
                                 const row_shape *shape, ptrdiff_t size, window_taker *take,
                                 sum_maker *sum, row_finisher *finish) {
    code_tile row;
    open_tile(&row, prepared, 1, shape->channels, size);
    if (room)
        copy_codes((int8_t *)room, 0, (const int8_t *)x, 0, 1, shape->channels * size,
                   word_of(shape->flip, size));
    take(&row, 0, (const int8_t *)(room ? room : x));
    for (ptrdiff_t first = 0; first < shape->filters; first += ROW_CHUNK) {
        const ptrdiff_t count = smaller_size(shape->filters - first, ROW_CHUNK);
        int8_t *to = (int8_t *)y + first * size;
        int32_t sums[ROW_CHUNK];
        w = sum(sums, &row, w, count);
        if (addends)
            finish_shared_row(to, sums, addends + first, multipliers + first, count, scaling, shape,
                              finish);
        else
            finish(to, sums, multipliers + first, count, scaling);
    }
}

/* As mcu_conv, for one row. `room` is NULL if the row is whole steps of signed codes. */
static VF_SHARED void mcu_dense(void *y, const void *x, const uint32_t *w,
                                const int32_t *multipliers, const int32_t *addends,
                                int32_t *prepared, int32_t *room, const code_scaling *scaling,
                                const row_shape *shape) {
    walk_row(y, x, w, multipliers, addends, prepared, room, scaling, shape, 1, take_row, sum_row,
             finish_row);
}

static VF_SHARED void mcu_dense_16(void *y, const void *x, const uint32_t *w,
                                   const int32_t *multipliers, const int32_t *addends,
                                   int32_t *prepared, int32_t *room, const code_scaling *scaling,
                                   const row_shape *shape) {
    walk_row(y, x, w, multipliers, addends, prepared, room, scaling, shape, 2, take_row_16,
             sum_row_16, finish_row_16);
}

/* For weights from fold_filter_groups. */
static VF_SHARED void mcu_dense_folded(void *y, const void *x, const uint32_t *w,
                                       const int32_t *multipliers, const int32_t *addends,
                                       int32_t *prepared, int32_t *room,
                                       const code_scaling *scaling, const row_shape *shape) {
    walk_row(y, x, w, multipliers, addends, prepared, room, scaling, shape, 1, take_in_place,
             sum_folded_row, finish_row);
}

#endif
