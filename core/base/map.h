/* Hash tables to pointers, in a context's memory. A zeroed one is empty. They keep their keys
 * without copying, and cannot be walked, so that output never depends on addresses. */
#ifndef ONNXCC_MAP_H
#define ONNXCC_MAP_H

#include "base/context.h"

typedef struct map_entry map_entry;

typedef struct {
    map_entry *entries;
    size_t count, capacity;
} map;

/* Keyed by a string's content. NULL if absent. */
void *map_get(const map *table, const char *key);
void map_put(context *ctx, map *table, const char *key, const void *value);

/* Keyed by address. One table has one kind of key. */
void *map_get_pointer(const map *table, const void *key);
void map_put_pointer(context *ctx, map *table, const void *key, const void *value);

/* Gives a short-lived table's memory back, and leaves it empty. */
void map_free(context *ctx, map *table);

#endif
