/* Convolutions and dense layers of 8-bit codes, by dot products of four bytes. */
#ifndef ONNXCC_CPU_INTEGER_CONV_C
#define ONNXCC_CPU_INTEGER_CONV_C

#include "band.c"
#include "integer_pairs.c"

/* Windows that share one reading of the weights. CODE_ROWS divides it. */
#define BLOCK_WINDOWS 192
#define COLOUR_CHUNK 16

typedef struct {
    void *y;
    const int8_t *w, *w_zero;
    const int32_t *bias, *filter_sums;
    const float *factors;
    const code_terms *terms;
    const conv_shape *shape;
    row_window window;
    ptrdiff_t run_bytes;    /* without the padding */
    ptrdiff_t first_filter; /* of the group that `w` points to */
    index_range filters;    /* within the group */
    pair_buffers pairs;
    const uint8_t *windows[BLOCK_WINDOWS];
    int32_t window_sums[BLOCK_WINDOWS]; /* only with w_zero */
} integer_job;

/* A loop of fixed length is vectorised at -O2 too. The last chunk overlaps the one before. */
static VF_TEMPLATE void copy_chunks(uint8_t *restrict to, const uint8_t *restrict from,
                                    ptrdiff_t count, uint8_t flip, int chunk) {
    for (ptrdiff_t i = 0; i < count; i += chunk) {
        const ptrdiff_t at = smaller_size(i, count - chunk);
        for (int j = 0; j < chunk; j++)
            to[at + j] = from[at + j] ^ flip;
    }
}

static inline void copy_codes(uint8_t *restrict to, const uint8_t *restrict from, ptrdiff_t count,
                              uint8_t flip) {
    if (count >= (ptrdiff_t)sizeof(vi)) {
        copy_chunks(to, from, count, flip, sizeof(vi));
    } else if (count >= 8) {
        copy_chunks(to, from, count, flip, 8);
    } else {
        for (ptrdiff_t i = 0; i < count; i++)
            to[i] = from[i] ^ flip;
    }
}

/* The three planes of a colour image. Compilers interleave a fixed number with shuffles. */
static void copy_colours(uint8_t *restrict to, const uint8_t *restrict from, ptrdiff_t count,
                         ptrdiff_t plane, uint8_t flip) {
    for (ptrdiff_t i = 0; i < count; i += COLOUR_CHUNK) {
        const ptrdiff_t at = smaller_size(i, count - COLOUR_CHUNK);
        for (ptrdiff_t j = at; j < at + COLOUR_CHUNK; j++) {
            to[3 * j] = from[j] ^ flip;
            to[3 * j + 1] = from[j + plane] ^ flip;
            to[3 * j + 2] = from[j + 2 * plane] ^ flip;
        }
    }
}

static void copy_code_pixels(uint8_t *restrict to, const uint8_t *restrict from, ptrdiff_t count,
                             ptrdiff_t channels, const conv_shape *shape, uint8_t flip) {
    const ptrdiff_t x_step = shape->x_step, channel_step = shape->channel_step;
    if (x_step == channels && (channel_step == 1 || channels == 1)) {
        copy_codes(to, from, count * channels, flip);
    } else if (channel_step == 1) {
        for (ptrdiff_t i = 0; i < count; i++)
            copy_codes(to + i * channels, from + i * x_step, channels, flip);
    } else if (channels == 3 && x_step == 1 && count >= COLOUR_CHUNK) {
        copy_colours(to, from, count, channel_step, flip);
    } else {
        for (ptrdiff_t c = 0; c < channels; c++)
            for (ptrdiff_t i = 0; i < count; i++)
                to[i * channels + c] = from[i * x_step + c * channel_step] ^ flip;
    }
}

