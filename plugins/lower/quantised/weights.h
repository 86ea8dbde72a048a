/* A layer's quantised weights, and the layer that applies them. */
#ifndef ONNXCC_INTEGER_WEIGHTS_H
#define ONNXCC_INTEGER_WEIGHTS_H

#include "integer.h"

typedef struct {
    occ_value *codes;              /* [filters, ...] */
    occ_value *scale, *zero_point; /* one, or one for each filter; the zero point may be NULL */
    double gain;                   /* that multiplies the scale */
    occ_value *bias;               /* NULL, or one for each filter: floats, or int32 sums */
    double bias_gain;              /* for floats */
    bool is_shared;                /* other layers have the same codes */
} layer_weights;

/* `node` has Conv's attributes. */
occ_value *convolved(occ_node *node, coded x, const layer_weights *w, request asked);
/* For rows x[..., depth] and codes [filters, depth]. Gives [..., filters]. */
occ_value *multiplied(occ_node *node, coded x, layer_weights w, request asked);

#endif
