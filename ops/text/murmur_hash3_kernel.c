/* MurmurHash3_x86_32. A number is hashed as its little-endian bytes, on any CPU. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static uint32_t occ_murmur_bytes(const unsigned char *bytes, size_t count, uint32_t hash) {
    for (size_t done = 0; done < count; done += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && done + i < count; i++)
            word |= (uint32_t)bytes[done + i] << 8 * i;
        word *= 0xCC9E2D51u;
        hash ^= (word << 15 | word >> 17) * 0x1B873593u;
        if (count - done >= 4)
            hash = (hash << 13 | hash >> 19) * 5 + 0xE6546B64u;
    }
    hash ^= (uint32_t)count;
    hash = (hash ^ hash >> 16) * 0x85EBCA6Bu;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35u;
    return hash ^ hash >> 16;
}

static uint32_t occ_murmur_text(const char *text, uint32_t seed) {
    return occ_murmur_bytes((const unsigned char *)text, strlen(text), seed);
}

static uint32_t occ_murmur_number(uint64_t bits, ptrdiff_t size, uint32_t seed) {
    unsigned char bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (unsigned char)(bits >> 8 * i);
    return occ_murmur_bytes(bytes, (size_t)size, seed);
}
