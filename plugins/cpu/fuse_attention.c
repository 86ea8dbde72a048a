/* Softmax, alone or between the two products of attention. */
#include "attention.h"
#include "fusions.h"
#include "neighbours.h"
#include "softmax.h"
#include "tuning.h"

/* An exponential, in a tile's multiplications. */
enum { EXP_WORK = 16 };

/* result = softmax(scale q keys + mask) v; see attention_shape for `hiding`. */
typedef struct {
    occ_value *q, *keys, *v, *hiding, *mask, *result;
    double scale;
} attention_pattern;

/* Exporters scale the operands as often as the scores. */
static occ_value *without_factor(occ_value *x, double *scale) {
    occ_node *mul = occ_producer(x);
    double factor;
    if (!mul || !occ_is_op(mul, "Mul") || !occ_only_reader(x) ||
        !is_number(occ_input(mul, 1), &factor) || !same_shape(x, occ_input(mul, 0)))
        return x;
    *scale *= factor;
    return occ_input(mul, 0);
}

static occ_value *after_scaling(occ_value *scores, double *scale) {
    occ_node *mul = followed_by(scores, "Mul"), *div = followed_by(scores, "Div");
    double factor;
    if (mul && is_number(other_operand(mul, scores), &factor)) {
        *scale *= factor;
        return occ_output(mul, 0);
    }
    if (div && is_number(occ_input(div, 1), &factor)) {
        *scale /= factor;
        return occ_output(div, 0);
    }
    return scores;
}

/* Far below any score. */
static bool is_hiding_number(occ_value *x) {
    double number;
    return is_number(x, &number) && number <= -1e30;
}

/* masked_fill: a Where that puts such a number in place of some scores. */
static occ_value *after_hiding(occ_node *node, occ_value *scores, occ_value **mask) {
    occ_node *where = followed_by(scores, "Where");
    int kept = where && has_operand(where, 1, scores) ? 1 : 2;
    if (!where || !has_operand(where, kept, scores) || occ_rank(occ_input(where, 0)) == 0 ||
        !is_hiding_number(occ_input(where, 3 - kept)))
        return scores;
    occ_value *condition = occ_input(where, 0);
    occ_index at = occ_index_over(node, occ_shape_of(condition));
    occ_expr *shown = kept == 1 ? occ_load(condition, at) : occ_not(occ_load(condition, at));
    occ_expr *hidden = occ_element(occ_input(where, 3 - kept), 0);
    *mask = occ_formula(node, at, occ_select(shown, occ_like(hidden, 0), hidden));
    return occ_output(where, 0);
}

static occ_value *after_masking(occ_value *scores, occ_value **mask) {
    occ_node *add = followed_by(scores, "Add");
    *mask = add && !occ_has_attr(add, "axis") ? other_operand(add, scores) : NULL;
    return *mask && occ_rank(*mask) > 0 ? occ_output(add, 0) : scores;
}

static bool match_attention(occ_node *node, attention_pattern *found) {
    occ_value *product = occ_output(node, 0);
    found->scale = 1;
    found->q = without_factor(occ_input(node, 0), &found->scale);
    found->keys = without_factor(occ_input(node, 1), &found->scale);
    found->hiding = NULL;
    occ_value *scores = after_hiding(node, after_scaling(product, &found->scale), &found->hiding);
    scores = after_masking(scores, &found->mask);
    occ_node *softmax = followed_by(scores, "Softmax");
    if (!softmax || !is_row_softmax(softmax))
        return false;
    occ_value *weights = occ_output(softmax, 0);
    occ_node *last = followed_by(weights, "MatMul");
    if (!last || !has_operand(last, 0, weights) || !other_operand(last, weights))
        return false;
    found->v = occ_input(last, 1);
    found->result = occ_output(last, 0);
    /* A mask may repeat over the queries and keys, but must not stretch them. */
    return occ_rank(found->q) >= 2 && occ_rank(found->keys) >= 2 && occ_rank(found->v) >= 2 &&
           occ_dim(scores, -1) == occ_dim(product, -1) &&
           occ_dim(scores, -2) == occ_dim(product, -2);
}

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

/* How many neighbouring heads are copies of one. Exporters write grouped-query attention as an
 * Expand of [batch, heads, 1, length, depth], a Reshape, and for the keys a Transpose. */
