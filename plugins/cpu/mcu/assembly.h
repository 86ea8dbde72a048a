/* What the microcontrollers' kernels ask of the C compiler. */
#ifndef ONNXCC_CPU_ASSEMBLY_H
#define ONNXCC_CPU_ASSEMBLY_H

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "these kernels need little-endian order: run onnxcc with --target generic"
#endif

/* A function that is all assembly. Code added for a stack guard, a profiler or a coverage count
 * would overwrite its arguments. */
#if defined(__clang__)
#define CODE_ASSEMBLY __attribute__((naked, noinline, no_stack_protector, no_instrument_function))
#elif __GNUC__ >= 11
#define CODE_ASSEMBLY                                                                              \
    __attribute__((naked, noinline, no_stack_protector, no_instrument_function,                    \
                   no_profile_instrument_function))
#else
#define CODE_ASSEMBLY                                                                              \
    __attribute__((naked, noinline, optimize("no-stack-protector"), no_instrument_function,        \
                   no_profile_instrument_function))
#endif
#define CODE_UNUSED __attribute__((unused))

#endif
