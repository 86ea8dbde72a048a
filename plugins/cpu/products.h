#ifndef ONNXCC_CPU_PRODUCTS_H
#define ONNXCC_CPU_PRODUCTS_H

#include "narrow_weights.h"
#include "neighbours.h"

/* Calls a kernel for a[..., rows, depth] times b[..., depth, columns], whose batch axes broadcast
 * to `batches`. `narrow` may tell how a single `b` is stored, and `bias` may be NULL. */
occ_value *matrix_product(occ_node *node, occ_shape batches, occ_value *a, occ_value *b,
                          narrow_weights narrow, occ_value *bias, clamp bounds);

#endif