/* As copy_band, for codes: `band` only says where they lie. */
static void copy_code_band(uint8_t *to, const image_band *band, const uint8_t *x,
                           const conv_shape *shape, const code_terms *terms) {
    const index_range rows = part_inside(band->top, band->rows, shape->height);
    const index_range columns = part_inside(band->left, band->columns, shape->width);
    const ptrdiff_t channels = band->channels, count = columns.end - columns.first;
    ptrdiff_t filled = 0;
    for (ptrdiff_t row = rows.first; row < rows.end && count > 0; row++) {
        const ptrdiff_t start = (row * band->columns + columns.first) * channels;
        const uint8_t *from =
            x + (band->top + row) * shape->y_step + (band->left + columns.first) * shape->x_step;
        if (start > filled)
            memset(to + filled, (int)terms->x_zero, (size_t)(start - filled));
        copy_code_pixels(to + start, from, count, channels, shape, (uint8_t)terms->flip);
        filled = start + count * channels;
    }
    /* The last run's padding is read too. */
    memset(to + filled, (int)terms->x_zero,
           (size_t)(band->rows * band->columns * channels + 3 - filled));
}

static int32_t sum_window(const integer_job *job, const uint8_t *x) {
    const row_window *window = &job->window;
    const vi ones = vi_splat(0x01010101);
    vi sums = vi_splat(0);
    for (ptrdiff_t tap = 0; tap < window->taps_y * window->taps_x; tap++) {
        const uint8_t *run = x + tap_start(window, tap);
        ptrdiff_t k = 0;
        for (; k + (ptrdiff_t)sizeof(vi) <= job->run_bytes; k += sizeof(vi))
            sums = vi_dot_small(sums, vi_load(run + k), ones);
        uint8_t rest[sizeof(vi)] = {0};
        memcpy(rest, run + k, (size_t)(job->run_bytes - k));
        sums = vi_dot_small(sums, vi_load(rest), ones);
    }
    int32_t lanes[VF_LANES];
    uint32_t sum = 0;
    vi_store(lanes, sums);
    for (int i = 0; i < VF_LANES; i++)
        sum += (uint32_t)lanes[i];
    return (int32_t)sum;
}

/* What turns the sums of a panel's filters into results, worked out once for all its windows. */
typedef struct {
    int32_t start[PANEL_WIDTH], less_w_zero[PANEL_WIDTH];
    float factors[PANEL_WIDTH], low, high;
    int32_t y_zero;
    ptrdiff_t filters, row_step;
} panel_terms;

static void find_panel_terms(panel_terms *panel, const integer_job *job, index_range filters) {
    const vi less_x_zero = vi_splat((int32_t)-job->terms->x_zero);
    panel->filters = filters.end - filters.first, panel->row_step = job->shape->out_channels;
    panel->y_zero = (int32_t)job->terms->y_zero;
    panel->low = job->shape->low - (float)panel->y_zero;
    panel->high = job->shape->high - (float)panel->y_zero;
    for (ptrdiff_t c = 0; c < panel->filters; c += VF_LANES) {
        const ptrdiff_t filter = filters.first + c, n = smaller_size(panel->filters - c, VF_LANES);
        vi_store(panel->start + c,
                 vi_add(vi_load_n(job->bias + filter, n),
                        vi_mul(vi_load_n(job->filter_sums + filter, n), less_x_zero)));
        if (job->w_zero)
            vi_store(panel->less_w_zero + c,
                     vi_mul(vi_load_int8_n(job->w_zero + filter, n), vi_splat(-1)));
        if (job->factors)
            vf_store(panel->factors + c, vf_load_n(job->factors + filter, n));
    }
}

static void remove_w_zero(sum_tile sums, const int32_t *window_sums, ptrdiff_t rows,
                          const panel_terms *panel) {
    for (ptrdiff_t r = 0; r < rows; r++)
        for (ptrdiff_t c = 0; c < panel->filters; c += VF_LANES)
            vi_store(&sums[r][c],
                     vi_add(vi_load(&sums[r][c]),
                            vi_mul(vi_load(panel->less_w_zero + c), vi_splat(window_sums[r]))));
}

