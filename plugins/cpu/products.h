#ifndef ONNXCC_CPU_PRODUCTS_H
#define ONNXCC_CPU_PRODUCTS_H

#include "narrow_weights.h"

/* Calls a kernel for x[..., rows, depth] times w[..., depth, columns], in floats. Their batch axes
 * broadcast to `batches`. */
occ_value *matrix_product(occ_node *node, occ_shape batches, const weighted_sum *sum);
/* The same with no batch axes, or NULL unless prefers_bfloat holds. */
occ_value *multiply_in_bfloat(occ_node *node, const weighted_sum *sum);

#endif
