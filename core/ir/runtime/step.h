/* Functions that must not be inlined. */
#ifndef ONNXCC_RUNTIME_STEP_H
#define ONNXCC_RUNTIME_STEP_H

#include "integers.h"

/* Inlining every step would make one huge function that is slow to compile and has a large frame.
 */
#if defined(__GNUC__) && __GNUC__ == 12 && defined(__AVX512F__)
/* Once it sees which weights a step copies, GCC 12 can take 1, 1, 1, 0 for a broadcast of 1. */
#define OCC_STEP __attribute__((noipa)) static
#elif defined(__GNUC__)
#define OCC_STEP __attribute__((noinline)) static
#else
#define OCC_STEP static
#endif

/* For a size that is worked out in floats. Inlined, gcc would follow the saturated cases, which the
 * checks of the dimensions rule out, and warn of their huge loops. */
#ifdef __GNUC__
#define OCC_OPAQUE __attribute__((noinline, const, unused)) static
#else
#define OCC_OPAQUE static
#endif

OCC_OPAQUE ptrdiff_t occ_float_to_size(float x) {
    const ptrdiff_t most = OCC_LARGEST_SIZE;
    return x >= (float)most ? most : x > -(float)most ? (ptrdiff_t)x : x < 0 ? -most : 0;
}

#endif
