#include <onnxcc/kit/products.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void conv_transpose(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2);
    window shape = conv_transpose_window(node, x, weights, bias);
    product_terms terms = spread_terms(node, x, weights, &shape, occ_attr_int(node, "group"));
    occ_expr *sum =
        sum_of_terms(&terms, occ_mul(occ_load(x, terms.left), occ_load(weights, terms.right)));
    if (bias)
        sum = occ_add(sum, occ_load(bias, OCC_AXES(terms.at.at[1])));
    occ_set_output(node, 0, occ_formula(node, terms.at, sum));
}

OCC_PLUGIN({.schema = &onnx_ConvTranspose, .since = 1, .define = conv_transpose})
