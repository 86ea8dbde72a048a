/* How each step's function is declared. */
#ifndef ONNXCC_RUNTIME_STEP_H
#define ONNXCC_RUNTIME_STEP_H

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

#endif
