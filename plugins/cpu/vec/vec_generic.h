/* The shape that the portable back end has in the `generic` target. */
#define VF_LANES 8
#define VF_REGISTERS 16
