/* A target for Arm CPUs with 256-bit SVE, such as Neoverse V1. It brings two microkernels, and has
 * all else from `neon`: convolutions, Winograd's method, attention, threads and formulas. */
#include <onnxcc/plugin.h>

#include "tiles_source.h"

/* Each step is 16 instructions on whole vectors, of which the CPU starts two a cycle. */
static const occ_tile tiles[] = {{OCC_FLOAT, OCC_FLOAT, .rows = 8, .columns = 16, .depth = 1,
                                  .cycles = 8, .microkernel = &tiles_source},
                                 {OCC_INT8, OCC_INT8, .rows = 8, .columns = 16, .depth = 4,
                                  .cycles = 8, .microkernel = &tiles_source},
                                 {0}};

static const occ_target targets[] = {
    {.name = "sve256",
     .about = "64-bit Arm with 256-bit SVE",
     .compiler_flags = "-march=armv8.2-a+sve -msve-vector-bits=256",
     .base = "neon",
     .tiles = tiles},
    {0}};

OCC_MODULE(.targets = targets)
