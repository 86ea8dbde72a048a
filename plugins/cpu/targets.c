/* The CPU targets, and the fusions that bring them their kernels. */
#include "cortex_m/cortex.h"
#include "cortex_m/cortex_shapes.h"
#include "dsp_source.h"
#include "fusions.h"
#include "helium_source.h"
#include "vec_avx2_source.h"
#include "vec_avx512_source.h"
#include "vec_f16c_source.h"
#include "vec_four_lanes_source.h"
#include "vec_generic_source.h"
#include "vec_halves_source.h"
#include "vec_helium_source.h"
#include "vec_hints_source.h"
#include "vec_i8mm_source.h"
#include "vec_integer_avx2_source.h"
#include "vec_integer_avx512_source.h"
#include "vec_integer_neon_source.h"
#include "vec_integer_portable_source.h"
#include "vec_integer_sse2_source.h"
#include "vec_integer_wasm_source.h"
#include "vec_math_source.h"
#include "vec_neon_source.h"
#include "vec_packing_source.h"
#include "vec_portable_source.h"
#include "vec_scalar_fpu_source.h"
#include "vec_shared_packing_source.h"
#include "vec_sse2_source.h"
#include "vec_vnni_source.h"
#include "vec_wasm_source.h"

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

#define SOURCES_WITH(packing, ...)                                                                 \
    (const occ_source *const[]) {                                                                  \
        &vec_hints_source, __VA_ARGS__, packing, &vec_math_source, NULL                            \
    }
#define SOURCES(...) SOURCES_WITH(&vec_packing_source, __VA_ARGS__)
#define SHARING_WEIGHTS(...) SOURCES_WITH(&vec_shared_packing_source, __VA_ARGS__)
/* The four headers that assembly.h and cortex_shapes.h amount to. */
#define CORTEX_SHAPES(core) &core##_source_0, &core##_source_1, &core##_source_2, &core##_source_3
#define AVX512 "avx2,fma,avx512f,avx512dq,avx512bw,avx512vl"

#define LIST_OF(...)                                                                               \
    (const occ_source *const[]) {                                                                  \
        __VA_ARGS__, NULL                                                                          \
    }
#define SSE2 &vec_sse2_source, &vec_integer_sse2_source, &vec_halves_source
#define NEON &vec_neon_source, &vec_integer_neon_source, &vec_i8mm_source
#define SIMD128 &vec_wasm_source, &vec_integer_wasm_source, &vec_halves_source
/* Older compilers lack VNNI, and clang for MSVC has nothing to ask the CPU with. */
#define GNU_X86_64                                                                                 \
    "defined(__x86_64__) && defined(__SSE2__) && (__GNUC__ >= 9 || defined(__clang__)) && "        \
    "!defined(_MSC_VER)"

static const occ_choice vectors_of_128_bits[] = {
    {"defined(__x86_64__) && defined(__SSE2__)", LIST_OF(&vec_hints_source, SSE2)},
    {"defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)",
     LIST_OF(&vec_hints_source, NEON)},
    {"defined(__wasm_simd128__)", LIST_OF(&vec_hints_source, SIMD128)},
    {NULL, LIST_OF(&vec_hints_source, &vec_four_lanes_source, &vec_portable_source,
                   &vec_integer_portable_source, &vec_halves_source)},
    {0}};

#define WIDER_X86_VARIANTS(when)                                                                   \
    {.name = "avx2",                                                                               \
     .features = "avx2,fma",                                                                       \
     .sources = SHARING_WEIGHTS(&vec_avx2_source, &vec_integer_avx2_source, &vec_halves_source),   \
     .lanes = 8,                                                                                   \
     .condition = (when)},                                                                         \
        {.name = "avx512",                                                                         \
         .features = AVX512,                                                                       \
         .sources = SHARING_WEIGHTS(&vec_avx512_source, &vec_integer_avx512_source),               \
         .lanes = 16},                                                                             \
    {                                                                                              \
        .name = "vnni", .features = AVX512 ",avx512vnni",                                          \
        .sources =                                                                                 \
            SHARING_WEIGHTS(&vec_vnni_source, &vec_avx512_source, &vec_integer_avx512_source),     \
        .lanes = 16                                                                                \
    }

