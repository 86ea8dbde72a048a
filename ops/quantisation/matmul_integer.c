#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void matmul_integer(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    product_terms terms = matmul_terms(node, a, b);
    occ_expr *left = centred(occ_load(a, terms.left),
                             matrix_parameter(node, occ_input(node, 2), a, &terms, true));
    occ_expr *right = centred(occ_load(b, terms.right),
                              matrix_parameter(node, occ_input(node, 3), b, &terms, false));
    occ_set_output(node, 0, occ_formula(node, terms.at, occ_sum(terms.over, occ_mul(left, right))));
}

OCC_PLUGIN({.schema = &onnx_MatMulInteger, .since = 10, .define = matmul_integer})
