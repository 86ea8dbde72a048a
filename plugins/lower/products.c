/* Gemm, MatMul and MatMulInteger. */
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/patterns.h>

#include "lower.h"

static occ_value *gemm_operand(occ_node *node, int position, const char *transposed) {
    occ_value *x = occ_input(node, position);
    return occ_attr_int(node, transposed) ? occ_build(node, "Transpose", 13, x) : x;
}

static occ_value *as_bias(occ_node *node, occ_value *row) {
    return row && occ_rank(row) > 1 ? occ_reshaped(node, row, OCC_AXES(occ_count(row))) : row;
}

/* alpha * a * b + beta * c, rounded only at the end. */
static occ_value *general_gemm(occ_node *node, product_layer layer, occ_value *c) {
    layer.sum.x = widened(node, layer.sum.x);
    layer.sum.w = widened(node, layer.sum.w);
    layer.sum.result = unclamped(occ_type_of(layer.sum.x));
    occ_value *product = build_product(node, &layer);
    occ_index at = occ_index_over(node, occ_shape_of(product));
    occ_expr *sum = occ_load(product, at);
    sum = occ_mul(sum, occ_like(sum, occ_attr_float(node, "alpha")));
    if (c)
        sum = occ_add(sum, occ_mul(occ_cast(occ_load_broadcast(c, at), occ_expr_type(sum)),
                                   occ_like(sum, occ_attr_float(node, "beta"))));
    return occ_formula(node, at, occ_cast(sum, occ_type_of(occ_output(node, 0))));
}

void lower_gemm(occ_node *node) {
    occ_value *y = occ_output(node, 0);
    if (!occ_is_float(occ_type_of(y)) || occ_rank(occ_input(node, 0)) != 2)
        return;
    product_layer layer = {
        {.x = gemm_operand(node, 0, "transA"), .w = gemm_operand(node, 1, "transB")}};
    layer.sum.narrow = narrow_weights_behind(node, layer.sum.w);
    double alpha = occ_attr_float(node, "alpha"), beta = occ_attr_float(node, "beta");
    occ_value *c = beta == 0 ? NULL : occ_input(node, 2);
    if (alpha != 1 || (c && (beta != 1 || !is_row_of(c, occ_dim(y, 1))))) {
        occ_replace(node, y, general_gemm(node, layer, c));
        return;
    }
    layer.sum.bias = as_bias(node, c);
    layer.sum.result = take_clamp(&y);
    occ_replace(node, y, build_product(node, &layer));
}

/* Moves `y` past the addition of a constant row, if one follows, and gives that row. */
static occ_value *take_bias(occ_value **y, occ_expr *columns) {
    occ_node *add = occ_type_of(*y) == OCC_FLOAT ? followed_by(*y, "Add") : NULL;
    occ_value *bias = add ? other_operand(add, *y) : NULL;
    if (!is_row_of(bias, columns) || !occ_is_constant(bias) || occ_has_attr(add, "axis") ||
        !same_shape(*y, occ_output(add, 0)))
        return NULL;
    *y = occ_output(add, 0);
    return bias;
}

void lower_matmul(occ_node *node) {
    occ_value *w = occ_input(node, 1), *y = occ_output(node, 0);
    if (!occ_is_float(occ_type_of(y)))
        return;
    product_layer layer = {{.x = occ_input(node, 0), .w = w}};
    if (occ_rank(w) > 1)
        layer.sum.bias = as_bias(node, take_bias(&y, occ_dim(w, -1)));
    if (occ_rank(w) == 2)
        layer.sum.narrow = narrow_weights_behind(node, w);
    layer.sum.result = take_clamp(&y);
    occ_replace(node, y, build_product(node, &layer));
}

void lower_matmul_integer(occ_node *node) {
    occ_value *w = occ_input(node, 1);
    product_layer layer;
    if (occ_rank(w) == 2 && read_codes(node, occ_dim(w, 1), &layer.sum))
        occ_replace(node, occ_output(node, 0), build_product(node, &layer));
}
