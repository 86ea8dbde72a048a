/* What the pools share. */
#ifndef ONNXCC_KIT_POOL_H
#define ONNXCC_KIT_POOL_H

#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/window.h>

typedef struct {
    window shape;
    occ_index at; /* in the result */
    window_taps taps;
    occ_expr *element; /* of the input, at those taps */
} pool;

pool pool_of(occ_node *node, occ_value *x, const window *shape);
/* Of a node's first input and its attributes. */
pool pool_over(occ_node *node);
/* What a mean divides by. */
occ_expr *count_to_average(occ_node *node, pool each, bool counts_pads);
occ_value *largest_in_windows(occ_node *node, occ_value *x, const window *shape);
occ_value *mean_of_windows(occ_node *node, occ_value *x, const window *shape, bool counts_pads);
/* Over every spatial axis. */
reduction whole_image(occ_node *node);
/* Of the order that the attribute `p` gives. */
occ_expr *lp_norm(occ_node *node, occ_index over, occ_expr *element);

#endif
