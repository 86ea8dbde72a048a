/* What fusions in more than one module look for in a node. */
#ifndef ONNXCC_KIT_PATTERNS_H
#define ONNXCC_KIT_PATTERNS_H

#include <onnxcc/plugin.h>

/* Whether it is a Transpose that swaps a matrix's rows and columns. `node` may be NULL. */
bool flips_matrix(occ_node *node);
/* False unless each bound that the Clip has is a known number. One that it lacks is left alone. */
bool read_clip_bounds(occ_node *clip, double *low, double *high);

#endif
