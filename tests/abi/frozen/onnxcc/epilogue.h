/* For kernels: element-wise work that is done on each tile of a result while it is in cache. */
#ifndef ONNXCC_EPILOGUE_H
#define ONNXCC_EPILOGUE_H

#include <stddef.h>

typedef struct {
    void (*apply)(const void *operands, float *tile, ptrdiff_t rows, ptrdiff_t columns);
    const void *operands;
} occ_epilogue;

/* Call this once for every finished element. `tile` points into the result, and is not read again.
 */
static inline void occ_finish_tile(const occ_epilogue *epilogue, float *tile, ptrdiff_t rows,
                                   ptrdiff_t columns) {
    if (epilogue)
        epilogue->apply(epilogue->operands, tile, rows, columns);
}

#endif
