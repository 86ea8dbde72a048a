#include "base/map.h"

#include <string.h>

#include "base/hash.h"

struct map_entry {
    uint64_t hash;
    const void *key;
    void *value;
};

static map_entry *find(const map *table, uint64_t hash, const void *key, bool by_content) {
    for (size_t i = hash;; i++) {
        map_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || entry->key == key ||
            (by_content && entry->hash == hash && !strcmp(entry->key, key)))
            return entry;
    }
}

static void grow(context *ctx, map *table) {
    map grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 32};
    grown.entries = heap_table(ctx, grown.capacity, sizeof(map_entry));
    for (size_t i = 0; i < table->capacity; i++) {
        map_entry entry = table->entries[i];
        if (entry.key)
            *find(&grown, entry.hash, entry.key, false) = entry;
    }
    heap_free(ctx, table->entries);
    *table = grown;
}

static void put(context *ctx, map *table, map_entry fresh, bool by_content) {
    if (table->count * 2 >= table->capacity)
        grow(ctx, table);
    map_entry *entry = find(table, fresh.hash, fresh.key, by_content);
    table->count += !entry->key;
    *entry = fresh;
}

static uint64_t hash_string(const char *key) {
    return hash_bytes(0, key, strlen(key));
}

static uint64_t hash_pointer(const void *key) {
    return hash_word(0, (uintptr_t)key);
}

void *map_get(const map *table, const char *key) {
    return table->count ? find(table, hash_string(key), key, true)->value : NULL;
}

void map_put(context *ctx, map *table, const char *key, const void *value) {
    put(ctx, table, (map_entry){hash_string(key), key, (void *)value}, true);
}

void *map_get_pointer(const map *table, const void *key) {
    return table->count ? find(table, hash_pointer(key), key, false)->value : NULL;
}

void map_put_pointer(context *ctx, map *table, const void *key, const void *value) {
    put(ctx, table, (map_entry){hash_pointer(key), key, (void *)value}, false);
}

void map_free(context *ctx, map *table) {
    heap_free(ctx, table->entries);
    *table = (map){0};
}
