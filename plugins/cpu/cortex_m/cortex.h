/* The Cortex-M targets' kernels for codes. Floats go through the kernels of the other targets. */
#ifndef ONNXCC_CPU_CORTEX_H
#define ONNXCC_CPU_CORTEX_H

#include "../integer_layer.h"

typedef struct {
    const char *target;
    int64_t unit, step, channels; /* see cortex_shapes.h */
    bool widens;                  /* its windows to 16 bits */
} cortex_core;

/* NULL for other targets. */
const cortex_core *cortex_core_of(const occ_node *node);
/* NULL where these kernels cannot do it. */
occ_value *convolve_on_cortex(occ_node *node, const integer_layer *layer);

void fuse_cortex_add(occ_node *node);
void fuse_cortex_average_pool(occ_node *node);
void fuse_cortex_max_pool(occ_node *node);

#endif
