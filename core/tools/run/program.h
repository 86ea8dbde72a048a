/* Builds NAME.c with the harness, or as a shared library. */
#ifndef ONNXCC_RUN_PROGRAM_H
#define ONNXCC_RUN_PROGRAM_H

#include "tools/run/boards.h"

/* Splits at spaces outside quotes. Nothing is expanded. */
void add_words(context *ctx, word_list *words, const char *line);

typedef struct {
    const char *path;
    const board *where; /* NULL if it runs on this machine */
} harnessed;

/* `stem` is the absolute path of NAME.c, less ".c".
 * `weights` gets the path that the weights file has, if there is one. */
harnessed build_program(const scratch *folder, const char *stem, const char **weights);

/* Each is NULL to go by the environment. */
typedef struct {
    const char *command, *flags;
} compiler_choice;

/* The same for a NAME.c in the folder itself, and gives a shared library's path. `weights` gets the
 * name of the file that a caller must load, or NULL. */
const char *build_library(const scratch *folder, const char *stem, compiler_choice chosen,
                          const char **weights);

#endif
