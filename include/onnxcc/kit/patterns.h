/* What fusions look for in a node, and in the nodes around it. */
#ifndef ONNXCC_KIT_PATTERNS_H
#define ONNXCC_KIT_PATTERNS_H

#include <onnxcc/plugin.h>

/* The only reader of `x`, if it is an `op`; it looks past nodes that change nothing. */
occ_node *followed_by(occ_value *x, const char *op);
/* The operand of a binary node that does not come from `x`; NULL if both do. */
occ_value *other_operand(const occ_node *node, occ_value *x);
/* Whether the node's operand at `position` is `x`, or follows from it with no change. */
bool has_operand(const occ_node *node, int position, occ_value *x);
/* The value of y * sigmoid(y), if that is all that reads `y`; else NULL. */
occ_value *silu_after(occ_value *y);

/* Whether `x` is a constant with one element. */
bool is_number(occ_value *x, double *number);
/* Whether `x` has one element for each of `columns` along its last axis, and no others. */
bool is_row_of(const occ_value *x, occ_expr *columns);
bool same_shape(const occ_value *a, const occ_value *b);

/* Whether it is a Transpose that swaps a matrix's rows and columns. `node` may be NULL. */
bool flips_matrix(occ_node *node);
/* Whether a Softmax is over rows. */
bool is_row_softmax(occ_node *node);
/* False unless each bound that the Clip has is a known number. One that it lacks is left alone. */
bool read_clip_bounds(occ_node *clip, double *low, double *high);

#endif
