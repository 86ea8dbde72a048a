/* Values that are not tensors: sequences, optionals and maps; and strings made at run time.
 * occ_type_of gives the type of their elements; the rest of value.h is for tensors only. */
#ifndef ONNXCC_COMPOUND_H
#define ONNXCC_COMPOUND_H

#include <onnxcc/plugin.h>

typedef enum { OCC_TENSOR, OCC_SEQUENCE, OCC_OPTIONAL, OCC_MAP, OCC_LABELLED_ROWS } occ_form;

OCC_API occ_form occ_form_of(const occ_value *x);

/* A sequence is a list in the compiler, and costs nothing, for as long as its length and the
 * positions used on it are known. Positions count from the front, and are required to be in range.
 */
OCC_API occ_value *occ_sequence(occ_node *node, occ_type type, int count, occ_value *const items[]);
OCC_API occ_expr *occ_sequence_length(const occ_value *sequence);
OCC_API occ_value *occ_sequence_item(occ_node *node, occ_value *sequence, occ_expr *position);
OCC_API occ_value *occ_sequence_with(occ_node *node, occ_value *sequence, occ_expr *position,
                                     occ_value *item);
OCC_API occ_value *occ_sequence_without(occ_node *node, occ_value *sequence, occ_expr *position);

OCC_API occ_value *occ_optional(occ_node *node, occ_value *content);
/* Empty, of the type that a type_proto attribute gives. */
OCC_API occ_value *occ_empty_optional(occ_node *node, const char *attribute);
/* These take any value: one that is not optional is present, and is its own content. */
OCC_API occ_expr *occ_is_present(const occ_value *x);
OCC_API occ_value *occ_content(occ_node *node, occ_value *x);

/* A map is a model's input: two lists of one length, in no particular order. */
OCC_API occ_value *occ_map_keys(const occ_value *map);
OCC_API occ_value *occ_map_values(const occ_value *map);
/* A sequence of maps with the same constant keys, one for each column. Only for a model's output.
 */
OCC_API occ_value *occ_labelled_rows(occ_node *node, occ_value *labels, occ_value *rows);

/* A `uint8_t *` for a kernel to write strings into. Unlike scratch it lasts until the workspace is
 * next used, so that outputs can point into it. */
OCC_API occ_arg *occ_text_room(occ_node *node, occ_expr *bytes);

#endif
