/* Finding numbers and strings in a list. */
#ifndef ONNXCC_KIT_LOOKUP_H
#define ONNXCC_KIT_LOOKUP_H

#include <onnxcc/plugin.h>

/* The one of these attributes that the node has, as a flat list. Empty lists count as absent. */
#define list_attribute(node, ...) one_list_of(node, OCC_LIST(const char *, __VA_ARGS__))
occ_value *one_list_of(occ_node *node, int count, const char *const names[]);
/* For each element of `x`, the last position of its equal in `keys`, or -1. NaN equals NaN. */
occ_value *positions_in(occ_node *node, occ_value *keys, occ_value *x);
/* Each element of `x` replaced by the value at its key's position, or else by `fallback`. */
occ_value *looked_up(occ_node *node, occ_value *x, occ_value *keys, occ_value *values,
                     occ_expr *fallback);
/* Strings as their numbers, or numbers as their strings, with the node's defaults. */
occ_value *translated(occ_node *node, occ_value *x, occ_value *strings, occ_value *numbers);
/* 0, 1, ... as int64. */
occ_value *counting_to(occ_node *node, occ_expr *end);
/* The node's attribute default_string, default_int64 or default_float, whichever suits `type`. */
occ_expr *default_of_type(occ_node *node, occ_type type);

#endif
