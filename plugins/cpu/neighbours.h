/* Recognises the nodes around a heavy one whose work its kernel can do. */
#ifndef ONNXCC_CPU_NEIGHBOURS_H
#define ONNXCC_CPU_NEIGHBOURS_H

#include <onnxcc/plugin.h>

/* Bounds that a kernel applies in registers, and the value that it has then computed. */
typedef struct {
    occ_value *result;
    double low, high;
} clamp;

/* The only reader of `x`, if it is an `op`; it looks past nodes that change nothing. */
occ_node *followed_by(occ_value *x, const char *op);
/* The operand of a binary node that does not come from `x`; NULL if both do. */
occ_value *other_operand(const occ_node *node, occ_value *x);
/* Whether the node's operand at `position` is `x`, or follows from it with no change. */
bool has_operand(const occ_node *node, int position, occ_value *x);
/* Whether `x` is a constant with one element. */
bool is_number(occ_value *x, double *number);
/* Whether `x` has one element for each of `columns` along its last axis, and no others. */
bool is_row(const occ_value *x, occ_expr *columns);
bool same_shape(const occ_value *a, const occ_value *b);

clamp no_clamp(occ_value *y);
/* Takes in a Relu or a Clip with constant bounds, if one follows. */
clamp clamp_after(occ_value *y);
/* The value of y * sigmoid(y), if that is all that reads `y`; else NULL. */
occ_value *silu_after(occ_value *y);
/* Whether the node is a Softmax over rows. */
bool is_row_softmax(occ_node *node);

#endif
