/* Attention over [batch, heads, length, depth], as the standard operators compute it. */
#ifndef MICROSOFT_HEADS_H
#define MICROSOFT_HEADS_H

#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/layers.h>

#include "operands.h"

typedef struct {
    occ_value *q, *k, *v;
} heads;

/* From [batch, length, heads * depth]. */
occ_value *by_heads(occ_node *node, const char *name, occ_value *x, occ_expr *count);
/* `x` has the queries, keys and values one after another along its last axis. */
heads split_projections(occ_node *node, occ_value *x, occ_shape widths, occ_expr *query_heads,
                        occ_expr *key_heads);
/* Sets output 0. `bias` is added to the scores, or masks them if it is bool; it may be NULL. If the
 * node has an output 3, this gives the scores for it, before or after the softmax; otherwise NULL.
 */
occ_value *attend(occ_node *node, heads in, occ_value *bias, occ_type type, bool after_softmax);
/* The same with no bias and no scores, where each query sees one of these key_spans. */
void attend_within(occ_node *node, heads in, occ_value *spans, occ_type type);
/* `width` elements of each head turn; all of them if it is 0. */
occ_value *rotated(occ_node *node, occ_value *x, occ_value *const caches[2], occ_value *positions,
                   bool interleaved, int64_t width);

#endif
