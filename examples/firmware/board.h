/* The little that a program needs on Arm's MPS2 and MPS3 boards, as QEMU emulates them. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

void board_print(const char *text);
void board_print_number(uint32_t number);
/* A counter that runs freely. With QEMU's -icount, it follows the number of instructions. */
uint32_t board_ticks(void);

#endif
