#include "base/hash.h"

#include <string.h>

enum { LANES = 4 }; /* independent chains, so that multiplications overlap */

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = hash_word(seed, size);
    uint64_t words[LANES];
    if (size >= sizeof words) {
        uint64_t lanes[LANES] = {hash, hash + 1, hash + 2, hash + 3};
        for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
            memcpy(words, next, sizeof words);
            for (int i = 0; i < LANES; i++)
                lanes[i] = hash_word(lanes[i], words[i]);
        }
        for (int i = 0; i < LANES; i++)
            hash = hash_word(hash, lanes[i]);
    }
    memset(words, 0, sizeof words);
    if (size)
        memcpy(words, next, size);
    for (size_t i = 0; i * sizeof *words < size; i++)
        hash = hash_word(hash, words[i]);
    return hash_word(hash, 0);
}
