#include "breeding.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { HASHES = 1 << 24, STOCK = 4096 };

static bool has_compiled[HASHES];
static byte_span stock[STOCK];
static size_t stock_count;

static bool *mark_of(byte_span model) {
    return &has_compiled[hash_bytes(0, model.at, model.size) % HASHES];
}

void note_compiled(byte_span model) {
    *mark_of(model) = true;
}

byte_span choose_parent(byte_span offered, unsigned dice) {
    if (!*mark_of(offered))
        return stock_count && dice % 8 ? stock[dice / 8 % stock_count] : offered;
    void *copy = malloc(offered.size);
    if (copy) {
        byte_span *place = &stock[stock_count < STOCK ? stock_count++ : dice % STOCK];
        free((void *)place->at);
        *place = (byte_span){memcpy(copy, offered.at, offered.size), offered.size};
    }
    return offered;
}
