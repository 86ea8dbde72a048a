/* Weights of 16, 8 or 4 bits that a float layer reads, and that stay that small. */
#ifndef ONNXCC_CPU_NARROW_WEIGHTS_H
#define ONNXCC_CPU_NARROW_WEIGHTS_H

#include "tuning.h"

typedef struct {
    int format;        /* see narrow_shape.h */
    occ_value *stored; /* NULL for weights that are not narrow, or too few to repay the code */
    occ_node *dequantiser;
    bool is_transposed; /* the layer reads `stored` with its two axes swapped */
    int64_t block;
} narrow_weights;

/* `w` is a matrix, unless only 16 bits will do. */
narrow_weights narrow_weights_behind(occ_value *w, bool is_transposed);

typedef struct {
    occ_arg *codes, *scales, *zeros, *scratch, *shape;
} narrow_operands;

/* For a matrix that multiplies this many rows. */
narrow_operands narrow_matrix_operands(occ_node *node, const narrow_weights *w, occ_expr *rows);
/* For 16 bits, from floats that are packed already: groups of [depth][columns]. */
narrow_operands narrow_operands_from(occ_node *node, const narrow_weights *w, occ_value *packed,
                                     int64_t depth, int64_t columns);

#endif