static void store_sums(int32_t *y, sum_tile sums, ptrdiff_t rows, const panel_terms *panel) {
    const ptrdiff_t filters = panel->filters, row_step = panel->row_step;
    for (ptrdiff_t c = 0; c < filters; c += VF_LANES) {
        const ptrdiff_t n = smaller_size(filters - c, VF_LANES);
        const vi start = vi_load(panel->start + c);
        for (ptrdiff_t r = 0; r < rows; r++)
            vi_store_n(y + r * row_step + c, vi_add(vi_load(&sums[r][c]), start), n);
    }
}

static VF_TEMPLATE void store_codes(uint8_t *y, sum_tile sums, ptrdiff_t rows,
                                    const panel_terms *panel) {
    const ptrdiff_t filters = panel->filters, row_step = panel->row_step;
    const vf low = vf_splat(panel->low), high = vf_splat(panel->high);
    const vi zero = vi_splat(panel->y_zero);
    for (ptrdiff_t c = 0; c < filters; c += VF_LANES) {
        const ptrdiff_t n = smaller_size(filters - c, VF_LANES);
        const vi start = vi_load(panel->start + c);
        const vf factor = vf_load(panel->factors + c);
        VF_UNROLL
        for (ptrdiff_t r = 0; r < CODE_ROWS; r++) {
            if (r >= rows)
                continue;
            const vf steps = vf_mul(vf_of_integers(vi_add(vi_load(&sums[r][c]), start)), factor);
            const vi codes = vi_add(vi_nearest(vf_at_most(vf_at_least(steps, low), high)), zero);
            vi_store_bytes_n(y + r * row_step + c, codes, n);
        }
    }
}

/* All filters over the job's first `count` windows, whose results are neighbours from `pixel` on.
 */
static void multiply_windows(integer_job *job, ptrdiff_t count, ptrdiff_t pixel) {
    const ptrdiff_t depth = window_depth(&job->window), tiles = pieces_of(count, CODE_ROWS);
    for (ptrdiff_t i = count; i < tiles * CODE_ROWS; i++)
        job->windows[i] = job->windows[0];
    for (ptrdiff_t i = 0; job->w_zero && i < count; i++)
        job->window_sums[i] = sum_window(job, job->windows[i]);
    code_pass pass = {.window = job->window,
                      .strip_bytes = depth * STRIP_FILTERS,
                      .has_small_weights = job->terms->has_small_weights != 0};
    for (ptrdiff_t first = job->filters.first, end; first < job->filters.end; first = end) {
        pass.vectors = vectors_for(job->filters.end - first);
        end = smaller_size(first + (ptrdiff_t)pass.vectors * VF_LANES, job->filters.end);
        const ptrdiff_t next = smaller_size(job->filters.end - end, PANEL_WIDTH);
        pass.w = job->w + (first - first % STRIP_FILTERS) * depth + first % STRIP_FILTERS * 4;
        pass.ahead = (const char *)job->w + (next > 0 ? end : first) * depth;
        pass.ahead_step = smaller_size(4 * next / tiles, 128);
        const index_range filters = {job->first_filter + first, job->first_filter + end};
        panel_terms panel;
        find_panel_terms(&panel, job, filters);
        widen_panel(&job->pairs, &pass);
        for (ptrdiff_t row = 0; row < count; row += CODE_ROWS) {
            const ptrdiff_t rows = smaller_size(count - row, CODE_ROWS);
            sum_tile sums;
            sum_tile_rows(sums, job->windows + row, rows, &pass, &job->pairs);
            const ptrdiff_t at = (pixel + row) * panel.row_step + filters.first;
            if (job->w_zero)
                remove_w_zero(sums, job->window_sums + row, rows, &panel);
            if (job->factors)
                store_codes((uint8_t *)job->y + at, sums, rows, &panel);
            else
                store_sums((int32_t *)job->y + at, sums, rows, &panel);
        }
    }
}

