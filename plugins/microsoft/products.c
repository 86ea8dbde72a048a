/* Products of 8-bit codes. */
#include "operators.h"

void matmul_integer_to_float(occ_node *node) {
    quantised a = {occ_input(node, 0), wide_input(node, 2), occ_input(node, 4)};
    quantised b = {occ_input(node, 1), wide_input(node, 3), occ_input(node, 5)};
    occ_value *y = real_product(node, a, b);
    set_result(node, 0, plus(node, y, wide_input(node, 6)), occ_type_of(occ_input(node, 2)));
}

void dynamic_quantise_matmul(occ_node *node) {
    quantised b = {occ_input(node, 1), occ_input(node, 2), occ_input(node, 3)};
    occ_value *y = real_product(node, quantised_dynamically(node, occ_input(node, 0)), b);
    occ_set_output(node, 0, plus(node, y, occ_input(node, 4)));
}

static quantised matrix_at(occ_node *node, const char *name, int position, const char *flip) {
    occ_value *codes = occ_input(node, position);
    check_rank(node, name, codes, 2);
    if (occ_attr_int(node, flip))
        codes = occ_transposed(node, codes, (const int[]){1, 0});
    return (quantised){codes, occ_input(node, position + 1), occ_input(node, position + 2)};
}

static occ_value *real_matrix(occ_node *node, quantised x) {
    return occ_build(node, "DequantizeLinear", 13, x.codes, x.scale, x.zero_point);
}

/* C is in the units of the integer sums. */
void quantised_gemm(occ_node *node) {
    enum { A = 0, B = 3, C = 6, Y_SCALE, Y_ZERO_POINT };
    quantised a = matrix_at(node, "A", A, "transA"), b = matrix_at(node, "B", B, "transB");
    a.scale = occ_fill(node, (occ_shape){0}, occ_scalar(node, a.scale));
    double alpha = occ_attr_float(node, "alpha");
    occ_value *bias = occ_converted(node, occ_input(node, C), OCC_FLOAT);
    if (bias)
        bias = occ_build(node, "Mul", 14, bias, occ_build(node, "Mul", 14, a.scale, b.scale));
    if (!occ_input(node, Y_SCALE)) {
        occ_set_output(node, 0, times(node, plus(node, real_product(node, a, b), bias), alpha));
        return;
    }
    occ_value *left = real_matrix(node, a), *right = real_matrix(node, b);
    const char *op = occ_format(node, "Gemm<alpha = %.9g, beta = %.9g>", alpha, alpha);
    occ_set_output(node, 0,
                   occ_build(node, "QuantizeLinear", 13, occ_build(node, op, 13, left, right, bias),
                             occ_input(node, Y_SCALE), occ_input(node, Y_ZERO_POINT)));
}
