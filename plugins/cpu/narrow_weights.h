/* Weights of 16, 8 or 4 bits that a float layer reads, and that stay that small. */
#ifndef ONNXCC_CPU_NARROW_WEIGHTS_H
#define ONNXCC_CPU_NARROW_WEIGHTS_H

#include "tuning.h"

/* Or none, if they are too few to repay the code. */
narrow_weights if_worth_keeping(narrow_weights w);

/* The most floats that one pass widens. */
int64_t widened_floats(const occ_node *node);
/* What makes the codes unsigned. */
int code_offset_of(const narrow_weights *w);
/* The unsigned codes, in 4 or 8 bits each, laid out as narrow_weights has its `bytes`. */
occ_value *code_bytes(occ_node *node, const narrow_weights *w, int bits);

typedef struct {
    occ_arg *codes, *scales, *zeros, *scratch, *shape;
} narrow_operands;

/* For a matrix that multiplies this many rows. */
narrow_operands narrow_matrix_operands(occ_node *node, const narrow_weights *w, occ_expr *rows);
/* For 16 bits, from floats that are packed already: groups of [depth][columns]. */
narrow_operands narrow_operands_from(occ_node *node, const narrow_weights *w, occ_value *packed,
                                     int64_t depth, int64_t columns);

#endif
