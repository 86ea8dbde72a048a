/* The CPU targets, and the fusions that bring them their kernels. */
#include "common/integer_ops.h"
#include "fusions.h"
#include "vec_avx2_source.h"
#include "vec_avx512_source.h"
#include "vec_generic_source.h"
#include "vec_hints_source.h"
#include "vec_integer_avx2_source.h"
#include "vec_integer_avx512_source.h"
#include "vec_integer_neon_source.h"
#include "vec_integer_portable_source.h"
#include "vec_math_source.h"
#include "vec_neon_source.h"
#include "vec_packing_source.h"
#include "vec_portable_source.h"

static const char *best_for_this_cpu(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq"))
        return "avx512";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return "avx2";
#elif defined(__aarch64__)
    return "neon";
#endif
    return "generic";
}

#define SOURCES(...)                                                                               \
    (const occ_source *const[]) {                                                                  \
        &vec_hints_source, __VA_ARGS__, &vec_packing_source, &vec_math_source, NULL                \
    }

static const occ_target targets[] = {
    {.name = "generic",
     .about = "portable C99",
     .sources = SOURCES(&vec_generic_source, &vec_portable_source, &vec_integer_portable_source),
     .lanes = 8,
     .registers = 16},
    {.name = "native", .about = "the best target for this machine", .choose = best_for_this_cpu},
    {.name = "avx2",
     .about = "x86-64 with AVX2 and FMA",
     .compiler_flags = "-march=haswell",
     .sources = SOURCES(&vec_avx2_source, &vec_integer_avx2_source),
     .vector_formulas = true,
     .lanes = 8,
     .registers = 16},
    {.name = "avx512",
     .about = "x86-64 with AVX-512",
     .compiler_flags = "-march=skylake-avx512",
     .sources = SOURCES(&vec_avx512_source, &vec_integer_avx512_source),
     .vector_formulas = true,
     .lanes = 16,
     .registers = 32},
    {.name = "neon",
     .about = "64-bit Arm",
     .sources = SOURCES(&vec_neon_source, &vec_integer_neon_source),
     .vector_formulas = true,
     .lanes = 4,
     .registers = 32},
    {0}};

static const occ_fusion fusions[] = {{"Conv", OCC_TARGET, fuse_conv},
                                     {"ConvInteger", OCC_TARGET, fuse_conv_integer},
                                     {"ConvTranspose", OCC_TARGET, fuse_conv_transpose},
                                     {"Gemm", OCC_TARGET, fuse_gemm},
                                     {"MatMul", OCC_TARGET, fuse_attention},
                                     {"MatMul", OCC_TARGET, fuse_matmul},
                                     {"MatMulInteger", OCC_TARGET, fuse_matmul_integer},
                                     {INTEGER_CONV, OCC_TARGET, fuse_integer_conv},
                                     {"Softmax", OCC_TARGET, fuse_softmax},
                                     {0}};

OCC_MODULE(.fusions = fusions, .targets = targets)
