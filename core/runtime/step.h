/* How each step's function is declared. */
#ifndef ONNXCC_RUNTIME_STEP_H
#define ONNXCC_RUNTIME_STEP_H

/* Inlining every step would make one huge function that is slow to compile and has a large frame.
 */
#if defined(__GNUC__)
#define OCC_STEP __attribute__((noinline)) static
#else
#define OCC_STEP static
#endif

#endif
