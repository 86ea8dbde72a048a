#include <onnxcc/kit/indexing.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/pairs.h>

occ_index element_target(occ_node *node, occ_value *data, occ_value *indices, occ_index at) {
    int along = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(data));
    check_rank(node, "indices", indices, occ_rank(data));
    for (int axis = 0; axis < occ_rank(data); axis++)
        if (axis != along)
            occ_require(
                node, occ_less_equal(occ_dim(indices, axis), occ_dim(data, axis)),
                "indices %s is larger than data %s on axis %d, which is not the one indexed",
                occ_describe(indices), occ_describe(data), axis);
    return occ_with(at, along, checked_from_end(occ_load(indices, at), occ_dim(data, along)));
}

named_slices slices_named_by(occ_node *node, occ_value *data, occ_value *indices, int batch_axes,
                             int shortest_tuple) {
    int rank = occ_rank(data), listing = occ_rank(indices) - 1;
    int64_t length = 0;
    if (!occ_known_int(occ_dim(indices, -1), &length))
        occ_refuse(node,
                   "the last axis of indices %s decides a rank, so it must be fixed\n"
                   "hint: fix its size with --dim or --input-shape",
                   occ_describe(indices));
    if (length < shortest_tuple || length > rank - batch_axes)
        occ_refuse(node, "the last axis of indices %s must be from %d to %d, to suit data %s",
                   occ_describe(indices), shortest_tuple, rank - batch_axes, occ_describe(data));
    for (int axis = 0; axis < batch_axes; axis++)
        occ_require(node, occ_equal(occ_dim(data, axis), occ_dim(indices, axis)),
                    "data %s and indices %s differ on the batch axis %d", occ_describe(data),
                    occ_describe(indices), axis);

    named_slices slices = {
        .shape = occ_join(occ_part(occ_shape_of(indices), 0, listing),
                          occ_part(occ_shape_of(data), batch_axes + (int)length, rank))};
    slices.at = occ_index_over(node, slices.shape);
    slices.target = occ_part(slices.at, 0, batch_axes);
    for (int i = 0; i < length; i++) {
        occ_expr *index = occ_load(
            indices, occ_join(occ_part(slices.at, 0, listing), OCC_AXES(occ_size(node, i))));
        occ_append(&slices.target, checked_from_end(index, occ_dim(data, batch_axes + i)));
    }
    slices.target = occ_join(slices.target, occ_part(slices.at, listing, slices.at.rank));
    return slices;
}

occ_value *writable_copy(occ_node *node, occ_value *x) {
    occ_value *y = occ_tensor(node, occ_type_of(x), occ_shape_of(x));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_assign(node, at, y, at, occ_load(x, at));
    return y;
}

typedef struct {
    occ_index loops, target;
} updates;

static occ_value *accumulated(occ_node *node, occ_value *start, const updates *each, occ_op op,
                              occ_expr *update) {
    occ_value *y = writable_copy(node, start);
    occ_assign(node, each->loops, y, each->target,
               occ_binary(op, occ_load(y, each->target), update));
    return y;
}

/* Rounds down, where OCC_DIV would round an integer towards zero. */
static occ_expr *share_of(occ_expr *x, occ_expr *count) {
    occ_expr *quotient = occ_div(x, count);
    if (occ_is_float(occ_expr_type(x)))
        return quotient;
    occ_expr *rounded_up = occ_less(occ_binary(OCC_REM, x, count), occ_like(x, 0));
    return occ_sub(quotient, occ_cast(rounded_up, occ_expr_type(x)));
}

/* The sum of part(x, count) over each element and its updates. */
static occ_value *sum_of_parts(occ_node *node, occ_value *data, const updates *each,
                               occ_expr *update, occ_value *counts,
                               occ_expr *(*part)(occ_expr *, occ_expr *)) {
    occ_type wide = occ_type_of(counts);
    occ_index at = occ_index_over(node, occ_shape_of(data));
    occ_value *own =
        occ_formula(node, at, part(occ_cast(occ_load(data, at), wide), occ_load(counts, at)));
    return accumulated(node, own, each, OCC_ADD,
                       part(occ_cast(update, wide), occ_load(counts, each->target)));
}

