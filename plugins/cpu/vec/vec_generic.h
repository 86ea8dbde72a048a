/* The shape that the portable back end has in the `generic` target. */
#define VF_LANES 4
#define VF_REGISTERS 16
