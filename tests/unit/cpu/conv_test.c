#include "conv.c"
#include "depthwise.c"
#include "fixtures.h"
#include "pack.c"
#include "winograd.c"
#include "winograd_filters.c"

typedef struct {
    conv_shape shape;
    const float *x, *w, *bias;
    ptrdiff_t taps, depth, count; /* of a filter's places and weights, and of outputs */
    float *y[2];                  /* computed whole, and in parts */
    ptrdiff_t parts[2];
} conv_case;

/* A channels-last image, with any window. */
static conv_shape random_shape(ptrdiff_t channels, ptrdiff_t filters, ptrdiff_t groups) {
    const float bound = random_below(2) ? INFINITY : 2;
    conv_shape s = {.channels = channels, .out_channels = filters, .groups = groups};
    s.height = ANY_OF(1, 1, 2, 5, 7, 12);
    s.width = ANY_OF(1, 3, 7, 8, 9, 17, 26);
    s.kernel_height = ANY_OF(1, 2, 3, 5);
    s.kernel_width = ANY_OF(1, 2, 3, 3, 5, 7);
    s.stride_y = ANY_OF(1, 1, 2, 3);
    s.stride_x = ANY_OF(1, 1, 2, 2, 3);
    s.dilation_y = ANY_OF(1, 1, 2);
    s.dilation_x = ANY_OF(1, 1, 1, 3);
    s.pad_top = ANY_OF(0, 0, 1, 4, -1);
    s.pad_left = ANY_OF(0, 0, 1, 4, -1);
    s.channel_step = 1;
    s.x_step = channels + ANY_OF(0, 0, 3);
    s.y_step = s.width * s.x_step;
    s.low = -bound;
    s.high = bound;
    return s;
}

static void maybe_put_channels_first(conv_shape *s) {
    if (random_below(3) > 0)
        return;
    s->x_step = 1;
    s->y_step = s->width;
    s->channel_step = s->height * s->width;
}

static float *random_image(const conv_shape *s, ptrdiff_t channels) {
    return random_floats((s->height - 1) * s->y_step + (s->width - 1) * s->x_step +
                         (channels - 1) * s->channel_step + 1);
}

static conv_case case_for(conv_shape s) {
    const ptrdiff_t spare_rows = s.height + 2 * s.pad_top - rows_read(&s, 1);
    const ptrdiff_t spare_columns = s.width + 2 * s.pad_left - columns_read(&s, 1);
    s.out_height = larger_size(spare_rows, 0) / s.stride_y + 1;
    s.out_width = larger_size(spare_columns, 0) / s.stride_x + 1;
    conv_case c = {s, random_image(&s, s.channels), .parts = {1, ANY_OF(2, 3)}};
    c.taps = s.kernel_height * s.kernel_width;
    c.depth = c.taps * s.channels / s.groups;
    c.count = s.out_height * s.out_width * s.out_channels;
    c.w = random_floats(s.out_channels * c.depth);
    c.bias = random_below(2) ? random_floats(s.out_channels) : NULL;
    c.y[0] = blank_floats(c.count);
    c.y[1] = blank_floats(c.count);
    return c;
}

static float plain_output(const conv_case *c, ptrdiff_t row, ptrdiff_t column, ptrdiff_t filter) {
    const conv_shape *s = &c->shape;
    const ptrdiff_t first = filter / (s->out_channels / s->groups) * (s->channels / s->groups);
    double sum = c->bias ? c->bias[filter] : 0;
    for (ptrdiff_t k = 0; k < c->depth; k++) {
        const ptrdiff_t tap = k % c->taps, channel = first + k / c->taps;
        const ptrdiff_t y = row * s->stride_y + tap / s->kernel_width * s->dilation_y - s->pad_top;
        const ptrdiff_t x =
            column * s->stride_x + tap % s->kernel_width * s->dilation_x - s->pad_left;
        if (y >= 0 && y < s->height && x >= 0 && x < s->width)
            sum += (double)c->x[y * s->y_step + x * s->x_step + channel * s->channel_step] *
                   c->w[filter * c->depth + k];
    }
    return fminf(fmaxf((float)sum, s->low), s->high);
}

