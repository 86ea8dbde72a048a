/* Where the indices of the gather and scatter operators point, and how updates are combined. */
#ifndef ONNXCC_KIT_INDEXING_H
#define ONNXCC_KIT_INDEXING_H

#include <onnxcc/plugin.h>

/* For GatherElements and ScatterElements: checks `indices`, and gives the position in `data` that
 * its element `at` names. */
occ_index element_target(occ_node *node, occ_value *data, occ_value *indices, occ_index at);

/* For GatherND and ScatterND: the slices of `data` that the tuples in `indices` name. */
typedef struct {
    occ_shape shape;  /* of all the slices together */
    occ_index at;     /* variables over that shape */
    occ_index target; /* the position in `data` */
} named_slices;
named_slices slices_named_by(occ_node *node, occ_value *data, occ_value *indices, int batch_axes,
                             int shortest_tuple);

/* `data`, with `update` put at `target` for each turn of `loops`, by the attribute `reduction`. */
occ_value *scattered(occ_node *node, occ_value *data, occ_index loops, occ_index target,
                     occ_expr *update);
/* A tensor that starts as a copy of `x`, for assignments to change. */
occ_value *writable_copy(occ_node *node, occ_value *x);

#endif
