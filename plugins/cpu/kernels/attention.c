/* Attention for one head, a few queries at a time, so that their scores stay in cache. */
#ifndef ONNXCC_CPU_ATTENTION_C
#define ONNXCC_CPU_ATTENTION_C

#include "gemm.c"
#include "pack.c"
#include "softmax.c"

/* x = x * factor, or `hiding` where that is negative. Adding it would not hide a NaN. */
static inline void hide_scores(float *x, ptrdiff_t count, float factor, const float *hiding) {
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(count - i, VF_LANES);
        const vf other = vf_load_n(hiding + i, lanes);
        const vf score = vf_mul(vf_load_n(x + i, lanes), vf_splat(factor));
        vf_store_n(x + i, vf_select(vf_less(other, vf_splat(0)), other, score), lanes);
    }
}

static inline void cap_scores(float *x, ptrdiff_t count, float factor, float cap) {
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(count - i, VF_LANES);
        const vf share = vf_tanh(vf_mul(vf_load_n(x + i, lanes), vf_splat(factor / cap)));
        vf_store_n(x + i, vf_mul(share, vf_splat(cap)), lanes);
    }
}

/* Turns rows of scores into weights that are not yet divided by their sums. Each step is taken for
 * all rows in turn, so that none waits for the sum or the largest of another. */
static void weigh_scores(float *scores, ptrdiff_t step, float sums[], ptrdiff_t rows,
                         const float *hiding, const float *mask, const attention_shape *shape) {
    for (ptrdiff_t row = 0; shape->cap > 0 && row < rows; row++)
        cap_scores(scores + row * step, shape->keys, shape->scale, shape->cap);
    const float factor = shape->cap > 0 ? 1 : shape->scale, scale = hiding ? 1 : factor;
    for (ptrdiff_t row = 0; hiding && row < rows; row++)
        hide_scores(scores + row * step, shape->keys, factor, hiding + row * shape->hiding_step);
    for (ptrdiff_t row = 0; (mask || scale != 1) && row < rows; row++)
        scale_row(scores + row * step, shape->keys, scale,
                  mask ? mask + row * shape->mask_step : NULL);
    for (ptrdiff_t row = 0; row < rows; row++)
        sums[row] = largest_in_row(scores + row * step, shape->keys);
    for (ptrdiff_t row = 0; row < rows; row++)
        sums[row] =
            exponentiate_row(scores + row * step, scores + row * step, shape->keys, sums[row]);
}

static void multiply_plainly(row_walk walk, ptrdiff_t rows, ptrdiff_t depth, ptrdiff_t columns,
                             const float *b) {
    const matrix_product job = {.walk = walk,
                                .window = single_run(depth),
                                .rows = rows,
                                .columns = columns,
                                .b = b,
                                .low = -INFINITY,
                                .high = INFINITY};
    multiply(&job);
}

static inline float dot_product(const float *a, const float *b, ptrdiff_t b_step, ptrdiff_t count) {
    vf sum = vf_splat(0);
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(count - i, VF_LANES);
        sum = vf_fma(vf_load_n(a + i, lanes), vf_gather(b + i * b_step, b_step, lanes), sum);
    }
    return vf_sum(sum);
}

/* A single query reads each key and value once, so packing them would not pay. */
static void attend_once(float *out, const float *q, const float *k, const float *v,
                        const float *hiding, const float *mask, float *scores,
                        const attention_shape *shape) {
    float sum;
    for (ptrdiff_t key = 0; key < shape->keys; key++)
        scores[key] = dot_product(q, k + key * shape->k_step, shape->k_depth_step, shape->depth);
    weigh_scores(scores, 0, &sum, 1, hiding, mask, shape);
    for (ptrdiff_t i = 0; i < shape->value_depth; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(shape->value_depth - i, VF_LANES);
        vf total = vf_splat(0);
        for (ptrdiff_t key = 0; key < shape->keys;) {
            const ptrdiff_t end = key + smaller_size(shape->keys - key, SUM_TERMS);
            vf part = vf_splat(0);
            for (; key < end; key++)
                part = vf_fma(vf_splat(scores[key]), vf_load_n(v + key * shape->v_step + i, lanes),
                              part);
            total = vf_add(total, part);
        }
        vf_store_n(out + i, vf_mul(total, vf_splat(shape->keys > 0 ? 1 / sum : 0)), lanes);
    }
}

/* See attention_shape; `hiding` and `mask` may be NULL. With the keys and value_depth rounded up to
 * whole vectors, `scratch` holds keys * (depth + value_depth + ATTENTION_ROWS) floats. */
static VF_SHARED void attention(float *out, const float *q, const float *k, const float *v,
                                const float *hiding, const float *mask, float *scratch,
                                const attention_shape *shape, ptrdiff_t part, ptrdiff_t parts) {
    const index_range queries = share_of(shape->queries, 1, part, parts);
    if (queries.first == queries.end)
        return;
    if (shape->queries == 1) {
        attend_once(out, q, k, v, hiding, mask, scratch, shape);
        return;
    }
    const ptrdiff_t step = rounded_up(shape->keys, PACK_LANES);
    float *scores = scratch, *keys = scores + ATTENTION_ROWS * step;
    float *values = keys + shape->depth * step;
    pack_panels(keys, k, shape->depth, shape->keys, shape->k_depth_step, shape->k_step, PACK_WIDTH,
                PACK_LANES);
    pack_panels(values, v, shape->keys, shape->value_depth, shape->v_step, 1, PACK_WIDTH,
                PACK_LANES);
    for (ptrdiff_t first = queries.first; first < queries.end; first += ATTENTION_ROWS) {
        const ptrdiff_t rows = smaller_size(queries.end - first, ATTENTION_ROWS);
        float sums[ATTENTION_ROWS], *results = out + first * shape->out_step;
        multiply_plainly(even_rows(q + first * shape->q_step, shape->q_step, scores, step), rows,
                         shape->depth, step, keys);
        weigh_scores(scores, step, sums, rows, hiding ? hiding + first * shape->hiding_step : NULL,
                     mask ? mask + first * shape->mask_step : NULL, shape);
        multiply_plainly(even_rows(scores, step, results, shape->out_step), rows, shape->keys,
                         shape->value_depth, values);
        for (ptrdiff_t row = 0; row < rows && shape->keys > 0; row++)
            scale_row(results + row * shape->out_step, shape->value_depth, 1 / sums[row], NULL);
    }
}

#endif