static const occ_variant portable_variants[] = {
    {.name = "baseline",
     .sources = LIST_OF(&vec_shared_packing_source, &vec_math_source),
     .lanes = 4,
     .choices = vectors_of_128_bits},
    WIDER_X86_VARIANTS(GNU_X86_64),
    {0}};

static const occ_variant x86_variants[] = {
    {.name = "sse2", .features = "sse2", .sources = SHARING_WEIGHTS(SSE2), .lanes = 4},
    WIDER_X86_VARIANTS(NULL),
    {0}};

#define TABLE(...)                                                                                 \
    (const occ_tile[]) {                                                                           \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }
/* Six rows of sums in registers, at two vectors a cycle. */
#define FLOAT_TILE(columns, vectors)                                                               \
    { OCC_FLOAT, OCC_FLOAT, 6, columns, 1, .cycles = 3 * (vectors) }
#define DOT_TILE(codes, rows, columns, step_cycles)                                                \
    { codes, OCC_INT8, rows, columns, 4, .cycles = (step_cycles) }
/* Weights of 4 and 8 bits with a scale for each block, by activations that are rounded likewise. */
#define BLOCK_TILES(rows, columns, step_cycles)                                                    \
    {OCC_INT8, OCC_UINT4, rows, columns, 8, .cycles = 2 * (step_cycles)}, {                        \
        OCC_INT8, OCC_UINT8, rows, columns, 4, .cycles = (step_cycles)                             \
    }
#define PLAIN_TILE                                                                                 \
    { OCC_INT16, OCC_INT8, PLAIN_PIXELS, 1, 1, 10, .driver = OCC_PLAIN_DRIVER }
#define CORTEX_TILES(codes, core, step_cycles)                                                     \
    {codes,                                                                                        \
     OCC_INT8,                                                                                     \
     TILE_PIXELS,                                                                                  \
     TILE_FILTERS,                                                                                 \
     core##_STEP,                                                                                  \
     step_cycles,                                                                                  \
     .driver = OCC_CORTEX_DRIVER},                                                                 \
    {                                                                                              \
        codes, OCC_INT8, 1, core##_CHANNELS, 1, 8, .driver = OCC_CORTEX_DEPTHWISE_DRIVER           \
    }

/* A file for several CPUs is costed as AVX2. */
static const occ_tile avx2_tiles[] = {
    FLOAT_TILE(16, 2), DOT_TILE(OCC_INT16, 4, 16, 8), BLOCK_TILES(4, 16, 8), {0}};

