/* Weights are packed for the target's tiles. A microkernel of its own gets whole strips. */
#define PACK_WIDTH ((ptrdiff_t)VF_REGISTERS / 8 * VF_LANES)
#ifdef OCC_OWN_FLOAT_ROWS
#define PACK_LANES PACK_WIDTH
#else
#define PACK_LANES VF_LANES
#endif
