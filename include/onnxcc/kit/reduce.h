/* Reductions over some of the axes of a tensor. */
#ifndef ONNXCC_KIT_REDUCE_H
#define ONNXCC_KIT_REDUCE_H

#include <onnxcc/kit/operands.h>

typedef struct {
    axis_set axes;
    occ_index at;     /* in the result, which keeps each reduced axis with size 1 */
    occ_index over;   /* the variables to reduce over */
    occ_index source; /* in the input */
    occ_expr *count;  /* of the elements behind each result */
} reduction;

reduction reduction_of(occ_node *node, occ_value *x, axis_set axes);
occ_value *reduced(occ_node *node, occ_op op, occ_value *x, axis_set axes);
/* A float total over a count; an integer one rounds towards zero. */
occ_expr *average(occ_expr *total, occ_expr *count);
occ_expr *mean_over(reduction each, occ_expr *element);
occ_expr *norm_of_order(occ_index over, occ_expr *element, double order);

/* The row-major position of `at` among the given axes alone. */
occ_expr *position_within(occ_node *node, occ_index at, occ_shape shape, axis_set axes);
/* The first (OCC_MIN) or last (OCC_MAX) such position where `x` has its reduced value `extreme`. */
occ_value *position_of(occ_node *node, occ_value *x, occ_value *extreme, axis_set axes,
                       occ_op which);

/* For a node with the operands of ReduceSum. */
axis_set axes_to_reduce(occ_node *node);
/* Defines such a node. The result is cast back to the input's type. */
void define_reduction(occ_node *node,
                      occ_expr *(*result)(occ_node *node, occ_value *x, reduction each));
/* Defines a node with the operands of ArgMax. */
void define_position_of_extreme(occ_node *node, occ_op extreme);

#endif
