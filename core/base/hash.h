/* A quick 64-bit hash for tables and for telling files apart. It is not cryptographic. */
#ifndef ONNXCC_HASH_H
#define ONNXCC_HASH_H

#include <stdint.h>
#include <xxhash.h>

/* Pass one call's result as the next one's seed to hash several pieces. */
static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static inline uint64_t hash_word(uint64_t seed, uint64_t word) {
    return hash_bytes(seed, &word, sizeof word);
}

#endif
