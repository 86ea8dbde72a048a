/* Scales and zero points. */
#ifndef ONNXCC_KIT_QUANTISE_H
#define ONNXCC_KIT_QUANTISE_H

#include <onnxcc/kit/products.h>

/* The element of a scale or zero point that serves `x` at `at`, by the attributes `axis` and
 * `block_size`. NULL for NULL. */
occ_expr *quantisation_parameter(occ_node *node, occ_value *parameter, occ_value *x, occ_index at);
/* Requires a zero point, if there is one, to have the shape of its scale. */
void check_zero_point(occ_node *node, occ_value *zero_point, occ_value *scale);
/* The same element for an operand of a matrix product, which `terms` reads on the given side. */
occ_expr *matrix_parameter(occ_node *node, occ_value *parameter, occ_value *operand,
                           const product_terms *terms, bool is_left);
/* The same for the weights of a convolution: one for all filters, or one for each. */
occ_expr *filter_parameter(occ_node *node, occ_value *parameter, occ_value *weights,
                           const product_terms *terms);

/* x - zero_point, as an int32 or a float. The zero point may be NULL. */
occ_expr *centred(occ_expr *x, occ_expr *zero_point);
/* A float that has been divided by its scale, as `type`. The zero point may be NULL. */
occ_expr *quantised(occ_node *node, occ_expr *scaled, occ_expr *zero_point, occ_type type);
/* For the operands of QLinearMatMul and QLinearConv: a sum of products, as their output. */
occ_expr *requantised(occ_node *node, occ_expr *sum, occ_expr *left_scale, occ_expr *right_scale);
/* An attribute that names a type, where 0 stands for `otherwise`. */
occ_type type_attribute_or(occ_node *node, const char *name, occ_type otherwise);

#endif
