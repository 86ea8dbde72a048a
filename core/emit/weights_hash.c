#include "emit/weights_hash.h"

#include <string.h>

enum { LANES = 4 }; /* independent chains, so that multiplications overlap */

uint64_t weights_hash_word(uint64_t seed, uint64_t word) {
    uint64_t mixed = (seed ^ word) * 0x9E3779B97F4A7C15U + 1;
    return mixed ^ (mixed >> 29);
}

uint64_t weights_hash_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = weights_hash_word(0, size);
    uint64_t words[LANES];
    if (size >= sizeof words) {
        uint64_t lanes[LANES] = {hash, hash + 1, hash + 2, hash + 3};
        for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
            memcpy(words, next, sizeof words);
            for (int i = 0; i < LANES; i++)
                lanes[i] = weights_hash_word(lanes[i], words[i]);
        }
        for (int i = 0; i < LANES; i++)
            hash = weights_hash_word(hash, lanes[i]);
    }
    memset(words, 0, sizeof words);
    if (size)
        memcpy(words, next, size);
    for (size_t i = 0; i * sizeof *words < size; i++)
        hash = weights_hash_word(hash, words[i]);
    return weights_hash_word(hash, 0);
}
