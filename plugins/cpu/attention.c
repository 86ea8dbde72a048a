/* Attention, and Softmax alone. */
#include "attention.h"
#include "fusions.h"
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

static occ_expr *row_step(occ_node *node, occ_value *x) {
    occ_expr *zero = occ_size(node, 0);
    return x ? occ_select(occ_equals(occ_dim(x, -2), 1), zero, occ_stride(x, occ_rank(x) - 2))
             : zero;
}

static occ_index place_of_head(occ_node *node, occ_value *x, occ_expr *sharers, occ_index batch) {
    occ_index place = batch_place(node, x, 2, batch);
    return occ_is(sharers, 1) ? place
                              : occ_with(place, -1, occ_div(place.at[place.rank - 1], sharers));
}

static occ_arg *pass_attention_shape(occ_node *node, const attention_layer *p, occ_expr *out_step) {
    int key_rank = occ_rank(p->keys);
    return occ_pass_struct(
        node, attention_shape, OCC_MEMBER(attention_shape, queries, occ_dim(p->q, -2)),
        OCC_MEMBER(attention_shape, keys, occ_dim(p->keys, -1)),
        OCC_MEMBER(attention_shape, depth, occ_dim(p->q, -1)),
        OCC_MEMBER(attention_shape, value_depth, occ_dim(p->v, -1)),
        OCC_MEMBER(attention_shape, q_step, row_step(node, p->q)),
        OCC_MEMBER(attention_shape, k_step, occ_stride(p->keys, key_rank - 1)),
        OCC_MEMBER(attention_shape, k_depth_step, occ_stride(p->keys, key_rank - 2)),
        OCC_MEMBER(attention_shape, v_step, row_step(node, p->v)),
        OCC_MEMBER(attention_shape, hiding_step, row_step(node, p->hiding)),
        OCC_MEMBER(attention_shape, mask_step, row_step(node, p->mask)),
        OCC_MEMBER(attention_shape, out_step, out_step),
        OCC_MEMBER(attention_shape, scale, p->scale),
        OCC_MEMBER(attention_shape, cap, occ_real(node, OCC_FLOAT, p->cap)));
}

static occ_arg *reads_head(occ_node *node, occ_value *x, occ_index batch) {
    return x ? occ_reads_rows(x, batch_place(node, x, 2, batch)) : occ_reads(NULL);
}

/* Heads are stored side by side, as the node that joins them will want. */
static occ_value *attend(occ_node *node, const attention_layer *p) {
    const occ_value *result = occ_output(node, 0);
    int rank = occ_rank(result), heads = rank > 3 ? rank - 3 : rank - 2;
    int order[OCC_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = axis == heads ? rank - 2 : axis == rank - 2 ? heads : axis;
    occ_shape shape = occ_shape_of(result), stored = {0};
    occ_index batch = occ_index_over(node, occ_part(shape, 0, rank - 2)), place = {0};
    for (int axis = 0; axis < rank; axis++) {
        occ_append(&stored, shape.at[order[axis]]);
        occ_append(&place, order[axis] < batch.rank ? batch.at[order[axis]] : occ_size(node, 0));
    }
    occ_value *y = occ_tensor(node, OCC_FLOAT, stored);
    occ_index key_head = place_of_head(node, p->keys, p->key_sharers, batch);
    occ_index value_head = place_of_head(node, p->v, p->value_sharers, batch);
    occ_expr *each_key = occ_add(occ_plus(occ_dim(p->q, -1), ATTENTION_ROWS),
                                 in_whole_vectors(node, occ_dim(p->v, -1)));
    occ_expr *scratch = occ_mul(in_whole_vectors(node, occ_dim(p->keys, -1)), each_key);
    call_in_parts(
        node, work_for(y, 2 * occ_estimate(occ_dim(p->keys, -1))), batch, &attention_kernel,
        occ_writes_at(y, place), reads_head(node, p->q, batch),
        occ_reads_strided(p->keys, key_head), occ_reads_rows(p->v, value_head),
        reads_head(node, p->hiding, batch), reads_head(node, p->mask, batch),
        occ_scratch(node, OCC_FLOAT, scratch),
        pass_attention_shape(node, p, occ_product(node, occ_part(stored, heads + 1, rank))));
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
