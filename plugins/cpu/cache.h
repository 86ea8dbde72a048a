/* An attention's keys and values that lie in a growing state, stored as the tiles read them. */
#ifndef ONNXCC_CPU_CACHE_H
#define ONNXCC_CPU_CACHE_H

#include "tuning.h"

typedef struct {
    occ_arg *keys, *values; /* NULL unless both are in the state */
    occ_type type;
    int64_t room; /* in keys */
} cache_panels;

/* `key_head` and `value_head` are places in all but the last two axes. */
cache_panels panels_in_state(occ_node *node, const attention_layer *layer, occ_index key_head,
                             occ_index value_head);

#endif
