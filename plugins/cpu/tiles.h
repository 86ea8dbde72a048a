/* Rows that several targets' tables have. */
#ifndef ONNXCC_CPU_TILES_H
#define ONNXCC_CPU_TILES_H

#include <onnxcc/plugin.h>

#include "kernels/integer_shapes.h"

/* Six rows of sums in registers, at two vectors a cycle. */
#define FLOAT_TILE(columns, vectors)                                                               \
    { OCC_FLOAT, OCC_FLOAT, 6, columns, 1, .cycles = 3 * (vectors) }
#define DOT_TILE(codes, rows, columns, step_cycles)                                                \
    { codes, OCC_INT8, rows, columns, 4, .cycles = (step_cycles) }
/* Weights of 4 and 8 bits with a scale for each block, by activations that are rounded likewise. */
#define BLOCK_TILES(rows, columns, step_cycles)                                                    \
    {OCC_INT8, OCC_UINT4, rows, columns, 8, .cycles = 2 * (step_cycles)}, {                        \
        OCC_INT8, OCC_UINT8, rows, columns, 4, .cycles = (step_cycles)                             \
    }
#define PLAIN_TILE                                                                                 \
    { OCC_INT16, OCC_INT8, PLAIN_PIXELS, 1, 1, 10, .driver = OCC_PLAIN_DRIVER }

#endif