static void check_results(const conv_case *c, double tolerance) {
    const ptrdiff_t filters = c->shape.out_channels, width = c->shape.out_width;
    float *expected = blank_floats(c->count);
    for (ptrdiff_t i = 0; i < c->count; i++)
        expected[i] = plain_output(c, i / filters / width, i / filters % width, i % filters) + MARK;
    check_close(c->y[0], expected, c->count, tolerance);
    check_close(c->y[1], c->y[0], c->count, 0);
}

static float *packed(const float *w, ptrdiff_t groups, ptrdiff_t filters, ptrdiff_t channels,
                     ptrdiff_t taps) {
    float *panels = blank_floats(groups * rounded_up(filters, PACK_LANES) * channels * taps);
    pack_filters(panels, w, groups, filters, channels, taps, PACK_WIDTH, PACK_LANES);
    return panels;
}

START_TEST(direct_matches_plain_loops) {
    seed_random(_i);
    const ptrdiff_t groups = ANY_OF(1, 1, 2), channels = ANY_OF(1, 3, PACK_LANES + 1, 101);
    const ptrdiff_t filters =
        ANY_OF(1, PACK_LANES, PACK_LANES + 1, GROUP_WIDTH - 1, 2 * GROUP_WIDTH);
    conv_shape shape = random_shape(groups * channels, groups * filters, groups);
    maybe_put_channels_first(&shape);
    const conv_case c = case_for(shape);
    const float *w = packed(c.w, groups, filters, channels, c.taps);
    const ptrdiff_t capacity =
        rows_read(&shape, 1) * columns_read(&shape, 1) * channels * ANY_OF(1, 2, 9, 100);
    const occ_epilogue epilogue = marking_epilogue(&shape.out_channels);
    for (int run = 0; run < 2; run++)
        for (ptrdiff_t part = 0; part < c.parts[run]; part++)
            conv(c.y[run], c.x, w, c.bias, blank_floats(capacity), capacity, &c.shape, &epilogue,
                 part, c.parts[run]);
    check_results(&c, 4e-6 + 1e-7 * (double)c.depth);
}
END_TEST

START_TEST(winograd_matches_plain_loops) {
    seed_random(_i);
    const ptrdiff_t tile = ANY_OF(2, 4), samples = (tile + 2) * (tile + 2),
                    block = ANY_OF(2, 6, 26);
    const ptrdiff_t channels = ANY_OF(1, PACK_LANES - 1, PACK_LANES, 2 * PACK_LANES + 1);
    const ptrdiff_t filters =
        ANY_OF(1, PACK_LANES, GROUP_WIDTH - 1, GROUP_WIDTH + 1, 2 * GROUP_WIDTH);
    conv_shape shape = random_shape(channels, filters, 1);
    shape.kernel_height = shape.kernel_width = 3;
    shape.stride_y = shape.stride_x = shape.dilation_y = shape.dilation_x = 1;
    const conv_case c = case_for(shape);
    const ptrdiff_t width = rounded_up(filters, PACK_LANES);
    float *w = blank_floats(samples * channels * width);
    pack_winograd(w, c.w, filters, channels, tile, PACK_WIDTH, PACK_LANES);
    float *taps = blank_floats(9 * channels * width);
    pack_filters(taps, c.w, 1, filters, channels, 9, PACK_WIDTH, PACK_LANES);
    const ptrdiff_t each = rounded_up(channels, PACK_LANES) + smaller_size(width, GROUP_WIDTH);
    float *scratch = blank_floats(samples * (block * each + (ptrdiff_t)3 * PACK_LANES));
    const occ_epilogue epilogue = marking_epilogue(&filters);
    for (int run = 0; run < 2; run++)
        for (ptrdiff_t part = 0; part < c.parts[run]; part++)
            (tile == 2 ? winograd_2x2 : winograd_4x4)(c.y[run], c.x, w, taps, c.bias, scratch,
                                                      block, &c.shape, &epilogue, part,
                                                      c.parts[run]);
    check_results(&c, 1e-4);
}
END_TEST

