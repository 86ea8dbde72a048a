/* Types to compute in, and conversions between types. */
#ifndef ONNXCC_KIT_CONVERT_H
#define ONNXCC_KIT_CONVERT_H

#include <onnxcc/plugin.h>

/* float for the narrow floats, so that results in between are not rounded; otherwise `type`. */
occ_type working_type(occ_type type);
/* In its working type. */
occ_value *widened(occ_node *node, occ_value *x);
/* An input in its working type; NULL if it is omitted. */
occ_value *working_input(occ_node *node, int position);
/* Sets an output, converted to the type of the node's first input. */
void set_rounded_output(occ_node *node, int position, occ_value *y);
/* An integer as a double; a float as it is. */
occ_expr *as_real(occ_expr *x);
/* A cast that gives an 8-bit float's largest number for all beyond it. */
occ_expr *saturated(occ_expr *x, occ_type type);

#endif
