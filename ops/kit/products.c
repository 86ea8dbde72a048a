#include <onnxcc/kit/products.h>

occ_expr *sum_of_terms(const product_terms *terms, occ_expr *product) {
    return occ_sum(terms->over, terms->exists
                                    ? occ_select(terms->exists, product, occ_like(product, 0))
                                    : product);
}

static occ_shape batch_of(const occ_value *x) {
    return occ_part(occ_shape_of(x), 0, occ_rank(x) - 2);
}

/* A vector has no row or column of its own, and gives the result none. */
product_terms matmul_terms(occ_node *node, occ_value *a, occ_value *b) {
    if (occ_rank(a) == 0 || occ_rank(b) == 0)
        occ_refuse(node, "the inputs %s and %s must each have an axis", occ_describe(a),
                   occ_describe(b));
    bool has_rows = occ_rank(a) > 1, has_columns = occ_rank(b) > 1;
    occ_expr *depth =
        occ_same(node, occ_dim(a, -1), occ_dim(b, has_columns ? -2 : -1),
                 "the columns of %s do not match the rows of %s", occ_describe(a), occ_describe(b));
    occ_index batch = occ_index_over(node, occ_broadcast_shapes(node, batch_of(a), batch_of(b)));
    occ_index row = occ_index_over(node, has_rows ? OCC_AXES(occ_dim(a, -2)) : (occ_shape){0});
    occ_index column =
        occ_index_over(node, has_columns ? OCC_AXES(occ_dim(b, -1)) : (occ_shape){0});
    occ_index inner = occ_index_over(node, OCC_AXES(depth));

    occ_index in_a = occ_join(occ_stretched(batch_of(a), batch), occ_join(row, inner));
    occ_index in_b = occ_join(occ_stretched(batch_of(b), batch), occ_join(inner, column));
    return (product_terms){occ_join(batch, occ_join(row, column)), inner, in_a, in_b, NULL};
}

product_terms window_terms(occ_node *node, occ_value *x, occ_value *weights, const window *shape,
                           int64_t groups) {
    occ_expr *filters = occ_dim(weights, 0), *depth = occ_dim(weights, 1);
    occ_index at = occ_index_over(node, occ_join(OCC_AXES(occ_dim(x, 0), filters), shape->output));
    occ_expr *filter = at.at[1], *within_group = occ_index_over(node, OCC_AXES(depth)).at[0];
    occ_expr *group = occ_div(filter, occ_div(filters, occ_size(node, groups)));
    occ_expr *channel = occ_add(occ_mul(group, depth), within_group);

    window_taps taps = taps_inside(node, shape, occ_part(at, 2, at.rank));
    return (product_terms){.at = at,
                           .over = occ_join(OCC_AXES(within_group), taps.over),
                           .left = occ_join(OCC_AXES(at.at[0], channel), taps.source),
                           .right = occ_join(OCC_AXES(filter, within_group), taps.tap)};
}

/* Each output gathers from the inputs whose spread-out kernel covers it. */
product_terms spread_terms(occ_node *node, occ_value *x, occ_value *weights, const window *shape,
                           int64_t groups) {
    occ_expr *filters = occ_dim(weights, 1);
    occ_expr *channels = occ_div(occ_dim(weights, 0), occ_size(node, groups));
    occ_index at = occ_index_over(
        node, occ_join(OCC_AXES(occ_dim(x, 0), occ_times(filters, groups)), shape->output));
    occ_index over = occ_index_over(node, OCC_AXES(channels));
    occ_expr *channel = occ_add(occ_mul(occ_div(at.at[1], filters), channels), over.at[0]);
    spread_taps taps = taps_reaching(node, shape, occ_part(at, 2, at.rank));
    return (product_terms){.at = at,
                           .over = occ_join(over, taps.over),
                           .left = occ_join(OCC_AXES(at.at[0], channel), taps.source),
                           .right =
                               occ_join(OCC_AXES(channel, occ_mod(at.at[1], filters)), taps.tap),
                           .exists = taps.exists};
}

product_terms conv_terms(occ_node *node, occ_value *x, occ_value *weights, occ_value *bias) {
    window shape = conv_window(node, x, weights, bias);
    return window_terms(node, x, weights, &shape, occ_attr_int(node, "group"));
}
