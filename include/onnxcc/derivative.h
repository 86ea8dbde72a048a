/* Derivatives of part of a graph. */
#ifndef ONNXCC_DERIVATIVE_H
#define ONNXCC_DERIVATIVE_H

#include <onnxcc/plugin.h>

/* A copy of `x` that is never folded away, so that what follows from it can be traced. */
OCC_API occ_value *occ_variable(occ_node *node, occ_value *x);
/* The tensor named `wanted` in the node's graph, as it would be if those in `names` had `values`.
 */
OCC_API occ_value *occ_define_again(occ_node *node, const char *wanted, occ_strings names,
                                    occ_value *const values[]);
/* Of the sum of `y`, with respect to values from occ_variable. Refuses the node if a kernel, a
 * subgraph or an assignment that reads its own tensor lies between them. */
OCC_API void occ_differentiate(occ_node *node, occ_value *y, int count,
                               occ_value *const variables[], occ_value *derivatives[]);

#endif
