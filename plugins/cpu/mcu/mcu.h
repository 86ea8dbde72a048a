/* The microcontrollers' kernels for codes. Floats go through the kernels of the other targets. */
#ifndef ONNXCC_CPU_MCU_H
#define ONNXCC_CPU_MCU_H

#include "../integer_layer.h"

/* Those that a pool of 8-bit codes works on together. */
static inline int64_t mcu_channels(const occ_node *node) {
    return tile_of(node, OCC_INT8, OCC_MCU_DEPTHWISE_DRIVER)->columns;
}

/* NULL where these kernels cannot do it. */
occ_value *convolve_on_mcu(occ_node *node, const integer_layer *layer);

void fuse_mcu_add(occ_node *node);
void fuse_mcu_pool(occ_node *node);

#endif
