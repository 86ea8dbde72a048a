/* IntegerConv as a formula: what the targets' kernels are tested against. */
#include "common/quantise.h"
#include "integer.h"

static occ_expr *fixed_point_part(occ_node *node, occ_value *factors, occ_index filter,
                                  bool is_shift) {
    const float *real = occ_constant_data(factors);
    int count = occ_length(node, factors);
    int32_t *parts = occ_allocate(node, (size_t)count, sizeof *parts);
    for (int i = 0; i < count; i++)
        parts[i] = is_shift ? fixed_point_of(real[i]).shift : fixed_point_of(real[i]).multiplier;
    occ_value *all = occ_constant(node, OCC_INT32, occ_shape_of(factors), parts);
    return occ_load(is_shift ? occ_converted(node, all, OCC_UINT8) : all, filter);
}

void integer_conv(occ_node *node) {
    occ_value *x = occ_input(node, INTEGER_CONV_X), *w = occ_input(node, INTEGER_CONV_W);
    occ_value *bias = occ_input(node, INTEGER_CONV_BIAS);
    occ_value *factors = occ_input(node, INTEGER_CONV_FACTORS);
    product_terms terms = conv_terms(node, x, w, bias);
    occ_expr *left =
        occ_plus(centred(occ_load(x, terms.left), NULL), -occ_attr_int(node, "x_zero"));
    occ_expr *right =
        centred(occ_load(w, terms.right),
                filter_parameter(node, occ_input(node, INTEGER_CONV_W_ZERO), w, &terms));
    occ_index filter = OCC_AXES(terms.at.at[1]);
    occ_expr *sum = occ_add(occ_sum(terms.over, occ_mul(left, right)), occ_load(bias, filter));
    occ_expr *scaled = occ_mul(occ_cast(sum, OCC_INT64),
                               occ_cast(fixed_point_part(node, factors, filter, false), OCC_INT64));
    occ_expr *shift = fixed_point_part(node, factors, filter, true);
    occ_set_output(node, 0,
                   occ_formula(node, terms.at, nearest_code(requested_of(node), scaled, shift)));
}
