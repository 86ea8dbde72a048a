/* For NAME_make_room. */
#ifndef ONNXCC_RUNTIME_CAPACITY_H
#define ONNXCC_RUNTIME_CAPACITY_H

#include "integers.h"

/* False if `needed` fits already, or never can. */
static inline bool occ_raise_capacity(size_t *capacity, size_t needed, size_t factor) {
    const size_t most = OCC_LARGEST_SIZE;
    if ((*capacity > 0 && needed <= *capacity) || needed > most)
        return false;
    *capacity = needed == 0 ? 1 : needed > most / factor ? most : needed * factor;
    return true;
}

#endif