/* Each term is divided before it is added, so that no sum overflows. */
static occ_value *averaged(occ_node *node, occ_value *data, const updates *each, occ_expr *update) {
    occ_type type = occ_type_of(data);
    if (!occ_is_float(type) && !occ_is_integer(type))
        occ_refuse(node, "data %s has no mean", occ_describe(data));
    occ_type wide = occ_is_float(type) ? OCC_DOUBLE : occ_is_signed(type) ? OCC_INT64 : OCC_UINT64;
    occ_expr *one = occ_integer(node, wide, 1);
    occ_value *counts =
        accumulated(node, occ_fill(node, occ_shape_of(data), one), each, OCC_ADD, one);
    occ_index at = occ_index_over(node, occ_shape_of(data));
    occ_expr *mean = occ_load(sum_of_parts(node, data, each, update, counts, share_of), at);
    if (occ_is_integer(type)) {
        occ_value *remainders = sum_of_parts(node, data, each, update, counts, occ_mod);
        mean = occ_add(mean, occ_div(occ_load(remainders, at), occ_load(counts, at)));
    }
    return occ_formula(node, at, occ_cast(mean, type));
}

/* A product needs both old parts, so its real part waits in a third place while the other is set.
 */
static occ_value *complex_products(occ_node *node, occ_value *pairs, const updates *each,
                                   occ_value *factors) {
    int last = each->target.rank;
    occ_expr *two = occ_size(node, 2), *three = occ_size(node, 3), *old[3], *factor[2];
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(pairs), last, three));
    occ_value *y = writable_copy(
        node,
        occ_formula(node, at, occ_load(pairs, occ_with(at, last, occ_mod(at.at[last], two)))));
    for (int i = 0; i < 3; i++)
        old[i] = occ_load(y, occ_join(each->target, OCC_AXES(occ_size(node, i))));
    for (int i = 0; i < 2; i++)
        factor[i] = occ_load(factors, occ_join(each->loops, OCC_AXES(occ_size(node, i))));
    occ_expr *stages[] = {occ_sub(occ_mul(old[0], factor[0]), occ_mul(old[1], factor[1])),
                          occ_add(occ_mul(old[0], factor[1]), occ_mul(old[1], factor[0])), old[2]};
    occ_index stage = occ_index_over(node, OCC_AXES(three));
    occ_assign(node, occ_join(each->loops, stage), y,
               occ_join(each->target, OCC_AXES(occ_sub(two, stage.at[0]))),
               occ_pick(stage.at[0], 3, stages));
    at = occ_index_over(node, occ_shape_of(pairs));
    return occ_formula(node, at, occ_load(y, at));
}

static occ_value *accumulated_complex(occ_node *node, occ_value *data, const updates *each,
                                      occ_op op, occ_expr *update) {
    if (op != OCC_ADD && op != OCC_MUL)
        occ_refuse(node, "data %s has no order, so reduction cannot be min or max",
                   occ_describe(data));
    occ_value *pairs = as_pairs(node, data),
              *operands = as_pairs(node, occ_formula(node, each->loops, update));
    if (op == OCC_MUL)
        return from_pairs(node, complex_products(node, pairs, each, operands));
    occ_index part = occ_index_over(node, OCC_AXES(occ_size(node, 2)));
    updates by_parts = {occ_join(each->loops, part), occ_join(each->target, part)};
    return from_pairs(node,
                      accumulated(node, pairs, &by_parts, op, occ_load(operands, by_parts.loops)));
}

occ_value *scattered(occ_node *node, occ_value *data, occ_index loops, occ_index target,
                     occ_expr *update) {
    enum { NONE, MEAN = 5 };
    static const occ_op on_numbers[] = {[1] = OCC_ADD, OCC_MUL, OCC_MAX, OCC_MIN};
    static const occ_op on_truths[] = {[1] = OCC_OR, OCC_AND, OCC_OR, OCC_AND};
    const char *choices = occ_opset(node) >= 29   ? "none|add|mul|max|min|mean"
                          : occ_opset(node) >= 18 ? "none|add|mul|max|min"
                                                  : "none|add|mul";
    int reduction = occ_attr_choice(node, "reduction", choices);
    updates each = {loops, target};
    if (reduction == MEAN)
        return averaged(node, data, &each, update);
    if (reduction != NONE && holds_complex(data))
        return accumulated_complex(node, data, &each, on_numbers[reduction], update);
    if (reduction != NONE)
        return accumulated(node, data, &each,
                           (occ_type_of(data) == OCC_BOOL ? on_truths : on_numbers)[reduction],
                           update);
    occ_value *y = writable_copy(node, data);
    occ_assign(node, loops, y, target, update);
    return y;
}
