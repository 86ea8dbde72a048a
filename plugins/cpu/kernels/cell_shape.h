/* What the fusion tells the recurrent kernels. */
#ifndef ONNXCC_CPU_CELL_SHAPE_H
#define ONNXCC_CPU_CELL_SHAPE_H

#include "shapes.h"

/* A unit has four sums. An LSTM's are its gates, in ONNX's order. A GRU's are the candidate's from
 * the input, the update gate, the reset gate, and the candidate's from the state; so the input adds
 * to the first three, and the state to the last three.
 *
 * Weights are in strips of PACK_LANES units. Each has the four biases, and then the gates of each
 * feature and of each element of the state. */
#define CELL_SUMS 4

/* With no `features`, a row of the input holds the products already, as [gates][hidden]. Rows of
 * the output past the steps repeat the last state. */
typedef struct {
    ptrdiff_t steps, features, hidden, x_step, y_step, y_rows, is_reversed;
} cell_shape;

#endif
