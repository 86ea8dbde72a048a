/* The shape that the portable back end has on a scalar FPU: a tile fills its 32 registers. */
#define VF_LANES 2
#define VF_REGISTERS 16
