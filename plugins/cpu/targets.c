/* The CPU targets, and the fusions that bring them their kernels. */
#include "assembly_source.h"
#include "bytewise_source.h"
#include "dsp_source.h"
#include "fusions.h"
#include "helium_source.h"
#include "mcu/mcu.h"
#include "mcu/mcu_tiles.h"
#include "mcu_shapes_source.h"
#include "riscv_source.h"
#include "scalar_source.h"
#include "thumb_source.h"
#include "vec_avx2_source.h"
#include "vec_avx512_source.h"
#include "vec_bfloat_avx512_source.h"
#include "vec_bfloat_neon_source.h"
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
#include "vec_scalar_core_source.h"
#include "vec_scalar_fpu_source.h"
#include "vec_scalars_source.h"
#include "vec_shared_packing_source.h"
#include "vec_sse2_source.h"
#include "vec_stores_source.h"
#include "vec_transposes_source.h"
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
/* What only computers have the flash, or the doubles, for. */
#define FOR_COMPUTERS &vec_transposes_source, &vec_stores_source, &vec_scalars_source
#define SHARING_WEIGHTS(...) SOURCES_WITH(&vec_shared_packing_source, __VA_ARGS__, FOR_COMPUTERS)
/* The three headers that mcu_shapes.h amounts to. */
#define MCU_SHAPES &mcu_shapes_source_0, &mcu_shapes_source_1, &mcu_shapes_source
#define SCALAR_CORE(...)                                                                           \
    SOURCES(&vec_scalar_fpu_source, &vec_portable_source, &vec_integer_portable_source,            \
            &vec_halves_source, MCU_SHAPES, &vec_scalar_core_source, &scalar_source, __VA_ARGS__)
#define AVX512 "avx2,fma,avx512f,avx512dq,avx512bw,avx512vl"

#define LIST_OF(...)                                                                               \
    (const occ_source *const[]) {                                                                  \
        __VA_ARGS__, NULL                                                                          \
    }
#define SSE2 &vec_sse2_source, &vec_integer_sse2_source, &vec_halves_source
#define AVX512_VECTORS &vec_avx512_source, &vec_integer_avx512_source, &vec_bfloat_avx512_source
#define NEON &vec_neon_source, &vec_integer_neon_source, &vec_i8mm_source, &vec_bfloat_neon_source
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
         .sources = SHARING_WEIGHTS(AVX512_VECTORS),                                               \
         .lanes = 16},                                                                             \
    {                                                                                              \
        .name = "vnni", .features = AVX512 ",avx512vnni",                                          \
        .sources = SHARING_WEIGHTS(&vec_vnni_source, AVX512_VECTORS), .lanes = 16                  \
    }

