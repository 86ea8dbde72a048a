/* A temporary folder, and the programs that run in it. */
#ifndef ONNXCC_SCRATCH_H
#define ONNXCC_SCRATCH_H

#include <signal.h>

#include "base/list.h"

typedef struct {
    context *ctx;
    char *path; /* absolute */
    sigset_t held, mask_before;
} scratch;

typedef LIST(const char *) word_list;

/* It goes when the context does. Until then an interrupt is held back, so that it leaves nothing.
 */
const scratch *make_scratch(context *ctx);
const char *scratch_path(const scratch *folder, const char *name);
/* Runs `command` in the folder, with no shell. Fails, with what it printed, unless it succeeds;
 * `what` names it in that error. What a successful one prints becomes a warning. */
void execute(const scratch *folder, word_list command, const char *what);
/* The same, with no warning. */
void execute_quietly(const scratch *folder, word_list command, const char *what);

#endif
