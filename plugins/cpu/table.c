#include "table.h"

#include "kernels/shapes.h"

/* A target with vector functions and no table has floats' tiles of those, and plain integer ones.
 */
static const occ_tile *table_of(const occ_node *node) {
    static const occ_tile usual[] = {{OCC_FLOAT, OCC_FLOAT, 6, 16, 1, .cycles = 6},
                                     {OCC_INT16, OCC_INT8, 1, 1, 1, 5, .driver = OCC_PLAIN_DRIVER},
                                     {0}};
    const occ_target *target = occ_target_of(node);
    return target->tiles ? target->tiles : target->lanes > 1 ? usual : &usual[2];
}

const occ_tile *tile_of(const occ_node *node, occ_type weights, occ_driver driver) {
    for (const occ_tile *tile = table_of(node); tile->rows; tile++)
        if (tile->weights == weights && tile->driver == driver)
            return tile;
    return NULL;
}

/* Every driver has a case for rows that are left over, so only the other two sizes are padded. */
static double cycles_with(const occ_tile *tile, int64_t rows, int64_t columns, int64_t depth) {
    return (double)rows / tile->rows * (double)pieces_of(columns, tile->columns) *
           (double)pieces_of(depth, tile->depth) * tile->cycles;
}

tile_list tiles_by_cost(const occ_node *node, occ_type weights, int64_t rows, int64_t columns,
                        int64_t depth) {
    /* Most layers take the first row, so a later one also costs its driver's flash. */
    const double cycles_for_flash = occ_target_of(node)->is_large ? 0 : 1e5;
    tile_list found = {0};
    double costs[MOST_TILES];
    for (const occ_tile *tile = table_of(node); tile->rows && found.count < MOST_TILES; tile++) {
        if (tile->weights != weights || tile->driver >= OCC_MCU_DRIVER)
            continue;
        double cost = cycles_with(tile, rows, columns, depth) + found.count * cycles_for_flash;
        int place = found.count++;
        for (; place > 0 && costs[place - 1] > cost; place--)
            found.at[place] = found.at[place - 1], costs[place] = costs[place - 1];
        found.at[place] = tile, costs[place] = cost;
    }
    return found;
}