static const occ_target targets[] = {
    {.name = "portable",
     .about = "any C99 compiler, and tuned wherever it is built",
     .vector_formulas = true,
     .is_large = true,
     .lanes = 16,
     .registers = 32,
     .variants = portable_variants,
     .architectures = "defined(__x86_64__) || defined(_M_X64) || defined(__aarch64__) || "
                      "defined(_M_ARM64) || defined(__wasm32__)",
     .fallback = "generic",
     .tiles = avx2_tiles},
    {.name = "generic",
     .about = "plain C99, and nothing else",
     .sources = SOURCES(&vec_generic_source, &vec_portable_source, &vec_integer_portable_source,
                        &vec_halves_source),
     .lanes = 8,
     .registers = 16,
     .tiles = TABLE(FLOAT_TILE(16, 2), PLAIN_TILE)},
    {.name = "native", .about = "the best target for this machine", .choose = best_for_this_cpu},
    {.name = "avx2",
     .about = "x86-64 with AVX2 and FMA",
     .compiler_flags = "-march=haswell",
     .sources = SOURCES(&vec_avx2_source, &vec_integer_avx2_source, &vec_f16c_source),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 8,
     .registers = 16,
     .tiles = avx2_tiles},
    {.name = "avx512",
     .about = "x86-64 with AVX-512",
     .compiler_flags = "-march=skylake-avx512",
     .sources = SOURCES(&vec_avx512_source, &vec_integer_avx512_source),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 16,
     .registers = 32,
     .tiles = TABLE(FLOAT_TILE(64, 4), DOT_TILE(OCC_UINT8, 6, 64, 12), BLOCK_TILES(6, 32, 6))},
    {.name = "x86-64",
     .about = "any x86-64 CPU: chooses SSE2, AVX2 or AVX-512 at run time",
     .vector_formulas = true,
     .is_large = true,
     .lanes = 16,
     .registers = 32,
     .variants = x86_variants,
     .tiles = avx2_tiles},
    {.name = "neon",
     .about = "64-bit Arm",
     .sources = SOURCES(NEON),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 4,
     .registers = 32,
     .tiles = TABLE(FLOAT_TILE(16, 4), DOT_TILE(OCC_INT8, 6, 16, 12), BLOCK_TILES(6, 8, 6))},
    {.name = "wasm",
     .about = "WebAssembly with SIMD128",
     .compiler_flags = "-msimd128",
     .sources = SOURCES(SIMD128),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 4,
     .registers = 16,
     .tiles = TABLE(FLOAT_TILE(8, 2), DOT_TILE(OCC_UINT8, 4, 8, 24), BLOCK_TILES(4, 8, 24))},
    {.name = "cortex-m4",
     .about = "Arm Cortex-M4, M7 and M33, with the DSP extension",
     .compiler_flags = "-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard",
     .sources = SOURCES(&vec_scalar_fpu_source, &vec_portable_source, &vec_integer_portable_source,
                        &vec_halves_source, CORTEX_SHAPES(dsp), &dsp_source),
     .lanes = 2,
     .registers = 16,
     .tiles = TABLE(FLOAT_TILE(4, 2), CORTEX_TILES(OCC_INT16, DSP, 44), PLAIN_TILE)},
    {.name = "cortex-m55",
     .about = "Arm Cortex-M55 and M85, with Helium",
     .compiler_flags = "-mcpu=cortex-m55 -mthumb -mfloat-abi=hard",
     .sources =
         SOURCES(&vec_helium_source, &vec_halves_source, CORTEX_SHAPES(helium), &helium_source),
     .vector_formulas = true,
     .lanes = 4,
     .registers = 8,
     .tiles = TABLE(FLOAT_TILE(4, 1), CORTEX_TILES(OCC_INT8, HELIUM, 12), PLAIN_TILE)},
    {0}};

static const occ_fusion fusions[] = {{CONV_LAYER, OCC_KERNELS, fuse_conv},
                                     {CONV_LAYER, OCC_KERNELS, fuse_conv_of_codes},
                                     {CONV_LAYER, OCC_KERNELS, fuse_conv_transpose},
                                     {CONV_LAYER, OCC_KERNELS, fuse_volume_conv},
                                     {CONV_LAYER, OCC_KERNELS, fuse_volume_conv_transpose},
                                     {PRODUCT_LAYER, OCC_KERNELS, fuse_block_product},
                                     {PRODUCT_LAYER, OCC_KERNELS, fuse_product},
                                     {PRODUCT_LAYER, OCC_KERNELS, fuse_product_of_codes},
                                     {ATTENTION_LAYER, OCC_KERNELS, fuse_attention},
                                     {POOL_LAYER, OCC_KERNELS, fuse_cortex_pool},
                                     {CODE_SUM_LAYER, OCC_KERNELS, fuse_cortex_add},
                                     {"Softmax", OCC_KERNELS, fuse_softmax},
                                     {0}};

static const occ_schema rounded_blocks = {
    .domain = "onnxcc",
    .name = "RoundedBlocks",
    .signature = "<block: int, zero: int> (x: float) -> (codes: int8)"};
static const occ_operator operators[] = {
    {.schema = &rounded_blocks, .since = 1, .define = define_rounded_blocks}, {0}};

OCC_MODULE(.operators = operators, .fusions = fusions, .targets = targets)
