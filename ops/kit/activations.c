#include <onnxcc/kit/activations.h>

static occ_expr *scaled(occ_expr *x, double factor) {
    return occ_mul(x, occ_like(x, factor));
}

occ_expr *leaky_relu(occ_expr *x, occ_expr *slope) {
    return occ_select(occ_less(x, occ_like(x, 0)), occ_mul(x, slope), x);
}

occ_expr *thresholded_relu(occ_expr *x, double threshold) {
    return occ_select(occ_less(occ_like(x, threshold), x), x, occ_like(x, 0));
}

occ_expr *elu(occ_expr *x, double alpha) {
    return occ_select(occ_less(x, occ_like(x, 0)), scaled(occ_unary(OCC_EXPM1, x), alpha), x);
}

/* Where the power overflows, the quotient is 0, as it should be. */
occ_expr *sigmoid(occ_expr *x) {
    return occ_div(occ_like(x, 1), occ_plus(occ_exp(occ_neg(x)), 1));
}

occ_expr *hard_sigmoid(occ_expr *x, double alpha, double beta) {
    return occ_clamp(occ_add(scaled(x, alpha), occ_like(x, beta)), occ_like(x, 0), occ_like(x, 1));
}

/* The power is never above 1, so it cannot overflow. */
occ_expr *softplus(occ_expr *x) {
    return occ_add(occ_max(x, occ_like(x, 0)), occ_unary(OCC_LOG1P, occ_exp(occ_neg(occ_abs(x)))));
}

occ_expr *softsign(occ_expr *x) {
    return occ_div(x, occ_plus(occ_abs(x), 1));
}

occ_expr *gelu(occ_expr *x, bool by_tanh) {
    const double root_of_half = 0.70710678118654752, root_of_two_over_pi = 0.79788456080286536;
    occ_expr *cubic = occ_add(x, scaled(occ_mul(occ_mul(x, x), x), 0.044715));
    occ_expr *curve = by_tanh ? occ_unary(OCC_TANH, scaled(cubic, root_of_two_over_pi))
                              : occ_unary(OCC_ERF, scaled(x, root_of_half));
    return occ_mul(scaled(x, 0.5), occ_plus(curve, 1));
}
