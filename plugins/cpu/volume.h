/* Three spatial axes as two: each plane of the result is an image, and the planes of the input that
 * it needs are stacked as its channels. That copy is as many times the input as the kernel is deep.
 */
#ifndef ONNXCC_CPU_VOLUME_H
#define ONNXCC_CPU_VOLUME_H

#include "convolution.h"

/* As read_convolution, for a layer with three spatial axes. `c` still has the
 * node's own `x` and `w`, and `deep` is the first of those axes. */
bool read_volume(occ_node *node, convolution *c, conv_axis *deep);
/* Gives `c` images whose channels are [group, tap along `deep`, channel]. */
void stack_planes(occ_node *node, convolution *c, const conv_axis *deep);

#endif
