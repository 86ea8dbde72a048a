#include <onnxcc/kit/products.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void matmul(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    product_terms terms = matmul_terms(node, a, b);
    occ_expr *product = occ_mul(occ_load(a, terms.left), occ_load(b, terms.right));
    occ_set_output(node, 0, occ_formula(node, terms.at, occ_sum(terms.over, product)));
}

OCC_PLUGIN({.schema = &onnx_MatMul, .since = 1, .define = matmul})
