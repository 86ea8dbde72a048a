/* The shape that the portable back end has where it stands in for 128-bit vectors. */
#define VF_LANES 4
#define VF_REGISTERS 16
