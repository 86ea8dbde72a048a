#include "base/list.h"

#include <string.h>

void *grow_list(context *ctx, const void *items, size_t *capacity, size_t item_size) {
    size_t larger = *capacity ? *capacity * 2 : 2;
    void *grown = allocate(ctx, larger, item_size);
    if (items)
        memcpy(grown, items, *capacity * item_size);
    *capacity = larger;
    return grown;
}
