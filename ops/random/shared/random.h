/* Random numbers without state: each is a hash of a seed and of its own position. */
#ifndef ONNXCC_OPS_RANDOM_H
#define ONNXCC_OPS_RANDOM_H

#include <onnxcc/plugin.h>

/* From the attribute `seed`, or else from the run's seed. It differs in each iteration of a loop.
 */
occ_expr *random_seed(occ_node *node);
/* The number at `position` of a seed's sequence: uniform in [0, 1), and float or double. */
occ_expr *uniform_number(occ_expr *seed, occ_expr *position, occ_type type);

/* Tensors by the attributes of RandomUniform and RandomNormal. */
occ_value *uniform_tensor(occ_node *node, occ_type type, occ_shape shape);
occ_value *normal_tensor(occ_node *node, occ_type type, occ_shape shape);

#endif
