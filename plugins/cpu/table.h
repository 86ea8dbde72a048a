/* Reads the target's table of tiles. */
#ifndef ONNXCC_CPU_TABLE_H
#define ONNXCC_CPU_TABLE_H

#include <onnxcc/plugin.h>

enum { MOST_TILES = 16 };
typedef struct {
    const occ_tile *at[MOST_TILES];
    int count;
} tile_list;

/* NULL if the target has no such row. */
const occ_tile *tile_of(const occ_node *node, occ_type weights, occ_driver driver);
/* The rows for such weights, cheapest first for a product of this size. Those of the
 * microcontrollers' drivers are left out. */
tile_list tiles_by_cost(const occ_node *node, occ_type weights, int64_t rows, int64_t columns,
                        int64_t depth);

#endif