typedef struct {
    conv_case c;
    band_shape band;
    float *w, *scratch;
} depthwise_case;

static depthwise_case random_depthwise_case(void) {
    const ptrdiff_t channels =
        ANY_OF(1, PACK_LANES, PACK_LANES + 1, GROUP_WIDTH + 3, 2 * GROUP_WIDTH);
    conv_shape shape = random_shape(channels, channels, channels);
    maybe_put_channels_first(&shape);
    depthwise_case d = {
        case_for(shape), {ANY_OF(1, 2, 5), DEPTHWISE_TILE * ANY_OF(1, 3)}, NULL, NULL};
    d.w = packed(d.c.w, 1, channels, 1, d.c.taps);
    d.scratch = blank_floats(rows_read(&shape, d.band.rows) * columns_read(&shape, d.band.columns) *
                             GROUP_WIDTH);
    return d;
}

START_TEST(depthwise_matches_plain_loops) {
    seed_random(_i);
    const depthwise_case d = random_depthwise_case();
    const occ_epilogue epilogue = marking_epilogue(&d.c.shape.channels);
    for (int run = 0; run < 2; run++)
        for (ptrdiff_t part = 0; part < d.c.parts[run]; part++)
            depthwise(d.c.y[run], d.c.x, d.w, d.c.bias, d.scratch, &d.band, &d.c.shape, &epilogue,
                      part, d.c.parts[run]);
    check_results(&d.c, 1e-5);
}
END_TEST

/* Makes the result of `first` the input of `second`. */
static void feed_plainly(conv_case *second, const conv_case *first, bool silu) {
    const conv_shape *s = &second->shape;
    float *x = random_image(s, s->channels);
    for (ptrdiff_t i = 0; i < first->count; i++) {
        const ptrdiff_t channel = i % s->channels, pixel = i / s->channels;
        const ptrdiff_t row = pixel / s->width, column = pixel % s->width;
        const float value = plain_output(first, row, column, channel);
        x[row * s->y_step + column * s->x_step + channel * s->channel_step] =
            silu ? value / (1 + expf(-value)) : value;
    }
    second->x = x;
}

START_TEST(expansion_and_depthwise_match_plain_loops) {
    seed_random(_i);
    depthwise_case d = random_depthwise_case();
    const expansion_shape expansion = {ANY_OF(1, 5, 24), random_below(2), -1, 3};
    conv_shape shape = d.c.shape;
    shape.channel_step = 1;
    shape.x_step = expansion.channels;
    shape.y_step = shape.width * shape.x_step + random_below(2);
    const conv_case first = case_for((conv_shape){shape.height,
                                                  shape.width,
                                                  expansion.channels,
                                                  shape.y_step,
                                                  shape.x_step,
                                                  1,
                                                  0,
                                                  0,
                                                  shape.channels,
                                                  1,
                                                  1,
                                                  1,
                                                  1,
                                                  1,
                                                  1,
                                                  1,
                                                  0,
                                                  0,
                                                  expansion.low,
                                                  expansion.high,
                                                  0});
    const float *w = packed(first.w, 1, shape.channels, expansion.channels, 1);
    const occ_epilogue epilogue = marking_epilogue(&shape.channels);
    for (int run = 0; run < 2; run++)
        for (ptrdiff_t part = 0; part < d.c.parts[run]; part++)
            expand_depthwise(d.c.y[run], first.x, w, first.bias, &expansion, d.w, d.c.bias,
                             d.scratch, &d.band, &shape, &epilogue, part, d.c.parts[run]);
    feed_plainly(&d.c, &first, expansion.silu);
    check_results(&d.c, 2e-5);
}
END_TEST

TCase *conv_tests(void) {
    TCase *tests = tcase_create("conv");
    tcase_add_loop_test(tests, direct_matches_plain_loops, 0, 200);
    tcase_add_loop_test(tests, winograd_matches_plain_loops, 0, 100);
    tcase_add_loop_test(tests, depthwise_matches_plain_loops, 0, 150);
    tcase_add_loop_test(tests, expansion_and_depthwise_match_plain_loops, 0, 100);
    return tests;
}
