/* Random numbers without state: each is a hash of the node's seed and of its own position, so every
 * run of a model gives the same ones. */
#ifndef ONNXCC_OPS_RANDOM_H
#define ONNXCC_OPS_RANDOM_H

#include <onnxcc/plugin.h>

/* From the attribute `seed`. Nodes that lack one each get their own. */
occ_expr *random_seed(occ_node *node);
/* The number at `position` of a seed's sequence: uniform in [0, 1), and float or double. */
occ_expr *uniform_number(occ_expr *seed, occ_expr *position, occ_type type);

/* Tensors by the attributes of RandomUniform and RandomNormal. */
occ_value *uniform_tensor(occ_node *node, occ_type type, occ_shape shape);
occ_value *normal_tensor(occ_node *node, occ_type type, occ_shape shape);

#endif
