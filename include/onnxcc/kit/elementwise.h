/* What element-wise operators share. */
#ifndef ONNXCC_KIT_ELEMENTWISE_H
#define ONNXCC_KIT_ELEMENTWISE_H

#include <onnxcc/plugin.h>

/* Defines a binary operator's old form, whose attributes say how its second input stretches. */
void broadcast_as_before_7(occ_node *node);
/* `x` with axes of 1 added, so that its first axis meets `axis` of a tensor of rank `rank`. */
occ_value *aligned_with_axis(occ_node *node, occ_value *x, int axis, int rank);
occ_expr *combine_inputs(occ_node *node, occ_op op, occ_expr *const in[]);

#endif
