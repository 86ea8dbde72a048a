/* The tiles of RISC-V cores with a multiplier: four pixels by four filters, whose weights are
 * [depth][filter]. They need every register, so they are whole functions in assembly. */
#if !defined(__riscv_mul) || __riscv_xlen != 32 || defined(__riscv_32e)
#error "these kernels need RV32IM: check -march, or run onnxcc with --target generic"
#endif

#include <stdint.h>

#include "assembly.h"
#include "mcu_shapes.h"

#define TAPS_TOGETHER 9

/* Two pixels share a word, as first + second * 2^16, so one multiplication gives two products. */
static VF_SHARED void take_window(code_tile *tile, int pixel, const int8_t *window) {
    uint32_t *to = (uint32_t *)tile->prepared + pixel / 2;
    const int8_t *const end = window + tile->bytes;
    for (; pixel % 2 == 0 && window < end; window += STEP_CODES, to += 2 * STEP_CODES) {
        VF_UNROLL
        for (int i = 0; i < STEP_CODES; i++)
            to[2 * i] = (uint32_t)window[i];
    }
    for (; window < end; window += STEP_CODES, to += 2 * STEP_CODES) {
        VF_UNROLL
        for (int i = 0; i < STEP_CODES; i++)
            to[2 * i] += (uint32_t)window[i] << 16;
    }
}

/* clang-format off */
/* `each` gets a filter's number and the registers of its four sums. */
#define RISCV_EACH_FILTER(each)                                                                    \
    each("0", "s0", "s1", "s2", "s3") each("1", "s4", "s5", "s6", "s7")                            \
    each("2", "s8", "s9", "s10", "s11") each("3", "a4", "a5", "a6", "a7")
/* The windows are at a1 and end at a3, and the weights are at a2. The stack keeps the windows'
 * start, the sums' address and their end, and what t0 has after `prepare`. */
#define RISCV_TILES(prepare, start, steps, finish)                                   \
    "addi sp, sp, -80\n sw ra, 64(sp)\n"                                                           \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n sw s\\i, 16 + 4 * \\i(sp)\n .endr\n"           \
    "slli a3, a3, 4\n add a3, a3, a0\n sw a0, 4(sp)\n sw a3, 8(sp)\n"                              \
    "lw a3, 4(a1)\n lw t0, 0(a1)\n sw t0, 0(sp)\n" prepare "sw t0, 12(sp)\n"                       \
    "1: lw a1, 0(sp)\n lw t0, 12(sp)\n" RISCV_EACH_FILTER(start) "addi a2, a2, 16\n"               \
    "2:" steps "addi a1, a1, 64\n addi a2, a2, 32\n bne a1, a3, 2b\n"                \
    "lw t0, 4(sp)\n" RISCV_EACH_FILTER(finish)                                                     \
    "addi t0, t0, 64\n sw t0, 4(sp)\n lw t1, 8(sp)\n bltu t0, t1, 1b\n"                            \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n lw s\\i, 16 + 4 * \\i(sp)\n .endr\n"           \
    "lw ra, 64(sp)\n addi sp, sp, 80\n mv a0, a2\n ret\n"
#define RISCV_STORE(f, a, b, c, d)                                                                 \
    "sw " a ", 16 * " f "(t0)\n sw " b ", 16 * " f " + 4(t0)\n"                                    \
    "sw " c ", 16 * " f " + 8(t0)\n sw " d ", 16 * " f " + 12(t0)\n"

/* Two such products are added, and 32,512 in each half then makes both halves unsigned. Whole words
 * are summed, and so are their high halves. The low halves' sum is what is left. */
#define RISCV_FOUR_PRODUCTS(whole, high, first, second)                                            \
    "mul t6, " first ", t4\n mul ra, " second ", t5\n add t6, t6, ra\n"                            \
    "add " whole ", " whole ", t6\n"                                                               \
    "add t6, t6, a0\n srli t6, t6, 16\n add " high ", " high ", t6\n"
