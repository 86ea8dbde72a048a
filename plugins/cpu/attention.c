/* Attention, and Softmax alone. */
#include "attention.h"
#include "attention_halves.h"
#include "cache.h"
#include "fusions.h"
#include "narrow_weights.h"
#include "softmax.h"
#include "tuning.h"

/* An exponential, in a tile's multiplications. */
enum { EXP_WORK = 16 };

/* The kernel needs a mask of rank 2 or more, with a column for each key. */
static occ_value *mask_with_rows(occ_node *node, occ_value *mask, occ_expr *keys) {
    occ_shape shape = occ_rank(mask) > 1 ? occ_with(occ_shape_of(mask), occ_rank(mask) - 1, keys)
                                         : OCC_AXES(occ_size(node, 1), keys);
    if (occ_rank(mask) > 1 && occ_dim(mask, -1) == keys)
        return mask;
    occ_index index = occ_index_over(node, shape);
    return occ_formula(node, index, occ_load_broadcast(mask, index));
}

/* Along an axis that counts from the end; 0 where `x` is repeated along it. */
static occ_expr *step_along(occ_node *node, occ_value *x, int axis) {
    occ_expr *zero = occ_size(node, 0);
    return x && occ_rank(x) >= -axis
               ? occ_select(occ_equals(occ_dim(x, axis), 1), zero, occ_stride(x, axis))
               : zero;
}

/* The calls of the kernel: one for each group of neighbouring heads that share keys and values. */
typedef struct {
    int64_t group;
    occ_index calls, first_head;
    occ_shape counts;
} head_groups;

static head_groups groups_of(occ_node *node, const attention_layer *p, occ_shape batches) {
    head_groups found = {.group = 1, .counts = batches};
    if (p->key_sharers == p->value_sharers && occ_known_int(p->key_sharers, NULL))
        found.group = larger_size(occ_estimate(p->key_sharers), 1);
    if (found.group > 1)
        found.counts = occ_with(batches, -1, occ_div(batches.at[batches.rank - 1], p->key_sharers));
    found.first_head = found.calls = occ_index_over(node, found.counts);
    if (found.group > 1)
        found.first_head =
            occ_with(found.calls, -1, occ_times(found.calls.at[batches.rank - 1], found.group));
    return found;
}

static occ_index place_of_head(occ_node *node, occ_value *x, occ_expr *sharers, occ_index batch) {
    occ_index place = batch_place(node, x, 2, batch);
    return occ_is(sharers, 1) ? place
                              : occ_with(place, -1, occ_div(place.at[place.rank - 1], sharers));
}

/* `out_steps` go from query to query, and from head to head. */
static occ_arg *pass_attention_shape(occ_node *node, const attention_layer *p,
                                     occ_expr *out_steps[2], const head_groups *groups,
                                     const cache_panels *cache) {
    occ_value *keys = cache->keys ? NULL : p->keys, *values = cache->keys ? NULL : p->v;
    occ_expr *zero = occ_size(node, 0);
    int64_t widened = cache->type == OCC_FLOAT16 ? widened_floats(node) : 0;
#define MEMBER(name, value) OCC_MEMBER(attention_shape, name, value)
    return occ_pass_struct(
        node, attention_shape, MEMBER(queries, occ_dim(p->q, -2)),
        MEMBER(group, occ_size(node, groups->group)), MEMBER(keys, occ_dim(p->keys, -1)),
        MEMBER(depth, occ_dim(p->q, -1)), MEMBER(value_depth, occ_dim(p->v, -1)),
        MEMBER(q_step, step_along(node, p->q, -2)),
        MEMBER(k_step, keys ? occ_stride(keys, -1) : zero),
        MEMBER(k_depth_step, keys ? occ_stride(keys, -2) : zero),
        MEMBER(v_step, step_along(node, values, -2)),
        MEMBER(hiding_step, step_along(node, p->hiding, -2)),
        MEMBER(mask_step, step_along(node, p->mask, -2)),
        MEMBER(span_step, step_along(node, p->spans, -2)), MEMBER(out_step, out_steps[0]),
        MEMBER(q_head_step, step_along(node, p->q, -3)),
        MEMBER(hiding_head_step, step_along(node, p->hiding, -3)),
        MEMBER(mask_head_step, step_along(node, p->mask, -3)), MEMBER(out_head_step, out_steps[1]),
        MEMBER(calls, occ_product(node, groups->counts)), MEMBER(room, occ_size(node, cache->room)),
        MEMBER(widened_floats, occ_size(node, widened)),
        MEMBER(drops_nan, occ_size(node, p->drops_nan)), MEMBER(scale, p->scale),
        MEMBER(cap, occ_real(node, OCC_FLOAT, p->cap)));
#undef MEMBER
}

