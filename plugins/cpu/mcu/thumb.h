/* The tiles of Arm cores without the DSP extension: four pixels by one filter, whose weights are
 * 128 too high. They keep to the instructions of the Cortex-M0, and its eight full registers. */
#include <stdint.h>

#include "assembly.h"
#include "mcu_shapes.h"

#define TAPS_TOGETHER 3
#define finish_tiles finish_pixels

/* (a + b * 2^16) * (c + d * 2^16) has b * c + a * d in its high half. So windows are prepared as
 * [depth / 2][pixel] of such words, to meet the even or the odd bytes of a word of weights. */
static VF_SHARED void take_window(code_tile *tile, int pixel, const int8_t *window) {
    int32_t *to = tile->prepared + pixel;
    for (const int8_t *end = window + tile->bytes; window < end; window += 4, to += 8) {
        to[0] = window[2] + window[0] * 0x10000;
        to[4] = window[3] + window[1] * 0x10000;
    }
}

/* The carry rounds away what a negative low half has borrowed. */
#define THUMB_TWO_PIXELS(first, second)                                                            \
    "ldm r0!, {r2, r3}\n"                                                                          \
    "muls r2, r1, r2\n asrs r2, r2, #16\n adcs " first ", r2\n"                                    \
    "muls r3, r1, r3\n asrs r3, r3, #16\n adcs " second ", r3\n"
#define THUMB_TWO_WEIGHTS(offset, shift)                                                           \
    "mov r1, r8\n ldr r1, [r1, #" offset "]\n" shift "mov r2, r9\n ands r1, r2\n"                  \
    "add r1, r10\n" THUMB_TWO_PIXELS("r4", "r5") THUMB_TWO_PIXELS("r6", "r7")
/* Keeps the sums' address, the windows' start and the count on the stack. */
#define THUMB_OPEN_TILES "ldr r4, [r1, #4]\n mov r12, r4\n ldr r1, [r1]\n push {r0, r1, r3}\n"
#define THUMB_START_SUMS "movs r5, r4\n movs r6, r4\n movs r7, r4\n ldr r0, [sp, #4]\n"
#define THUMB_STORE_SUMS                                                                           \
    "ldr r0, [sp]\n stm r0!, {r4-r7}\n str r0, [sp]\n"                                             \
    "ldr r0, [sp, #8]\n subs r0, #1\n str r0, [sp, #8]\n beq 3f\n b 1b\n"                          \
    "3: add sp, #12\n"

static CODE_ASSEMBLY const uint32_t *sum_tiles(CODE_UNUSED int32_t *sums,
                                               CODE_UNUSED const code_tile *tile,
                                               CODE_UNUSED const uint32_t *w,
                                               CODE_UNUSED ptrdiff_t count) {
    /* clang-format off */
    __asm__(".syntax unified\n"
            "push {r4-r7, lr}\n"
            "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n push {r4-r7}\n"
            THUMB_OPEN_TILES
            "mov r8, r2\n"
            "movs r2, #255\n lsls r3, r2, #16\n adds r2, r2, r3\n mov r9, r2\n"
            "movs r2, #128\n lsls r3, r2, #16\n adds r2, r2, r3\n rsbs r2, r2, #0\n mov r10, r2\n"
            "movs r2, #8\n mov r11, r2\n"
            "1: mov r2, r8\n ldm r2!, {r4}\n mov r8, r2\n"
            THUMB_START_SUMS
            "2:" THUMB_TWO_WEIGHTS("0", "") THUMB_TWO_WEIGHTS("0", "lsrs r1, r1, #8\n")
            THUMB_TWO_WEIGHTS("4", "") THUMB_TWO_WEIGHTS("4", "lsrs r1, r1, #8\n")
            "add r8, r11\n cmp r0, r12\n bne 2b\n"
            THUMB_STORE_SUMS
            "mov r0, r8\n"
            "pop {r4-r7}\n mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
            "pop {r4-r7, pc}\n");
    /* clang-format on */
}

#define THUMB_PIXEL(sum, offset)                                                                   \
    "ldrh r3, [r0, #8 * \\k + " offset "]\n muls r3, r1, r3\n adds " sum ", " sum ", r3\n"

/* The codes are unsigned. */
static CODE_ASSEMBLY const uint32_t *sum_tiles_16(CODE_UNUSED int32_t *sums,
                                                  CODE_UNUSED const code_tile *tile,
                                                  CODE_UNUSED const uint32_t *w,
                                                  CODE_UNUSED ptrdiff_t count) {
    /* clang-format off */
    __asm__(".syntax unified\n"
            "push {r4-r7, lr}\n"
            THUMB_OPEN_TILES
            "1: ldm r2!, {r4}\n"
            THUMB_START_SUMS
            "2: .irp k, 0, 1, 2, 3, 4, 5, 6, 7\n"
            "ldrb r1, [r2, #\\k]\n subs r1, #128\n"
            THUMB_PIXEL("r4", "0") THUMB_PIXEL("r5", "2")
            THUMB_PIXEL("r6", "4") THUMB_PIXEL("r7", "6")
            ".endr\n"
            "adds r2, #8\n adds r0, #64\n cmp r0, r12\n bne 2b\n"
            THUMB_STORE_SUMS
            "movs r0, r2\n"
            "pop {r4-r7, pc}\n");
    /* clang-format on */
}