static int64_t head_copies(occ_value *x) {
    occ_node *reshape = occ_producer(x);
    if (occ_is_op(reshape, "Transpose")) {
        occ_ints order = occ_attr_ints(reshape, "perm");
        bool keeps_heads = order.count == 4 && order.at[1] == 1;
        reshape = keeps_heads ? occ_producer(occ_input(reshape, 0)) : NULL;
    }
    occ_node *expand = occ_is_op(reshape, "Reshape") ? occ_producer(occ_input(reshape, 0)) : NULL;
    if (!occ_is_op(expand, "Expand") || occ_rank(x) != 4)
        return 1;
    occ_value *once = occ_input(expand, 0), *all = occ_output(expand, 0);
    occ_value *joined = occ_output(reshape, 0);
    int64_t copies;
    bool are_copies = occ_rank(once) == 5 && occ_rank(all) == 5 && occ_is(occ_dim(once, 2), 1) &&
                      occ_known_int(occ_dim(all, 2), &copies) && copies > 0 &&
                      occ_dim(joined, 1) == occ_times(occ_dim(all, 1), copies) &&
                      occ_dim(joined, 2) == occ_dim(all, 3) &&
                      occ_dim(joined, 3) == occ_dim(all, 4);
    return are_copies ? copies : 1;
}

/* Leaves `x` one of each of its heads, so that no copies are made, and gives the place in it. */
static occ_index place_of_head(occ_node *node, occ_value **x, occ_index batch) {
    occ_index place = batch_place(node, *x, 2, batch);
    occ_expr *copies = occ_size(node, head_copies(*x));
    if (occ_is(copies, 1))
        return place;
    occ_shape shape = occ_with(occ_shape_of(*x), 1, occ_div(occ_dim(*x, 1), copies));
    occ_index at = occ_index_over(node, shape);
    *x = occ_formula(node, at, occ_load(*x, occ_with(at, 1, occ_mul(at.at[1], copies))));
    return occ_with(place, 1, occ_div(place.at[1], copies));
}

static occ_arg *pass_attention_shape(occ_node *node, const attention_pattern *p,
                                     occ_expr *out_step) {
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
        OCC_MEMBER(attention_shape, scale, occ_real(node, OCC_FLOAT, p->scale)));
}

static occ_arg *reads_head(occ_node *node, occ_value *x, occ_index batch) {
    return x ? occ_reads_rows(x, batch_place(node, x, 2, batch)) : occ_reads(NULL);
}

/* Heads are stored side by side, as the node that joins them will want. */
static occ_value *attend(occ_node *node, attention_pattern *p) {
    int rank = occ_rank(p->result), heads = rank > 3 ? rank - 3 : rank - 2;
    int order[OCC_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = axis == heads ? rank - 2 : axis == rank - 2 ? heads : axis;
    occ_shape shape = occ_shape_of(p->result), stored = {0};
    occ_index batch = occ_index_over(node, occ_part(shape, 0, rank - 2)), place = {0};
    for (int axis = 0; axis < rank; axis++) {
        occ_append(&stored, shape.at[order[axis]]);
        occ_append(&place, order[axis] < batch.rank ? batch.at[order[axis]] : occ_size(node, 0));
    }
    occ_value *y = occ_tensor(node, OCC_FLOAT, stored);
    occ_index key_head = place_of_head(node, &p->keys, batch);
    occ_index value_head = place_of_head(node, &p->v, batch);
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
    attention_pattern found;
    occ_value *scores = occ_output(node, 0);
    if (occ_type_of(scores) != OCC_FLOAT || !match_attention(node, &found) ||
        !repays_kernel(node, scores, occ_dim(found.q, -1), TILE_WORK))
        return;
    if (found.hiding)
        found.hiding = mask_with_rows(node, found.hiding, occ_dim(found.keys, -1));
    if (found.mask)
        found.mask = mask_with_rows(node, found.mask, occ_dim(found.keys, -1));
    occ_replace(node, found.result, attend(node, &found));
}

void fuse_softmax(occ_node *node) {
    occ_value *old = occ_output(node, 0);
    if (!is_row_softmax(node) || !repays_kernel(node, old, occ_size(node, EXP_WORK), TILE_WORK))
        return;
    occ_value *x = as_float(node, occ_input(node, 0));
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_expr *rows = occ_product(node, occ_part(occ_shape_of(x), 0, occ_rank(x) - 1));
    call_in_parts(node, work_for(y, EXP_WORK), (occ_index){0}, &softmax_rows_kernel, occ_writes(y),
                  occ_reads(x), occ_pass(rows), occ_pass(occ_dim(x, -1)));
    replace_with_result(node, old, y);
}
