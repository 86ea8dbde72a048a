#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

enum { A = 0, B = 3 }; /* each is followed by its scale and its zero point */

static occ_expr *parameter_of(occ_node *node, const product_terms *terms, int operand, int which) {
    return matrix_parameter(node, occ_input(node, operand + which), occ_input(node, operand), terms,
                            operand == A);
}

static void qlinear_matmul(occ_node *node) {
    occ_value *a = occ_input(node, A), *b = occ_input(node, B);
    product_terms terms = matmul_terms(node, a, b);
    occ_expr *left = centred(occ_load(a, terms.left), parameter_of(node, &terms, A, 2));
    occ_expr *right = centred(occ_load(b, terms.right), parameter_of(node, &terms, B, 2));
    occ_type type = occ_expr_type(left) == occ_expr_type(right) ? occ_expr_type(left) : OCC_FLOAT;
    occ_expr *sum = occ_sum(terms.over, occ_mul(occ_cast(left, type), occ_cast(right, type)));
    occ_expr *y =
        requantised(node, sum, parameter_of(node, &terms, A, 1), parameter_of(node, &terms, B, 1));
    occ_set_output(node, 0, occ_formula(node, terms.at, y));
}

OCC_PLUGIN({.schema = &onnx_QLinearMatMul, .since = 10, .define = qlinear_matmul})
