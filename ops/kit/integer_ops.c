#include <onnxcc/kit/integer_ops.h>

#include <math.h>

fixed_point fixed_point_of(double factor) {
    enum { LONGEST_SHIFT = 62 };
    int exponent;
    (void)frexp(factor, &exponent);
    int shift = 31 - exponent < LONGEST_SHIFT ? 31 - exponent : LONGEST_SHIFT;
    return (fixed_point){(int32_t)fmin(round(ldexp(factor, shift)), INT32_MAX), shift};
}

occ_value *signed_codes(occ_node *node, occ_value *codes) {
    if (occ_type_of(codes) == OCC_INT8)
        return codes;
    occ_index at = occ_index_over(node, occ_shape_of(codes));
    occ_expr *code = occ_plus(occ_cast(occ_load(codes, at), OCC_INT32), INT8_MIN);
    return occ_formula(node, at, occ_cast(code, OCC_INT8));
}

int shift_for_sum(double a_factor, double b_factor) {
    int exponent;
    (void)frexp(fmax(fabs(a_factor) + fabs(b_factor), 0x1p-8), &exponent);
    return 22 - exponent;
}
