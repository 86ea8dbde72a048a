/* From an attention's scores to its weights, for the keys that each query sees. */
#ifndef ONNXCC_CPU_SCORES_C
#define ONNXCC_CPU_SCORES_C

#include <stdint.h>
#include <string.h>

#include "softmax.c"

/* What hides keys from a query, or from all of them. Each may be NULL; see attention_shape. */
typedef struct {
    const float *hiding, *mask;
    const int32_t *span;
} key_masks;

static inline key_masks masks_of_row(key_masks all, ptrdiff_t row, const attention_shape *shape) {
    const ptrdiff_t query = row / shape->group, head = row % shape->group;
    if (all.hiding)
        all.hiding += query * shape->hiding_step + head * shape->hiding_head_step;
    if (all.mask)
        all.mask += query * shape->mask_step + head * shape->mask_head_step;
    if (all.span)
        all.span += query * shape->span_step;
    return all;
}

/* So low a score has no weight at all beside an ordinary one. */
static inline bool is_hidden(key_masks row, ptrdiff_t key) {
    return (row.hiding && row.hiding[key] <= -1e30f) || (row.mask && row.mask[key] <= -1e30f);
}

/* Its span, less the hidden keys at either end. If all are hidden, their scores still count. */
static index_range keys_seen(key_masks row, ptrdiff_t keys) {
    index_range span = {0, keys};
    if (row.span) {
        span.end = larger_size(smaller_size(row.span[1], keys), 0);
        span.first = smaller_size(larger_size(row.span[0], 0), span.end);
    }
    index_range seen = span;
    while (seen.first < seen.end && is_hidden(row, seen.end - 1))
        seen.end--;
    while (seen.first < seen.end && is_hidden(row, seen.first))
        seen.first++;
    return seen.first < seen.end ? seen : span;
}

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

/* Scales, caps and masks the scores of the keys that are `seen`, and gives the largest. */
static inline float mask_scores(float *x, key_masks row, index_range seen,
                                const attention_shape *shape) {
    const ptrdiff_t count = seen.end - seen.first;
    const float factor = shape->cap > 0 ? 1 : shape->scale, scale = row.hiding ? 1 : factor;
    if (shape->cap > 0)
        cap_scores(x, count, shape->scale, shape->cap);
    if (row.hiding)
        hide_scores(x, count, factor, row.hiding + seen.first);
    if (row.mask || scale != 1)
        scale_row(x, count, scale, row.mask ? row.mask + seen.first : NULL);
    return largest_in_row(x, count);
}

/* Some rows of scores. Each has room for the keys from `origin` on. */
typedef struct {
    float *scores;
    ptrdiff_t rows, step, origin;
    index_range keys; /* that any of them sees */
    index_range seen[ATTENTION_ROWS];
    key_masks masks[ATTENTION_ROWS];
    float shares[ATTENTION_ROWS]; /* what each row's weights must be multiplied by */
} score_tile;

static void find_keys_seen(score_tile *tile, key_masks all, ptrdiff_t first_row,
                           const attention_shape *shape) {
    tile->keys = (index_range){shape->keys, 0};
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        const key_masks own = tile->masks[r] = masks_of_row(all, first_row + r, shape);
        const bool repeats = r > 0 && own.hiding == tile->masks[r - 1].hiding &&
                             own.mask == tile->masks[r - 1].mask &&
                             own.span == tile->masks[r - 1].span;
        tile->seen[r] = repeats ? tile->seen[r - 1] : keys_seen(own, shape->keys);
        tile->keys.first = smaller_size(tile->keys.first, tile->seen[r].first);
        tile->keys.end = larger_size(tile->keys.end, tile->seen[r].end);
    }
}

static inline float *score_at(const score_tile *tile, ptrdiff_t row, ptrdiff_t key) {
    return tile->scores + row * tile->step + (key - tile->origin);
}

/* Each step is taken for all rows in turn, so that none waits for the largest of another. */
static void weigh_scores(score_tile *tile, const attention_shape *shape) {
    for (ptrdiff_t r = 0; r < tile->rows; r++)
        tile->shares[r] = mask_scores(score_at(tile, r, tile->seen[r].first), tile->masks[r],
                                      tile->seen[r], shape);
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        index_range seen = tile->seen[r];
        float *weights = score_at(tile, r, seen.first);
        const float sum =
            exponentiate_row(weights, weights, seen.end - seen.first, tile->shares[r]);
        if (shape->drops_nan && isnan(sum))
            seen.end = seen.first;
        tile->shares[r] = seen.first < seen.end ? 1 / sum : 0;
        if (tile->keys.first < seen.first)
            memset(score_at(tile, r, tile->keys.first), 0,
                   (size_t)(seen.first - tile->keys.first) * sizeof(float));
        if (seen.end < tile->keys.end)
            memset(score_at(tile, r, seen.end), 0,
                   (size_t)(tile->keys.end - seen.end) * sizeof(float));
    }
}

#endif
