#ifndef ONNXCC_CPU_PRODUCTS_H
#define ONNXCC_CPU_PRODUCTS_H

#include "neighbours.h"

/* Calls a kernel for a[..., rows, depth] times b[..., depth, columns], whose batch axes broadcast
 * to `batches`. `bias` may be NULL. */
occ_value *matrix_product(occ_node *node, occ_shape batches, occ_value *a, occ_value *b,
                          occ_value *bias, clamp bounds);

#endif
