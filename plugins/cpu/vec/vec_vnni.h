/* Compilers define no macro for what a pragma turns on. */
#define VI_HAS_VNNI
