#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Padding stands for the zero point, so it adds nothing. */
static void conv_integer(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1),
              *zero_point = occ_input(node, 2);
    product_terms terms = conv_terms(node, x, weights, NULL);
    occ_expr *left =
        centred(occ_load(x, terms.left), zero_point ? occ_scalar(node, zero_point) : NULL);
    occ_expr *right = centred(occ_load(weights, terms.right),
                              filter_parameter(node, occ_input(node, 3), weights, &terms));
    occ_set_output(node, 0, occ_formula(node, terms.at, occ_sum(terms.over, occ_mul(left, right))));
}

OCC_PLUGIN({.schema = &onnx_ConvInteger, .since = 10, .define = conv_integer})
