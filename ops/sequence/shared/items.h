/* Work that is done once for each item of a sequence. */
#ifndef ONNXCC_OPS_ITEMS_H
#define ONNXCC_OPS_ITEMS_H

#include <onnxcc/compound.h>

/* Replaces each of `values` with what it is after item `position`. */
typedef void item_step(occ_node *node, occ_expr *position, occ_value *values[]);

/* Unrolled if `length` is fixed and small, so that sequences stay lists; otherwise a loop. */
void for_each_item(occ_node *node, occ_expr *length, item_step *step, int count,
                   occ_value *values[]);
occ_value *appended(occ_node *node, occ_value *sequence, occ_value *item);

#endif
