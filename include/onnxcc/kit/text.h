/* Strings that are made at run time. */
#ifndef ONNXCC_KIT_TEXT_H
#define ONNXCC_KIT_TEXT_H

#include <onnxcc/compound.h>

/* The bytes of all the strings in `x`, with their ends. */
occ_expr *text_bytes(occ_node *node, occ_value *x);
/* Floats get 8 significant digits, as in ONNX Runtime. */
occ_value *numbers_as_text(occ_node *node, occ_value *x);
/* As int64, uint64 or double, whichever holds `type`. What is no number fails the run. */
occ_value *text_as_numbers(occ_node *node, occ_value *x, occ_type type);

#endif