#define RISCV_PAIRED_START(f, a, b, c, d)                                                          \
    "lw " b ", 4 * " f "(a2)\n slli " a ", " b ", 16\n add " a ", " a ", " b "\n"                  \
    "sub " b ", " b ", t0\n mv " c ", " a "\n mv " d ", " b "\n"
#define RISCV_PAIRED_STEP(f, a, b, c, d)                                                           \
    "lb t4, 8 * \\k + " f "(a2)\n lb t5, 8 * \\k + 4 + " f "(a2)\n"                                \
    RISCV_FOUR_PRODUCTS(a, b, "t0", "t2") RISCV_FOUR_PRODUCTS(c, d, "t1", "t3")
#define RISCV_PAIRED_FINISH(f, a, b, c, d)                                                         \
    "slli t1, " b ", 16\n sub " a ", " a ", t1\n slli t1, " d ", 16\n sub " c ", " c ", t1\n"      \
    RISCV_STORE(f, a, b, c, d)

static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_tile *tile,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED ptrdiff_t count) {
    __asm__(RISCV_TILES(
        "lw t0, 20(a1)\n li a0, 32512 / 2\n mul t0, t0, a0\n li a0, 32512 * 0x10001\n",
        RISCV_PAIRED_START,
        ".irp k, 0, 1, 2, 3\n"
        "lw t0, 16 * \\k(a1)\n lw t1, 16 * \\k + 4(a1)\n"
        "lw t2, 16 * \\k + 8(a1)\n lw t3, 16 * \\k + 12(a1)\n"
        RISCV_EACH_FILTER(RISCV_PAIRED_STEP) ".endr\n",
        RISCV_PAIRED_FINISH));
}

#define RISCV_START(f, a, b, c, d)                                                                 \
    "lw " a ", 4 * " f "(a2)\n mv " b ", " a "\n mv " c ", " a "\n mv " d ", " a "\n"
#define RISCV_STEP(f, a, b, c, d)                                                                  \
    "lb t4, 4 * \\k + " f "(a2)\n"                                                                 \
    "mul t5, t0, t4\n mul t6, t1, t4\n add " a ", " a ", t5\n add " b ", " b ", t6\n"              \
    "mul t5, t2, t4\n mul t6, t3, t4\n add " c ", " c ", t5\n add " d ", " d ", t6\n"

static CODE_ASSEMBLY const uint32_t *sum_tiles_16(CODE_UNUSED int32_t *sums,
                                                  CODE_UNUSED const code_tile *tile,
                                                  CODE_UNUSED const uint32_t *w,
                                                  CODE_UNUSED ptrdiff_t count) {
    __asm__(RISCV_TILES(
        "", RISCV_START,
        ".irp k, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "lh t0, 8 * \\k(a1)\n lh t1, 8 * \\k + 2(a1)\n"
        "lh t2, 8 * \\k + 4(a1)\n lh t3, 8 * \\k + 6(a1)\n"
        RISCV_EACH_FILTER(RISCV_STEP) ".endr\n",
        RISCV_STORE));
}
/* clang-format on */

static VF_SHARED void finish_tiles(int8_t *const y[], ptrdiff_t first, const int32_t *sums,
                                   const int32_t *multipliers, ptrdiff_t count,
                                   const code_scaling *scaling) {
    const code_scaling own = *scaling; /* which no store can change */
    if (own.shift != 32) {
        finish_pixels(y, first, sums, multipliers, count, scaling);
        return;
    }
    int8_t *const to[] = {y[0] + first, y[1] + first, y[2] + first, y[3] + first};
    for (ptrdiff_t f = 0; f < count; f++, sums += TILE_PIXELS) {
        const int32_t multiplier = multipliers[f];
        VF_UNROLL
        for (int i = 0; i < TILE_PIXELS; i++)
            store_code(to[i], f, high_product(sums[i], multiplier), &own, 1);
    }
}