static const occ_variant portable_variants[] = {
    {.name = "baseline",
     .sources = LIST_OF(FOR_COMPUTERS, &vec_shared_packing_source, &vec_math_source),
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

/* Scheduling before registers are chosen makes the tiles spill. */
#define FOR_SPEED "O2,no-schedule-insns"

#define AVX2_TILES FLOAT_TILE(16, 2), DOT_TILE(OCC_INT16, 4, 16, 8), BLOCK_TILES(4, 16, 8)
/* A pair of terms takes as long as one float does. */
#define BFLOAT_TILE(columns, vectors)                                                              \
    { OCC_BFLOAT16, OCC_BFLOAT16, 6, columns, 2, .cycles = 3 * (vectors) }

/* A file for several CPUs is costed as AVX2, with the dot products that some of them have. */
static const occ_tile shared_tiles[] = {AVX2_TILES, BFLOAT_TILE(16, 2), {0}};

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
     .tiles = shared_tiles},
    {.name = "generic",
     .about = "plain C99, and nothing else",
     .sources = SOURCES(&vec_generic_source, &vec_portable_source, &vec_integer_portable_source,
                        &vec_halves_source),
     .lanes = 8,
     .registers = 16,
     .tiles = TABLE(FLOAT_TILE(16, 2), PLAIN_TILE),
     .other_names = "avr atmega* attiny* msp430* xtensa esp32 esp32s2 esp32s3 esp8266"},
    {.name = "native", .about = "the best target for this machine", .choose = best_for_this_cpu},
    {.name = "avx2",
     .about = "x86-64 with AVX2 and FMA",
     .compiler_flags = "-march=haswell",
     .sources =
         SOURCES(&vec_avx2_source, &vec_integer_avx2_source, &vec_f16c_source, FOR_COMPUTERS),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 8,
     .registers = 16,
     .tiles = TABLE(AVX2_TILES)},
    {.name = "avx512",
     .about = "x86-64 with AVX-512",
     .compiler_flags = "-march=skylake-avx512",
     .sources = SOURCES(AVX512_VECTORS, FOR_COMPUTERS),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 16,
     .registers = 32,
     .tiles = TABLE(FLOAT_TILE(64, 4), DOT_TILE(OCC_UINT8, 6, 64, 12), BLOCK_TILES(6, 32, 6),
                    BFLOAT_TILE(64, 4))},
    {.name = "x86-64",
     .about = "any x86-64 CPU: chooses SSE2, AVX2 or AVX-512 at run time",
     .vector_formulas = true,
     .is_large = true,
     .lanes = 16,
     .registers = 32,
     .variants = x86_variants,
     .tiles = shared_tiles},
    {.name = "neon",
     .about = "64-bit Arm",
     .sources = SOURCES(NEON, FOR_COMPUTERS),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 4,
     .registers = 32,
     .tiles = TABLE(FLOAT_TILE(16, 4), DOT_TILE(OCC_INT8, 6, 16, 12), BLOCK_TILES(6, 8, 6),
                    BFLOAT_TILE(16, 4))},
    {.name = "wasm",
     .about = "WebAssembly with SIMD128",
     .compiler_flags = "-msimd128",
     .sources = SOURCES(SIMD128, FOR_COMPUTERS),
     .vector_formulas = true,
     .is_large = true,
     .lanes = 4,
     .registers = 16,
     .tiles = TABLE(FLOAT_TILE(8, 2), DOT_TILE(OCC_UINT8, 4, 8, 24), BLOCK_TILES(4, 8, 24))},
    {.name = "cortex-m0plus",
     .about = "Arm Cortex-M0+",
     .compiler_flags = "-mcpu=cortex-m0plus -mthumb",
     .sources = SCALAR_CORE(&bytewise_source, &assembly_source, &thumb_source),
     .lanes = 2,
     .registers = 16,
     .tiles = thumb_tiles,
     .gcc_optimisation = FOR_SPEED,
     .other_names = "cortex-m0+ m0+ m0plus rp2040 samd21* stm32c0* stm32g0* stm32l0*"},
    {.name = "cortex-m0",
     .about = "Arm Cortex-M0",
     .compiler_flags = "-mcpu=cortex-m0 -mthumb",
     .base = "cortex-m0plus",
     .other_names = "m0 cortex-m1 nrf51* stm32f0*"},
    {.name = "cortex-m3",
     .about = "Arm Cortex-M3",
     .compiler_flags = "-mcpu=cortex-m3 -mthumb",
     .base = "cortex-m0plus",
     .other_names = "m3 sam3* stm32f1* stm32f2* stm32l1*"},
    {.name = "cortex-m23",
     .about = "Arm Cortex-M23",
     .compiler_flags = "-mcpu=cortex-m23 -mthumb",
     .base = "cortex-m0plus",
     .other_names = "m23"},
    {.name = "cortex-m4",
     .about = "Arm Cortex-M4",
     .compiler_flags = "-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard",
     .sources = SCALAR_CORE(&assembly_source, &dsp_source),
     .lanes = 2,
     .registers = 16,
     .tiles = dsp_tiles,
     .gcc_optimisation = FOR_SPEED,
     .other_names = "cortex-m4f m4 m4f nrf52* ra4m1 samd51* stm32f3* stm32f4* stm32g4* stm32l4*"},
    {.name = "cortex-m7",
     .about = "Arm Cortex-M7",
     .compiler_flags = "-mcpu=cortex-m7 -mthumb -mfpu=fpv5-sp-d16 -mfloat-abi=hard",
     .base = "cortex-m4",
     .other_names = "cortex-m7f m7 imxrt10* stm32f7* stm32h7*"},
    {.name = "cortex-m33",
     .about = "Arm Cortex-M33, with the DSP extension",
     .compiler_flags = "-mcpu=cortex-m33 -mthumb -mfpu=fpv5-sp-d16 -mfloat-abi=hard",
     .base = "cortex-m4",
     .other_names = "cortex-m33f cortex-m35p m33 nrf53* nrf91* rp2350* stm32h5* stm32l5* stm32u5*"},
    {.name = "cortex-m55",
     .about = "Arm Cortex-M55, with Helium",
     .compiler_flags = "-mcpu=cortex-m55 -mthumb -mfloat-abi=hard",
     .sources = SOURCES(&vec_helium_source, &vec_halves_source, MCU_SHAPES, &assembly_source,
                        &helium_source),
     .vector_formulas = true,
     .lanes = 4,
     .registers = 8,
     .tiles = helium_tiles,
     .gcc_optimisation = FOR_SPEED,
     .other_names = "m55 stm32n6*"},
    {.name = "cortex-m85",
     .about = "Arm Cortex-M85, with Helium",
     .compiler_flags = "-march=armv8.1-m.main+mve.fp -mthumb -mfloat-abi=hard",
     .base = "cortex-m55",
     .other_names = "cortex-m52 m52 m85 ra8*"},
    {.name = "rv32",
     .about = "32-bit RISC-V with multiplication",
     .compiler_flags = "-march=rv32imc -mabi=ilp32",
     .sources = SCALAR_CORE(&bytewise_source, &assembly_source, &riscv_source),
     .lanes = 2,
     .registers = 16,
     .tiles = riscv_tiles,
     .gcc_optimisation = FOR_SPEED,
     .other_names = "riscv riscv32 rv32im* ch32v2* ch32v3* esp32c* esp32h* esp32p4 gd32vf*"},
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
                                     {POOL_LAYER, OCC_KERNELS, fuse_mcu_pool},
                                     {CODE_SUM_LAYER, OCC_KERNELS, fuse_mcu_add},
                                     {"LSTM", OCC_TARGET, fuse_lstm},
                                     {"GRU", OCC_TARGET, fuse_gru},
                                     {"Softmax", OCC_KERNELS, fuse_softmax},
                                     {0}};

static const occ_schema rounded_blocks = {
    .domain = "onnxcc",
    .name = "RoundedBlocks",
    .signature = "<block: int, zero: int> (x: float) -> (codes: int8)"};
static const occ_operator operators[] = {
    {.schema = &rounded_blocks, .since = 1, .define = define_rounded_blocks}, {0}};

OCC_MODULE(.operators = operators, .fusions = fusions, .targets = targets)
