/* The leaves' votes in little flash: only those that are not 0, and equal leaves' only once. */
#ifndef ONNXCC_OPS_VOTES_H
#define ONNXCC_OPS_VOTES_H

#include <onnxcc/plugin.h>

/* As occ_add_votes reads them. */
typedef struct {
    uint16_t *lists, *targets;
    float *weights;
    int64_t count;
} vote_lists;

/* `weights` is float[leaves, width], and each leaf's are for the targets from its `firsts` on.
 * False if the lists would be no smaller than that, or too long. */
bool list_votes(occ_node *node, occ_value *weights, const int32_t *firsts, vote_lists *made);

#endif
