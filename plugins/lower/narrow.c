/* Layers whose result is only read in one row, as under --last, compute just that row. */
#include <onnxcc/memory.h>

#include "lower.h"

/* The row of `x` that broadcasting pairs with row `index` of `y`. `axis` counts from the end. */
static occ_value *one_row(occ_node *node, occ_value *x, const occ_value *y, int axis,
                          occ_expr *index) {
    if (!x || occ_rank(x) < -axis || occ_is(occ_dim(x, axis), 1))
        return x;
    if (occ_dim(x, axis) != occ_dim(y, axis))
        index = occ_select(occ_equals(occ_dim(x, axis), 1), occ_size(node, 0), index);
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, occ_size(node, 1)));
    return occ_formula(node, at, occ_load(x, occ_with(at, axis, index)));
}

static void replace_with_row(occ_node *node, occ_value *y, occ_value *row) {
    occ_index at = occ_index_over(node, occ_shape_of(y)), from = at;
    for (int axis = 0; axis < at.rank; axis++)
        if (occ_dim(row, axis) != occ_dim(y, axis))
            from.at[axis] = occ_size(node, 0);
    occ_replace(node, y, occ_formula(node, at, occ_load(row, from)));
}

void narrow_product(occ_node *node) {
    product_layer layer = product_layer_of(node);
    occ_value *y = occ_output(node, 0), *whole = layer.sum.x;
    if (occ_rank(whole) < 2 || occ_rank(layer.sum.w) < 2)
        return;
    /* With one matrix of weights, the batches are just more rows. */
    for (int axis = occ_rank(layer.sum.w) == 2 ? -occ_rank(y) : -2; axis < -1; axis++)
        if (occ_only_index_read(y, axis))
            layer.sum.x = one_row(node, layer.sum.x, y, axis, occ_only_index_read(y, axis));
    if (layer.sum.x != whole)
        replace_with_row(node, y, build_product(node, &layer));
}

void narrow_attention(occ_node *node) {
    attention_layer layer = attention_layer_of(node);
    occ_value *y = occ_output(node, 0);
    occ_expr *query = occ_only_index_read(y, -2);
    occ_value **by_query[] = {&layer.q, &layer.hiding, &layer.mask, &layer.spans};
    for (size_t i = 0; query && i < sizeof by_query / sizeof *by_query; i++)
        *by_query[i] = one_row(node, *by_query[i], y, -2, query);
    if (query)
        replace_with_row(node, y, build_attention(node, &layer));
}
