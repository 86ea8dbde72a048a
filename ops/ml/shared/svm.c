#include "svm.h"

typedef enum { LINEAR, POLYNOMIAL, RADIAL, SIGMOID } kernel_function;

static kernel_function kernel_type(occ_node *node) {
    return (kernel_function)occ_attr_choice(node, "kernel_type", "LINEAR|POLY|RBF|SIGMOID");
}

void check_svm_attributes(occ_node *node) {
    (void)kernel_type(node);
    int parameters = occ_attr_floats(node, "kernel_params").count;
    if (parameters != 0 && parameters != 3)
        occ_refuse(node, "kernel_params has %s, but must be gamma, coef0 and degree",
                   occ_plural(node, parameters, "value", "values"));
    if (occ_attr_floats(node, "prob_a").count != occ_attr_floats(node, "prob_b").count)
        occ_refuse(node, "prob_a and prob_b differ in length");
}

static occ_expr *squared_distance(occ_node *node, occ_value *x, occ_index at, occ_expr *count) {
    occ_expr *width =
        occ_div(occ_size(node, occ_attr_floats(node, "support_vectors").count), count);
    occ_value *vectors = shaped_attribute(node, "support_vectors", OCC_AXES(count, width));
    occ_index feature = occ_index_over(node, OCC_AXES(width));
    occ_expr *gap = occ_sub(occ_load(x, OCC_AXES(at.at[0], feature.at[0])),
                            occ_load(vectors, OCC_AXES(at.at[1], feature.at[0])));
    return occ_sum(feature, occ_mul(gap, gap));
}

occ_value *similarities(occ_node *node, occ_expr *count) {
    kernel_function function = kernel_type(node);
    occ_value *x = feature_rows(node, 0, OCC_FLOAT),
              *products = products_with(node, x, "support_vectors", count);
    if (function == LINEAR)
        return products;
    occ_value *parameters = shaped_attribute(node, "kernel_params", OCC_AXES(occ_size(node, 3)));
    occ_expr *gamma = occ_element(parameters, 0), *offset = occ_element(parameters, 1),
             *degree = occ_element(parameters, 2);
    occ_index at = occ_index_over(node, occ_shape_of(products));
    if (function == RADIAL)
        return occ_formula(node, at,
                           occ_exp(occ_mul(occ_neg(gamma), squared_distance(node, x, at, count))));
    occ_expr *scaled = occ_add(occ_mul(occ_load(products, at), gamma), offset);
    return occ_formula(node, at,
                       function == SIGMOID ? occ_unary(OCC_TANH, scaled)
                                           : occ_binary(OCC_POW, scaled, degree));
}

occ_value *decision_values(occ_node *node, occ_value *x, occ_expr *count) {
    occ_floats rho = occ_attr_floats(node, "rho");
    if (rho.count == 0)
        occ_refuse(node, "the attribute 'rho' must have a value");
    return occ_build(node, "Add", 14, products_with(node, x, "coefficients", count),
                     occ_constant(node, OCC_FLOAT, (occ_shape){0}, rho.at));
}
