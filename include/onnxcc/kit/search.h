/* Filtering and sorting. Both give int64 positions, so that one kernel serves every type. */
#ifndef ONNXCC_KIT_SEARCH_H
#define ONNXCC_KIT_SEARCH_H

#include <onnxcc/plugin.h>

/* The row-major positions at which a bool tensor is true. */
occ_value *true_positions(occ_node *node, occ_value *mask);
/* The part of `list` that a kernel filled, given the int64 scalar in which it left the length. */
occ_value *filled_part(occ_node *node, occ_value *list, occ_value *length);

/* An int64 that sorts as the number does, with NaN last and both zeros alike. A string stays. */
occ_expr *sort_key(occ_expr *x);
/* `keys` is [..., items, width], and items compare key by key. Gives [..., count]: the positions of
 * the least items in order, the earlier first among equals. `count` is at most `items`. */
occ_value *least_positions(occ_node *node, occ_value *keys, occ_expr *count);

#endif
