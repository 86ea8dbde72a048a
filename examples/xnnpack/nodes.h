/* Which nodes XNNPACK can run, and as what. */
#ifndef XNNPACK_NODES_H
#define XNNPACK_NODES_H

#include <onnxcc/plugin.h>

#include "blob.h"

typedef struct {
    blob_node row;               /* all but its tensors */
    occ_value *x, *other, *bias; /* the last two may be NULL */
} translation;

/* False if XNNPACK cannot run the node. */
bool translate(occ_node *node, translation *found);

#endif
