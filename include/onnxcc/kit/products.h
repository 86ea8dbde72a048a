/* Which elements a matrix product or a convolution multiplies, whatever their types. */
#ifndef ONNXCC_KIT_PRODUCTS_H
#define ONNXCC_KIT_PRODUCTS_H

#include <onnxcc/plugin.h>

/* The result at `at` is the sum over `over` of the first operand at `left` times the second at
 * `right`. */
typedef struct {
    occ_index at, over, left, right;
} product_terms;

product_terms matmul_terms(occ_node *node, occ_value *a, occ_value *b);
/* For a node with Conv's attributes. The bias is only checked. */
product_terms conv_terms(occ_node *node, occ_value *x, occ_value *weights, occ_value *bias);

#endif
