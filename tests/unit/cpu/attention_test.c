#include "attention.c"
#include "fixtures.h"

static void plain_softmax(float *y, const float *x, ptrdiff_t count) {
    double largest = -INFINITY, sum = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        largest = fmax(largest, x[i]);
    for (ptrdiff_t i = 0; i < count; i++)
        sum += exp(x[i] - largest);
    for (ptrdiff_t i = 0; i < count; i++)
        y[i] = (float)(exp(x[i] - largest) / sum);
}

START_TEST(softmax_takes_any_length_and_any_values) {
    const float odd[] = {0, 1e30f, -1e30f, INFINITY, -INFINITY, NAN};
    const ptrdiff_t rows = COUNT_OF(odd), columns = _i;
    seed_random(_i);
    float *x = random_floats(rows * columns), *y = blank_floats(rows * columns);
    float *expected = blank_floats(rows * columns);
    for (ptrdiff_t i = 0; i < columns; i++)
        x[i] -= 1000; /* far below the zeros that fill a last vector */
    for (ptrdiff_t row = 1; row < rows; row++)
        x[row * columns + random_below(columns)] = odd[row];
    for (ptrdiff_t row = 0; row < rows; row++)
        plain_softmax(expected + row * columns, x + row * columns, columns);
    softmax_rows(y, x, rows, columns, 0, 2);
    softmax_rows(y, x, rows, columns, 1, 2);
    check_close(y, expected, rows * columns, 3e-7);
}
END_TEST

static void plain_row(float *out, const float *q, const float *k, const float *v, const float *mask,
                      index_range span, const attention_shape *s) {
    float weights[3 * GROUP_WIDTH + 37];
    for (ptrdiff_t key = span.first; key < span.end; key++) {
        double sum = 0;
        for (ptrdiff_t i = 0; i < s->depth; i++)
            sum += (double)q[i] * k[key * s->k_step + i * s->k_depth_step];
        weights[key] = (float)(sum * s->scale + (mask ? mask[key] : 0));
    }
    plain_softmax(weights + span.first, weights + span.first, span.end - span.first);
    for (ptrdiff_t i = 0; i < s->value_depth; i++) {
        double sum = 0;
        for (ptrdiff_t key = span.first; key < span.end; key++)
            sum += (double)weights[key] * v[key * s->v_step + i];
        out[i] = (float)sum;
    }
}

static float *plain_attention(const float *q, const float *k, const float *v, const float *mask,
                              const int32_t *spans, const attention_shape *s) {
    float *out = blank_floats(s->queries * s->out_step);
    for (ptrdiff_t query = 0; query < s->queries; query++) {
        const index_range all = {0, s->keys};
        for (ptrdiff_t head = 0; head < s->group; head++)
            plain_row(out + query * s->out_step + head * s->out_head_step,
                      q + query * s->q_step + head * s->q_head_step, k, v,
                      mask ? mask + query * s->mask_step : NULL,
                      spans ? (index_range){spans[2 * query], spans[2 * query + 1]} : all, s);
    }
    return out;
}

static attention_shape random_attention_shape(void) {
    attention_shape s = {.scale = random_below(2) ? 1 : 0.25f, .span_step = 2};
    s.queries = ANY_OF(0, 1, 1, 2, ATTENTION_ROWS - 1, ATTENTION_ROWS, ATTENTION_ROWS + 1);
    s.group = ANY_OF(1, 1, 3, 5);
    s.calls = ANY_OF(2, 3);
    s.keys = ANY_OF(0, 1, PACK_LANES - 1, PACK_LANES, GROUP_WIDTH + 1, 2 * GROUP_WIDTH + 37);
    s.depth = s.q_step = ANY_OF(1, PACK_LANES, 37);
    s.q_head_step = s.queries * s.depth;
    s.value_depth = s.v_step = ANY_OF(1, PACK_LANES + 1, GROUP_WIDTH, GROUP_WIDTH + 1);
    const bool transposed = random_below(2);
    s.k_step = transposed ? 1 : s.depth;
    s.k_depth_step = transposed ? s.keys : 1;
    s.mask_step = ANY_OF(0, s.keys);
    s.out_head_step = s.value_depth + 1;
    s.out_step = s.group * s.out_head_step + 2;
    return s;
}

/* Windows that move along with the queries, and may be empty. */
static const int32_t *random_spans(const attention_shape *s) {
    static int32_t spans[2 * (ATTENTION_ROWS + 1)];
    const ptrdiff_t start = random_below(s->keys + 1), width = random_below(s->keys + 1);
    for (ptrdiff_t query = 0; query < s->queries; query++) {
        spans[2 * query] = (int32_t)smaller_size(start + query, s->keys);
        spans[2 * query + 1] = (int32_t)smaller_size(start + query + width, s->keys);
    }
    return spans;
}

START_TEST(attention_matches_plain_loops) {
    seed_random(_i);
    const attention_shape s = random_attention_shape();
    const float *q = random_floats(s.group * s.q_head_step), *k = random_floats(s.keys * s.depth);
    const float *v = random_floats(s.keys * s.value_depth);
    float *mask = random_below(2) ? random_floats(s.mask_step ? s.queries * s.keys : s.keys) : NULL;
    const int32_t *spans = random_below(2) ? random_spans(&s) : NULL;
    if (mask && s.queries > 0 && s.keys > 3)
        mask[0] = mask[2] = mask[s.keys - 1] = -INFINITY;
    float *scratch =
        blank_floats(rounded_up(s.keys, PACK_LANES) *
                     (s.depth + rounded_up(s.value_depth, PACK_LANES) + ATTENTION_ROWS));
    const ptrdiff_t count = s.queries * s.out_step;
    float *whole = blank_floats(count), *shared = blank_floats(count);
    attention(whole, q, k, v, NULL, mask, spans, scratch, &s, 0, 0, 1);
    for (ptrdiff_t part = 0; part < 3; part++)
        attention(shared, q, k, v, NULL, mask, spans, scratch, &s, 1, part, 3);
    check_close(whole, plain_attention(q, k, v, mask, spans, &s), count, 3e-6);
    check_close(shared, whole, count, 0);
}
END_TEST

TCase *attention_tests(void) {
    TCase *tests = tcase_create("attention");
    tcase_add_loop_test(tests, softmax_takes_any_length_and_any_values, 1, 2 * PACK_LANES + 2);
    tcase_add_loop_test(tests, attention_matches_plain_loops, 0, 150);
    return tests;
}
