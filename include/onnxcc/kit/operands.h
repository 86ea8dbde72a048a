/* Operands that hold sizes or axes. All of this works when they are only known at run time. */
#ifndef ONNXCC_KIT_OPERANDS_H
#define ONNXCC_KIT_OPERANDS_H

#include <onnxcc/plugin.h>

/* For an operand that older opsets had as an attribute. NULL if there is neither. */
occ_value *attribute_or_input(occ_node *node, const char *name, int position);
/* The elements of a list, one for each axis of something. NULL gives none. */
occ_shape sizes_in(occ_node *node, occ_value *list);
/* For the few operands where a scalar stands for a list of one. */
occ_value *as_list(occ_node *node, occ_value *x);
occ_shape filled(int rank, occ_expr *size);

typedef struct {
    int count;
    occ_expr *has[OCC_MAX_RANK]; /* a bool for each axis */
} axis_set;

/* Requires each to be in range and listed once. NULL gives none. */
axis_set axes_in(occ_node *node, occ_value *list, int rank);
axis_set axis_range(occ_node *node, int first, int end, int rank);
occ_shape without_axes(occ_node *node, occ_shape shape, axis_set axes);
/* `otherwise`, with values[i] at axis axes[i], or at axis i if `axes` is NULL. */
occ_shape spread_over_axes(occ_node *node, occ_value *axes, occ_shape values, const char *name,
                           occ_shape otherwise);

#endif
