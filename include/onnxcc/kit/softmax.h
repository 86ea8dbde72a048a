/* What Softmax, LogSoftmax and Hardmax share. */
#ifndef ONNXCC_KIT_SOFTMAX_H
#define ONNXCC_KIT_SOFTMAX_H

#include <onnxcc/kit/reduce.h>

typedef struct {
    occ_type type;      /* of the node's input and output */
    occ_value *x;       /* in its working type */
    axis_set axes;      /* that make up a row */
    occ_value *largest; /* of each row */
} softmax_rows;

axis_set axes_of_row(occ_node *node);
softmax_rows rows_to_normalise(occ_node *node);

#endif
