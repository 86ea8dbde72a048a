/* Which elements a matrix product or a convolution multiplies, whatever their types. */
#ifndef ONNXCC_KIT_PRODUCTS_H
#define ONNXCC_KIT_PRODUCTS_H

#include <onnxcc/kit/window.h>

/* The result at `at` is the sum over `over` of the first operand at `left` times the second at
 * `right`. */
typedef struct {
    occ_index at, over, left, right;
    occ_expr *exists; /* NULL, or false where there is no such term */
} product_terms;

occ_expr *sum_of_terms(const product_terms *terms, occ_expr *product);

product_terms matmul_terms(occ_node *node, occ_value *a, occ_value *b);
/* Those of a convolution, and of a transposed one. */
product_terms window_terms(occ_node *node, occ_value *x, occ_value *weights, const window *shape,
                           int64_t groups);
product_terms spread_terms(occ_node *node, occ_value *x, occ_value *weights, const window *shape,
                           int64_t groups);
/* For a node with Conv's attributes. The bias is only checked. */
product_terms conv_terms(occ_node *node, occ_value *x, occ_value *weights, occ_value *bias);

#endif
