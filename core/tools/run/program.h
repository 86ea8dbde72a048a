/* Builds NAME.c with the harness. */
#ifndef ONNXCC_PROGRAM_H
#define ONNXCC_PROGRAM_H

#include "tools/run/scratch.h"

/* Gives the program's path. `stem` is the absolute path of NAME.c, less ".c".
 * `weights` gets the path that the weights file has, if there is one. */
const char *build_program(const scratch *folder, const char *stem, const char **weights);

#endif
