#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

enum { X, X_SCALE, X_ZERO_POINT, W, W_SCALE, W_ZERO_POINT, BIAS = 8 };

static void qlinear_conv(occ_node *node) {
    occ_value *x = occ_input(node, X), *weights = occ_input(node, W), *bias = occ_input(node, BIAS);
    product_terms terms = conv_terms(node, x, weights, bias);
    occ_expr *left =
        centred(occ_load(x, terms.left), occ_scalar(node, occ_input(node, X_ZERO_POINT)));
    occ_expr *right =
        centred(occ_load(weights, terms.right),
                filter_parameter(node, occ_input(node, W_ZERO_POINT), weights, &terms));
    occ_expr *sum = occ_sum(terms.over, occ_mul(left, right));
    if (bias)
        sum = occ_add(sum, occ_load(bias, OCC_AXES(terms.at.at[1])));
    occ_expr *y = requantised(node, sum, occ_scalar(node, occ_input(node, X_SCALE)),
                              filter_parameter(node, occ_input(node, W_SCALE), weights, &terms));
    occ_set_output(node, 0, occ_formula(node, terms.at, y));
}

OCC_PLUGIN({.schema = &onnx_QLinearConv, .since = 10, .define = qlinear_conv})
