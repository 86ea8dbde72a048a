/* Hints that keep tiles in registers and kernels small. Results do not depend on them. */

/* A function that is specialised on its constant arguments; one that exists once, whatever its
 * arguments; and a loop over a tile. */
#if defined(__clang__) && defined(__OPTIMIZE__)
#define VF_TEMPLATE inline __attribute__((always_inline))
#define VF_SHARED __attribute__((noinline))
#define VF_UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__)
#define VF_TEMPLATE inline __attribute__((always_inline))
#define VF_SHARED __attribute__((noinline, noclone))
#define VF_UNROLL _Pragma("GCC unroll 32")
#else
#define VF_TEMPLATE inline
#define VF_SHARED
#define VF_UNROLL
#endif

/* A loop over lanes. gcc vectorises it reliably only if it has not unrolled it first. */
#if defined(__GNUC__) && __GNUC__ >= 12 && defined(__OPTIMIZE__) &&                                \
    (defined(__SSE2__) || defined(__ARM_NEON))
#define VF_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define VF_KEEP_LOOP
#endif

/* Fetches into L2, or into L1. A macro, because gcc drops calls of a function that does nothing
 * else. */
#if defined(__GNUC__) && !(defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
#define VF_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#define VF_PREFETCH_NEAR(address) __builtin_prefetch(address, 0, 3)
#else
#define VF_PREFETCH(address) (void)(address)
#define VF_PREFETCH_NEAR(address) (void)(address)
#endif
