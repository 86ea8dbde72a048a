/* The microcontrollers' tables of tiles. Each row matches a microkernel in the core's header. */
#ifndef ONNXCC_CPU_MCU_TILES_H
#define ONNXCC_CPU_MCU_TILES_H

#include "../tiles.h"
#include "mcu_shapes.h"

#define MCU_TILE(codes, weights, rows, columns, depth, bytes_together, are_prepared)               \
    {                                                                                              \
        codes, weights, rows, columns, depth, 1,                                                   \
            .driver = OCC_MCU_DRIVER, .interleave = (bytes_together), .prepares = (are_prepared)   \
    }
#define MCU_DEPTHWISE_TILES(byte_channels)                                                         \
    {OCC_INT8, OCC_INT8, 1, byte_channels, 1, 1, .driver = OCC_MCU_DEPTHWISE_DRIVER}, {            \
        OCC_INT16, OCC_INT8, 1, 4, 1, 1, .driver = OCC_MCU_DEPTHWISE_DRIVER                        \
    }
/* Unsigned weights are stored plus 128. */
#define BYTEWISE_ROWS                                                                              \
    MCU_TILE(OCC_INT8, OCC_UINT8, 1, ROW_FILTERS, STEP_CODES, 1, false),                           \
        MCU_TILE(OCC_INT16, OCC_UINT8, 1, ROW_FILTERS, STEP_CODES, 1, false)

static const occ_tile thumb_tiles[] = {FLOAT_TILE(4, 2),
                                       BYTEWISE_ROWS,
                                       MCU_TILE(OCC_INT8, OCC_UINT8, 4, 1, STEP_CODES, 4, true),
                                       MCU_TILE(OCC_UINT16, OCC_UINT8, 4, 1, STEP_CODES, 4, true),
                                       MCU_DEPTHWISE_TILES(4),
                                       PLAIN_TILE,
                                       {0}};

static const occ_tile riscv_tiles[] = {FLOAT_TILE(4, 2),
                                       BYTEWISE_ROWS,
                                       MCU_TILE(OCC_INT8, OCC_INT8, 4, 4, STEP_CODES, 1, true),
                                       MCU_TILE(OCC_INT16, OCC_INT8, 4, 4, STEP_CODES, 1, true),
                                       MCU_DEPTHWISE_TILES(4),
                                       PLAIN_TILE,
                                       {0}};

/* Weights of 16 bits are folded pairs. */
static const occ_tile dsp_tiles[] = {
    FLOAT_TILE(4, 2),
    MCU_TILE(OCC_INT8, OCC_INT16, 1, ROW_FILTERS, STEP_CODES, 4, false),
    MCU_TILE(OCC_INT8, OCC_INT8, 1, ROW_FILTERS, STEP_CODES, 4, true),
    MCU_TILE(OCC_INT16, OCC_INT8, 1, ROW_FILTERS, STEP_CODES, 4, true),
    MCU_TILE(OCC_INT8, OCC_INT8, 3, 2, STEP_CODES, 4, true),
    MCU_TILE(OCC_INT16, OCC_INT8, 3, 2, STEP_CODES, 4, true),
    MCU_DEPTHWISE_TILES(4),
    PLAIN_TILE,
    {0}};

static const occ_tile helium_tiles[] = {FLOAT_TILE(4, 1),
                                        MCU_TILE(OCC_INT8, OCC_INT8, 1, ROW_FILTERS, 16, 16, false),
                                        MCU_TILE(OCC_INT16, OCC_INT8, 1, ROW_FILTERS, 8, 8, false),
                                        MCU_TILE(OCC_INT8, OCC_INT8, 3, 2, 16, 16, false),
                                        MCU_TILE(OCC_INT16, OCC_INT8, 3, 2, 8, 8, false),
                                        MCU_DEPTHWISE_TILES(8),
                                        PLAIN_TILE,
                                        {0}};

#endif
