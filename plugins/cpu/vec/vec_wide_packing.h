/* Weights are packed for AVX-512's tiles, and narrower ones take a part of each row. */
#define PACK_LANES 16
#define PACK_WIDTH ((ptrdiff_t)64)
