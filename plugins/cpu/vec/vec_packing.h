/* Weights are packed for the target's own tiles, unless it says otherwise. */
#define PACK_LANES VF_LANES
#define PACK_WIDTH ((ptrdiff_t)VF_REGISTERS / 8 * VF_LANES)
