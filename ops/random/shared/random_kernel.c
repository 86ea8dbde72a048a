/* SplitMix64 (Steele, Lea and Flood, 2014), whose n-th number needs none of the earlier ones. */
#include <stdint.h>

static inline uint64_t occ_mix_bits(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t occ_random_bits(int64_t seed, int64_t position) {
    return occ_mix_bits(occ_mix_bits((uint64_t)seed) +
                        ((uint64_t)position + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* The seed of one of the many independent sequences that a seed leads to. */
static int64_t occ_random_substream(int64_t seed, int64_t number) {
    return (int64_t)(occ_random_bits(seed, number) >> 1);
}

static float occ_random_float(int64_t seed, int64_t position) {
    return (float)(int32_t)(occ_random_bits(seed, position) >> 40) * (1 / 16777216.0f);
}

static double occ_random_double(int64_t seed, int64_t position) {
    return (double)(int64_t)(occ_random_bits(seed, position) >> 11) * (1 / 9007199254740992.0);
}
