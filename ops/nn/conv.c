#include <onnxcc/kit/products.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void conv(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2);
    product_terms terms = conv_terms(node, x, weights, bias);
    occ_expr *sum =
        occ_sum(terms.over, occ_mul(occ_load(x, terms.left), occ_load(weights, terms.right)));
    if (bias)
        sum = occ_add(sum, occ_load(bias, OCC_AXES(terms.at.at[1])));
    occ_set_output(node, 0, occ_formula(node, terms.at, sum));
}

OCC_PLUGIN({.schema = &onnx_Conv, .since = 1, .define = conv})
