/* Rules on the ranks, shapes and attributes of a node. `name` is the operand's name in the spec. */
#ifndef ONNXCC_KIT_CHECKS_H
#define ONNXCC_KIT_CHECKS_H

#include <onnxcc/plugin.h>

/* These three accept NULL, for an operand that is omitted. */
void check_rank(occ_node *node, const char *name, const occ_value *x, int rank);
void check_least_rank(occ_node *node, const char *name, const occ_value *x, int least);
void check_shape(occ_node *node, const char *name, const occ_value *x, occ_shape shape);

/* An int attribute that must be from `least` to `most`. */
int64_t ranged_attribute(occ_node *node, const char *name, int64_t least, int64_t most);
/* 0 or 1. At an opset that lacks it, it is false or `otherwise`. */
bool flag_attribute(occ_node *node, const char *name);
bool flag_attribute_or(occ_node *node, const char *name, bool otherwise);
/* The same as a size, and a list of ints as a shape. */
occ_expr *size_attribute(occ_node *node, const char *name, int64_t least);
occ_shape shape_attribute(occ_node *node, const char *name);
/* The attribute `dtype`, or else the type of the first input. */
occ_type stated_type(occ_node *node);
/* An attribute that must name a float type, if the node has it. */
void check_precision(occ_node *node, const char *name);
/* The only element of a scalar, which exporters also write as a list of one. */
occ_expr *scalar_operand(occ_node *node, const char *name, occ_value *x);
/* The same as a size, which must be at least `least`. */
occ_expr *size_operand(occ_node *node, const char *name, occ_value *x, int64_t least);
/* `total / parts`, which must leave nothing over. The names complete "X must be a multiple of Y".
 */
occ_expr *exact_quotient(occ_node *node, const char *total_name, occ_expr *total,
                         const char *parts_name, occ_expr *parts);
/* An index from the data, which may count from the end. */
occ_expr *checked_from_end(occ_expr *index, occ_expr *extent);

#endif