static occ_arg *reads_head(occ_node *node, occ_value *x, occ_index batch) {
    return x ? occ_reads_rows(x, batch_place(node, x, 2, batch)) : occ_reads(NULL);
}

static occ_arg *attention_scratch(occ_node *node, const attention_layer *p,
                                  const cache_panels *cache) {
    occ_expr *keys = occ_dim(p->keys, -1);
    if (cache->keys) {
        occ_expr *strips = occ_ceil_div(keys, occ_size(node, strip_of(node)));
        return occ_scratch(node, OCC_FLOAT,
                           occ_plus(occ_times(strips, strip_of(node) * ATTENTION_ROWS),
                                    cache->type == OCC_FLOAT16 ? widened_floats(node) : 0));
    }
    occ_expr *each_key = occ_add(occ_plus(occ_dim(p->q, -1), ATTENTION_ROWS),
                                 in_whole_vectors(node, occ_dim(p->v, -1)));
    return occ_scratch(node, OCC_FLOAT, occ_mul(in_whole_vectors(node, keys), each_key));
}

/* Heads are stored side by side, as the node that joins them will want. */
static occ_value *attend(occ_node *node, const attention_layer *p) {
    const occ_value *result = occ_output(node, 0);
    int rank = occ_rank(result), heads = rank > 3 ? rank - 3 : rank - 2;
    int order[OCC_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = axis == heads ? rank - 2 : axis == rank - 2 ? heads : axis;
    occ_shape shape = occ_shape_of(result), stored = {0};
    head_groups groups = groups_of(node, p, occ_part(shape, 0, rank - 2));
    occ_index head = groups.first_head, place = {0};
    for (int axis = 0; axis < rank; axis++) {
        occ_append(&stored, shape.at[order[axis]]);
        occ_append(&place, order[axis] < head.rank ? head.at[order[axis]] : occ_size(node, 0));
    }
    occ_value *y = occ_tensor(node, OCC_FLOAT, stored);
    occ_expr *out_steps[] = {occ_product(node, occ_part(stored, heads + 1, rank)),
                             occ_product(node, occ_part(stored, rank > 3 ? rank - 1 : 1, rank))};
    occ_index key_head = place_of_head(node, p->keys, p->key_sharers, head);
    occ_index value_head = place_of_head(node, p->v, p->value_sharers, head);
    cache_panels cache = panels_in_state(node, p, key_head, value_head);
    call_in_parts(node, work_for(y, 2 * occ_estimate(occ_dim(p->keys, -1))), groups.calls,
                  !cache.keys                 ? &attention_kernel
                  : cache.type == OCC_FLOAT16 ? &cached_attention_of_halves_kernel
                                              : &cached_attention_kernel,
                  occ_writes_at(y, place), reads_head(node, p->q, head),
                  cache.keys ? cache.keys : occ_reads_strided(p->keys, key_head),
                  cache.keys ? cache.values : occ_reads_rows(p->v, value_head),
                  reads_head(node, p->hiding, head), reads_head(node, p->mask, head),
                  reads_head(node, p->spans, head), attention_scratch(node, p, &cache),
                  pass_attention_shape(node, p, out_steps, &groups, &cache),
                  occ_pass(occ_ravel(node, groups.calls, groups.counts)));
    return occ_transposed(node, y, order);
}

void fuse_attention(occ_node *node) {
    attention_layer layer = attention_layer_of(node);
    occ_value *y = occ_output(node, 0);
    occ_expr *keys = occ_dim(layer.keys, -1);
    if (occ_type_of(y) != OCC_FLOAT || layer.softmax_type != OCC_FLOAT ||
        occ_is(occ_dim(layer.q, -1), 0) || !repays_kernel(node, y, keys, TILE_WORK))
        return;
    layer.hiding = layer.hiding ? mask_with_rows(node, layer.hiding, keys) : NULL;
    layer.mask = layer.mask ? mask_with_rows(node, layer.mask, keys) : NULL;
    occ_replace(node, y, attend(node, &layer));
}

void fuse_softmax(occ_node *node) {
    occ_value *old = occ_output(node, 0);
    if (!is_row_softmax(node) || !repays_kernel(node, old, occ_size(node, EXP_WORK), TILE_WORK))
        return;
    occ_value *x = as_float(node, occ_input(node, 0));
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_expr *rows = row_count(node, x);
    call_in_parts(node, work_for(y, EXP_WORK), (occ_index){0}, &softmax_rows_kernel, occ_writes(y),
                  occ_reads(x), occ_pass(rows), occ_pass(occ_dim(x, -1)));
    replace_with_result(node, old, y);
}