/* A band has whole lines, or part of one, so its results are neighbours. */
static void multiply_band(integer_job *job, const uint8_t *codes, const image_band *band,
                          const band_part *outputs) {
    const conv_shape *shape = job->shape;
    const ptrdiff_t channels = band->channels, y_step = band->columns * channels;
    const ptrdiff_t run_taps = taps_in_run(shape->kernel_width, shape->dilation_x);
    widen_band(&job->pairs, codes, band->rows * y_step + 3);
    job->run_bytes = run_taps * channels;
    job->window = (row_window){.depth = rounded_up(job->run_bytes, 4),
                               .taps_y = shape->kernel_height,
                               .taps_x = shape->kernel_width / run_taps,
                               .tap_y_step = shape->dilation_y * y_step,
                               .tap_x_step = shape->dilation_x * channels};
    const ptrdiff_t all = outputs->rows * outputs->columns;
    const ptrdiff_t block = rounded_up(pieces_of(all, pieces_of(all, BLOCK_WINDOWS)), CODE_ROWS);
    ptrdiff_t pixel = outputs->top * shape->out_width + outputs->left, count = 0;
    const ptrdiff_t columns = outputs->columns, across = shape->stride_x * channels;
    for (ptrdiff_t row = 0; row < outputs->rows; row++) {
        const uint8_t *line = codes + row * shape->stride_y * y_step;
        for (ptrdiff_t column = 0; column < columns;) {
            const ptrdiff_t end = smaller_size(columns, column + block - count);
            for (; column < end; column++)
                job->windows[count++] = line + column * across;
            if (count == block) {
                multiply_windows(job, count, pixel);
                pixel += count, count = 0;
            }
        }
    }
    if (count > 0)
        multiply_windows(job, count, pixel);
}

/* See conv_shape, and code_terms, which make the input unsigned. `w` is from pack_strips, `w_zero`
 * may be NULL, and `filter_sums` are those of w - w_zero. With `factors` the results are codes;
 * without, they are the int32 sums. `scratch` has `capacity` bytes, which hold a window, and three
 * more. `wide` is NULL, or has room for those and for a strip of filters, at 16 bits each. */
static VF_SHARED void integer_conv(void *y, const void *x, const int8_t *w, const int8_t *w_zero,
                                   const int32_t *bias, const int32_t *filter_sums,
                                   const float *factors, uint8_t *scratch, int32_t *wide,
                                   ptrdiff_t capacity, const code_terms *given,
                                   const conv_shape *shape, ptrdiff_t part, ptrdiff_t parts) {
    /* Arm's dot product takes signed codes. */
    code_terms own = *given, *const terms = &own;
    own.flip ^= VI_SIGNED_CODES ? 128 : 0;
    own.x_zero -= VI_SIGNED_CODES ? 128 : 0;
    const ptrdiff_t channels = shape->channels / shape->groups;
    const ptrdiff_t filters = shape->out_channels / shape->groups;
    const ptrdiff_t run_taps = taps_in_run(shape->kernel_width, shape->dilation_x);
    const ptrdiff_t depth = shape->kernel_height * (shape->kernel_width / run_taps) *
                            rounded_up(run_taps * channels, 4);
    const image_share share = share_image(shape, filters, part, parts);
    integer_job job;
    job.y = y, job.w_zero = w_zero, job.bias = bias, job.filter_sums = filter_sums,
    job.factors = factors;
    job.terms = terms, job.shape = shape, job.filters = share.filters;
    job.pairs =
        (pair_buffers){wide, wide ? (int16_t *)(wide + depth * STRIP_FILTERS / 2) : NULL, scratch};
    for (ptrdiff_t group = 0; group < shape->groups; group++) {
        job.w = w + group * rounded_up(filters, STRIP_FILTERS) * depth;
        job.first_filter = group * filters;
        band_walk walk = first_band(shape, &share, capacity / channels);
        for (; walk.outputs.rows > 0; next_band(&walk)) {
            const image_band band = band_for(shape, &walk.outputs, NULL, channels);
            copy_code_band(scratch, &band,
                           (const uint8_t *)x + group * channels * shape->channel_step, shape,
                           terms);
            multiply_band(&job, scratch, &band, &walk.outputs);
        }
    }
}

#endif
