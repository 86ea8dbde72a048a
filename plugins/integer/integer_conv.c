/* IntegerConv as a formula: what the targets' kernels are tested against. */
#include <onnxcc/kit/quantise.h>

#include "integer.h"

typedef struct {
    occ_value *multipliers, *shifts;
} fixed_points;

static fixed_points fixed_points_of(occ_node *node, occ_value *factors) {
    const float *real = occ_constant_data(factors);
    int count = occ_length(node, factors);
    int32_t *multipliers = occ_allocate(node, (size_t)count, sizeof *multipliers);
    uint8_t *shifts = occ_allocate(node, (size_t)count, sizeof *shifts);
    for (int i = 0; i < count; i++) {
        fixed_point factor = fixed_point_of(real[i]);
        multipliers[i] = factor.multiplier;
        shifts[i] = (uint8_t)factor.shift;
    }
    return (fixed_points){occ_constant(node, OCC_INT32, occ_shape_of(factors), multipliers),
                          occ_constant(node, OCC_UINT8, occ_shape_of(factors), shifts)};
}

void integer_conv(occ_node *node) {
    occ_value *x = occ_input(node, INTEGER_CONV_X), *w = occ_input(node, INTEGER_CONV_W);
    occ_value *bias = occ_input(node, INTEGER_CONV_BIAS);
    fixed_points factors = fixed_points_of(node, occ_input(node, INTEGER_CONV_FACTORS));
    product_terms terms = conv_terms(node, x, w, bias);
    occ_expr *left =
        occ_plus(centred(occ_load(x, terms.left), NULL), -occ_attr_int(node, "x_zero"));
    occ_expr *right =
        centred(occ_load(w, terms.right),
                filter_parameter(node, occ_input(node, INTEGER_CONV_W_ZERO), w, &terms));
    occ_index filter = OCC_AXES(terms.at.at[1]);
    occ_expr *sum = occ_add(occ_sum(terms.over, occ_mul(left, right)), occ_load(bias, filter));
    occ_expr *scaled = occ_mul(occ_cast(sum, OCC_INT64),
                               occ_cast(occ_load(factors.multipliers, filter), OCC_INT64));
    occ_expr *shift = occ_load(factors.shifts, filter);
    occ_set_output(node, 0,
                   occ_formula(node, terms.at, nearest_code(requested_of(node), scaled, shift)));
}
