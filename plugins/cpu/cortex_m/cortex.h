/* The Cortex-M targets' kernels for codes. Floats go through the kernels of the other targets. */
#ifndef ONNXCC_CPU_CORTEX_H
#define ONNXCC_CPU_CORTEX_H

#include "../integer_layer.h"

static inline bool has_cortex_tiles(const occ_node *node) {
    return tile_of(node, OCC_INT8, OCC_CORTEX_DRIVER) &&
           tile_of(node, OCC_INT8, OCC_CORTEX_DEPTHWISE_DRIVER);
}

/* Those that a depthwise layer or a pool works on together. */
static inline int64_t cortex_channels(const occ_node *node) {
    return tile_of(node, OCC_INT8, OCC_CORTEX_DEPTHWISE_DRIVER)->columns;
}

/* NULL where these kernels cannot do it. */
occ_value *convolve_on_cortex(occ_node *node, const integer_layer *layer);

void fuse_cortex_add(occ_node *node);
void fuse_cortex_pool(occ_node *node);

#endif
