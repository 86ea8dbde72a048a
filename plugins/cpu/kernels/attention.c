/* Attention for the heads that share one head of keys and values. A row is one query of one head,
 * and a few rows go at a time, so that their scores stay in cache. */
#ifndef ONNXCC_CPU_ATTENTION_C
#define ONNXCC_CPU_ATTENTION_C

#include "gemm.c"
#include "pack.c"
#include "scores.c"

/* As from pack_panels: keys as [depth][key_columns], and values as [value_rows][value_depth]. */
typedef struct {
    const float *keys, *values;
    const weight_source *key_source, *value_source; /* in place of those, or NULL */
    ptrdiff_t key_columns, value_rows;
} attention_panels;

static inline ptrdiff_t place_of_row(ptrdiff_t row, ptrdiff_t step, ptrdiff_t head_step,
                                     const attention_shape *shape) {
    return row / shape->group * step + row % shape->group * head_step;
}

static void score_keys(const score_tile *tile, const float *q, ptrdiff_t first_row,
                       const attention_panels *panels, const attention_shape *shape) {
    const ptrdiff_t end = smaller_size(rounded_up(tile->keys.end, PACK_WIDTH), panels->key_columns);
    const matrix_product job = {
        .walk = {.a = q,
                 .c = tile->scores,
                 .a_at = place_of_row(first_row, shape->q_step, shape->q_head_step, shape),
                 .a_step = shape->q_head_step,
                 .c_step = tile->step,
                 .line = shape->group,
                 .left = shape->group - first_row % shape->group,
                 .a_skip = shape->q_step - shape->group * shape->q_head_step},
        .window = single_run(shape->depth),
        .rows = tile->rows,
        .columns = end - tile->origin,
        .b = panels->keys,
        .source = panels->key_source,
        .b_start = tile->origin * shape->depth,
        .low = -INFINITY,
        .high = INFINITY};
    multiply(&job);
}

/* The last strip of values may be narrower than the others, so it is a product of its own. */
static void mix_values(const score_tile *tile, float *out, ptrdiff_t first_row,
                       const attention_panels *panels, const attention_shape *shape) {
    const ptrdiff_t whole = PACK_LANES == PACK_WIDTH
                                ? shape->value_depth
                                : shape->value_depth - shape->value_depth % PACK_WIDTH;
    for (ptrdiff_t first = 0, end; first < shape->value_depth; first = end) {
        end = first < whole ? whole : shape->value_depth;
        const matrix_product job = {
            .walk = {.a = score_at(tile, 0, tile->keys.first),
                     .c = out + first,
                     .c_at = place_of_row(first_row, shape->out_step, shape->out_head_step, shape),
                     .a_step = tile->step,
                     .c_step = shape->out_head_step,
                     .line = shape->group,
                     .left = shape->group - first_row % shape->group,
                     .c_skip = shape->out_step - shape->group * shape->out_head_step},
            .window = single_run(tile->keys.end - tile->keys.first),
            .rows = tile->rows,
            .columns = end - first,
            .b = panels->values,
            .source = panels->value_source,
            .b_start = first * panels->value_rows + tile->keys.first * packed_step(first, end),
            .b_depth = panels->value_rows,
            .low = -INFINITY,
            .high = INFINITY};
        multiply(&job);
    }
    for (ptrdiff_t r = 0; r < tile->rows; r++)
        scale_row(out + place_of_row(first_row + r, shape->out_step, shape->out_head_step, shape),
                  shape->value_depth, tile->shares[r], NULL);
}

/* Threads take whole calls if those go round evenly. Else they take tiles in turn, which evens out
 * the rows of a causal mask. This gives a thread's first tile, and how far it is to the next. */
static inline ptrdiff_t first_tile(const attention_shape *shape, ptrdiff_t call, ptrdiff_t part,
                                   ptrdiff_t parts, ptrdiff_t *step) {
    const ptrdiff_t first = (part + parts - call % parts) % parts;
    const bool takes_calls = shape->calls % parts == 0;
    *step = takes_calls ? ATTENTION_ROWS : parts * ATTENTION_ROWS;
    return takes_calls && first > 0 ? shape->queries * shape->group : first * ATTENTION_ROWS;
}

static VF_SHARED void attend_to_panels(float *out, const float *q, const attention_panels *panels,
                                       key_masks masks, float *scores, const attention_shape *shape,
                                       ptrdiff_t first, ptrdiff_t step) {
    score_tile tile;
    tile.scores = scores;
    tile.step = smaller_size(rounded_up(shape->keys, PACK_WIDTH), panels->key_columns);
    for (; first < shape->queries * shape->group; first += step) {
        tile.rows = smaller_size(shape->queries * shape->group - first, ATTENTION_ROWS);
        find_keys_seen(&tile, masks, first, shape);
        tile.origin = tile.keys.first - tile.keys.first % PACK_WIDTH;
        score_keys(&tile, q, first, panels, shape);
        weigh_scores(&tile, shape);
        mix_values(&tile, out, first, panels, shape);
    }
}

