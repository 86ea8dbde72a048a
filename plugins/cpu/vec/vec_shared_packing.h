/* All of the file's CPUs read one packing, whose rows are a cache line each. */
#define PACK_LANES 16
#define PACK_WIDTH ((ptrdiff_t)16)
