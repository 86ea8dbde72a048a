#include <stddef.h>
#include <stdint.h>

/* How far back in `totals` the cell lies from which a path reaches this one. As in Whisper and ONNX
 * Runtime, it comes from the left unless one other way is cheaper than both the rest. */
static ptrdiff_t occ_warp_step(const float *totals, ptrdiff_t row, ptrdiff_t column,
                               ptrdiff_t columns) {
    if (row == 0 || column == 0)
        return row == 0 ? 1 : columns;
    const float *cell = totals + row * columns + column;
    const float left = cell[-1], above = cell[-columns], diagonal = cell[-columns - 1];
    if (diagonal < above && diagonal < left)
        return columns + 1;
    return above < diagonal && above < left ? columns : 1;
}

/* Lists the path's rows and columns in pairs, from its end to its start. */
static void occ_warp_time(int32_t *path, int32_t *length, const float *costs, float *totals,
                          ptrdiff_t rows, ptrdiff_t columns) {
    const ptrdiff_t cells = rows * columns;
    for (ptrdiff_t i = 0; i < cells; i++)
        totals[i] =
            costs[i] +
            (i ? totals[i - occ_warp_step(totals, i / columns, i % columns, columns)] : 0.0f);
    *length = 0;
    for (ptrdiff_t i = cells - 1; i >= 0;
         i -= occ_warp_step(totals, i / columns, i % columns, columns)) {
        *path++ = (int32_t)(i / columns);
        *path++ = (int32_t)(i % columns);
        ++*length;
    }
}
