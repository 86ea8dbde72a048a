/* A quick 64-bit hash for tables and for telling files apart. It is not cryptographic. */
#ifndef ONNXCC_HASH_H
#define ONNXCC_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t seed, uint64_t word) {
    uint64_t mixed = (seed ^ word) * 0x9E3779B97F4A7C15U + 1;
    return mixed ^ (mixed >> 29);
}

/* Pass one call's result as the next one's seed to hash several pieces. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

#endif
