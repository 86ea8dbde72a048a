/* The emulated boards on which code for a microcontroller runs. */
#ifndef ONNXCC_RUN_BOARDS_H
#define ONNXCC_RUN_BOARDS_H

#include "tools/run/scratch.h"

typedef struct {
    const char *compiler, *compiler_packages;
    const char *flags; /* beside the target's own: the C library, and where memory is */
    const char *emulator, *emulator_package;
    const char *machine; /* the emulator's options */
} board;

/* By the CPU that a target's compiler flags name; NULL for a computer's. */
const board *board_for(const char *target_flags);
/* Runs a program that was built with harness/board.c. The arguments are files in the folder. */
void run_on_board(const scratch *folder, const board *where, const char *program,
                  word_list arguments);

#endif
