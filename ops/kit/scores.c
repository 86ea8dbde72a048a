#include <onnxcc/kit/scores.h>

occ_value *feature_rows(occ_node *node, int position, occ_type type) {
    occ_value *x = occ_converted(node, occ_input(node, position), type);
    if (occ_rank(x) < 1 || occ_rank(x) > 2)
        occ_refuse(node, "the features must have rank 1 or 2, but are %s",
                   occ_describe(occ_input(node, position)));
    return occ_rank(x) == 2 ? x : occ_reshaped(node, x, OCC_AXES(occ_size(node, 1), occ_count(x)));
}

occ_value *shaped_attribute(occ_node *node, const char *name, occ_shape shape) {
    occ_value *list = occ_attr_constant(node, name);
    if (!list)
        occ_refuse(node, "the attribute '%s' is missing", name);
    occ_require(node, occ_equal(occ_count(list), occ_product(node, shape)),
                "the attribute '%s' must fill the shape %s, but its length is %s", name,
                occ_show_shape(node, shape), occ_show(occ_count(list)));
    return occ_reshaped(node, list, shape);
}

occ_expr *feature_value(occ_node *node, const char *name, occ_value *list, occ_value *x,
                        occ_index at) {
    if (occ_is(occ_count(list), 1))
        return occ_element(list, 0);
    if (at.rank == 0)
        occ_refuse(node, "%s must be one value for the scalar %s", name, occ_describe(x));
    occ_require(node, occ_equal(occ_count(list), occ_dim(x, -1)),
                "%s must be one value, or one for each feature of %s, but there are %s", name,
                occ_describe(x), occ_show(occ_count(list)));
    return occ_load(list, OCC_AXES(at.at[at.rank - 1]));
}

occ_value *products_with(occ_node *node, occ_value *x, const char *name, occ_expr *count) {
    occ_expr *width = occ_div(occ_size(node, occ_attr_floats(node, name).count), count);
    occ_require(node, occ_equal(width, occ_dim(x, 1)),
                "the attribute '%s' is for %s features, but the input is %s", name, occ_show(width),
                occ_describe(occ_input(node, 0)));
    return occ_build(node, "Gemm<transB = 1>", 13, x,
                     shaped_attribute(node, name, OCC_AXES(count, width)));
}

occ_value *linear_scores(occ_node *node, occ_expr *count) {
    occ_value *products =
        products_with(node, feature_rows(node, 0, OCC_FLOAT), "coefficients", count);
    if (occ_attr_floats(node, "intercepts").count == 0)
        return products;
    return occ_build(node, "Add", 14, products,
                     shaped_attribute(node, "intercepts", OCC_AXES(count)));
}

score_transform named_transform(occ_node *node) {
    return (score_transform)occ_attr_choice(node, "post_transform",
                                            "NONE|SOFTMAX|LOGISTIC|SOFTMAX_ZERO|PROBIT");
}

/* By Winitzki's approximation of the inverse error function, which ONNX's reference uses. */
static occ_expr *probit(occ_expr *p) {
    const double a = 0.147, pi = 3.14159;
    occ_expr *x = occ_plus(occ_times(p, 2), -1);
    occ_expr *logarithm = occ_log(occ_mul(occ_plus(occ_neg(x), 1), occ_plus(x, 1)));
    occ_expr *v = occ_add(occ_like(x, 2 / (pi * a)), occ_mul(logarithm, occ_like(x, 0.5)));
    occ_expr *root = occ_sqrt(occ_sub(occ_mul(v, v), occ_div(logarithm, occ_like(x, a))));
    occ_expr *size = occ_sqrt(occ_times(occ_sub(root, v), 2));
    return occ_select(occ_less(x, occ_like(x, 0)), occ_neg(size), size);
}

/* A softmax in which scores of zero stay zero. */
static occ_value *softmax_zero(occ_node *node, occ_value *scores) {
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_expr *score = occ_load(scores, at);
    occ_expr *is_zero = occ_less_equal(occ_abs(score), occ_like(score, 1e-7));
    occ_value *rest =
        occ_formula(node, at, occ_select(is_zero, occ_lowest(node, occ_type_of(scores)), score));
    occ_expr *share = occ_load(occ_build(node, "Softmax", 13, rest), at);
    return occ_formula(node, at, occ_select(is_zero, occ_like(score, 0), share));
}

occ_value *transformed(occ_node *node, occ_value *scores, score_transform transform) {
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    switch (transform) {
    case SOFTMAX: return occ_build(node, "Softmax", 13, scores);
    case LOGISTIC: return occ_build(node, "Sigmoid", 13, scores);
    case SOFTMAX_ZERO: return softmax_zero(node, scores);
    case PROBIT: return occ_formula(node, at, probit(occ_load(scores, at)));
    default: return scores;
    }
}

occ_value *both_classes(occ_node *node, occ_value *scores, double total) {
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(scores, 0), occ_size(node, 2)));
    occ_expr *second = occ_load(scores, occ_with(at, 1, occ_size(node, 0)));
    return occ_formula(
        node, at,
        occ_select(occ_equals(at.at[1], 0), occ_sub(occ_like(second, total), second), second));
}

occ_value *best_labels(occ_node *node, occ_value *labels, occ_value *scores) {
    occ_require(node, occ_equal(occ_count(labels), occ_dim(scores, 1)),
                "there are %s class labels, but scores for %s classes", occ_show(occ_count(labels)),
                occ_show(occ_dim(scores, 1)));
    return occ_build(node, "Gather", 13, labels,
                     occ_build(node, "ArgMax<axis = 1, keepdims = 0>", 13, scores));
}
