/* What the normalisations share. Statistics keep each reduced axis with size 1. */
#ifndef ONNXCC_KIT_NORMALISE_H
#define ONNXCC_KIT_NORMALISE_H

#include <onnxcc/kit/reduce.h>

typedef struct {
    occ_value *mean; /* NULL for 0 */
    occ_value *variance;
} moments;

/* In two passes, for a mean of squares cannot resolve a small spread far from zero. */
moments moments_of(occ_node *node, occ_value *x, axis_set axes);
occ_value *variance_about(occ_node *node, occ_value *x, occ_value *mean, axis_set axes);
/* With the attribute `epsilon`. */
occ_value *inverse_deviation(occ_node *node, occ_value *variance);
occ_value *standardised(occ_node *node, occ_value *x, moments used);
/* `bias` may be NULL. */
occ_value *scaled_and_shifted(occ_node *node, occ_value *x, occ_value *scale, occ_value *bias);
/* The same, as the first output, in the first input's type. */
void set_normalised(occ_node *node, occ_value *x, occ_value *scale, occ_value *bias);

/* From the attribute `axis` on. */
axis_set trailing_axes(occ_node *node, const occ_value *x);
/* Requires the shape `each`, and lines it up with the channels of `x`, in the type of `x`. */
occ_value *channel_parameter(occ_node *node, occ_value *given, occ_shape each, const occ_value *x);

#endif
