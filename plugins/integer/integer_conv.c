/* IntegerConv as a formula: what the targets' kernels are tested against. */
#include "common/quantise.h"
#include "integer.h"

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
    occ_expr *scaled =
        occ_mul(occ_cast(sum, OCC_INT64),
                occ_cast(occ_load(multipliers_of(node, factors), filter), OCC_INT64));
    occ_expr *shift = occ_load(shifts_of(node, factors), filter);
    occ_set_output(node, 0,
                   occ_formula(node, terms.at, nearest_code(requested_of(node), scaled, shift)));
}