static inline float dot_product(const float *a, const float *b, ptrdiff_t b_step, ptrdiff_t count) {
    vf sum = vf_splat(0);
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(count - i, VF_LANES);
        sum = vf_fma(vf_load_n(a + i, lanes), vf_gather(b + i * b_step, b_step, lanes), sum);
    }
    return vf_sum(sum);
}

static VF_TEMPLATE void mix_once(float *out, const score_tile *tile, const float *v,
                                 ptrdiff_t v_step, int vectors, ptrdiff_t columns) {
    vf totals[4], sums[4];
    VF_UNROLL
    for (int i = 0; i < vectors; i++)
        totals[i] = vf_splat(0);
    for (ptrdiff_t key = tile->keys.first; key < tile->keys.end;) {
        const ptrdiff_t end = key + smaller_size(tile->keys.end - key, SUM_TERMS);
        VF_UNROLL
        for (int i = 0; i < vectors; i++)
            sums[i] = vf_splat(0);
        for (; key < end; key++) {
            VF_UNROLL
            for (int i = 0; i < vectors; i++)
                sums[i] =
                    vf_fma(vf_splat(tile->scores[key]),
                           load_column_vector(v + key * v_step, i, vectors, columns), sums[i]);
        }
        VF_UNROLL
        for (int i = 0; i < vectors; i++)
            totals[i] = vf_add(totals[i], sums[i]);
    }
    VF_UNROLL
    for (int i = 0; i < vectors; i++)
        store_column_vector(out, vf_mul(totals[i], vf_splat(tile->shares[0])), i, vectors, columns);
}

/* A single query reads each key and value once, so packing them would not pay. */
static void attend_once(float *out, const float *q, const float *k, const float *v, key_masks masks,
                        float *scores, const attention_shape *shape) {
    const ptrdiff_t wide = (ptrdiff_t)4 * VF_LANES;
    score_tile tile;
    tile.scores = scores, tile.rows = 1, tile.step = tile.origin = 0;
    for (ptrdiff_t head = 0; head < shape->group; head++, q += shape->q_head_step) {
        find_keys_seen(&tile, masks, head, shape);
        for (ptrdiff_t key = tile.keys.first; key < tile.keys.end; key++)
            scores[key] =
                dot_product(q, k + key * shape->k_step, shape->k_depth_step, shape->depth);
        weigh_scores(&tile, shape);
        float *row = out + head * shape->out_head_step;
        ptrdiff_t i = 0;
        for (; i + wide <= shape->value_depth; i += wide)
            mix_once(row + i, &tile, v + i, shape->v_step, 4, wide);
        for (; i < shape->value_depth; i += VF_LANES)
            mix_once(row + i, &tile, v + i, shape->v_step, 1,
                     smaller_size(shape->value_depth - i, VF_LANES));
    }
}

/* See attention_shape. With the keys and value_depth rounded up to whole vectors, `scratch` holds
 * keys * (depth + value_depth + ATTENTION_ROWS) floats. */
static VF_SHARED void attention(float *out, const float *q, const float *k, const float *v,
                                const float *hiding, const float *mask, const int32_t *spans,
                                float *scratch, const attention_shape *shape, ptrdiff_t call,
                                ptrdiff_t part, ptrdiff_t parts) {
    const key_masks masks = {hiding, mask, spans};
    ptrdiff_t step;
    const ptrdiff_t first = first_tile(shape, call, part, parts, &step);
    if (first >= shape->queries * shape->group)
        return;
    if (shape->queries == 1) {
        if (first == 0)
            attend_once(out, q, k, v, masks, scratch, shape);
        return;
    }
    const ptrdiff_t columns = rounded_up(shape->keys, PACK_LANES);
    float *keys = scratch + ATTENTION_ROWS * columns, *values = keys + shape->depth * columns;
    pack_panels(keys, k, shape->depth, shape->keys, shape->k_depth_step, shape->k_step, PACK_WIDTH,
                PACK_LANES);
    pack_panels(values, v, shape->keys, shape->value_depth, shape->v_step, 1, PACK_WIDTH,
                PACK_LANES);
    const attention_panels panels = {keys, values, NULL, NULL, columns, shape->keys};
    attend_to_panels(out, q, &panels, masks, scratch, shape, first, step);
}

/* The same for a cache that is stored in panels, with room for `shape->room` keys. With the keys
 * rounded up to whole strips, `scratch` holds keys * ATTENTION_ROWS floats. */
static void cached_attention(float *out, const float *q, const float *k, const float *v,
                             const float *hiding, const float *mask, const int32_t *spans,
                             float *scratch, const attention_shape *shape, ptrdiff_t call,
                             ptrdiff_t part, ptrdiff_t parts) {
    const key_masks masks = {hiding, mask, spans};
    const attention_panels panels = {k, v, NULL, NULL, shape->room, shape->room};
    ptrdiff_t step;
    const ptrdiff_t first = first_tile(shape, call, part, parts, &step);
    attend_to_panels(out, q, &panels, masks, scratch, shape, first, step);
}

#endif
