/* The kernels and helpers that a generated file needs, cut from their sources: each top-level
 * definition that is reached comes once, with its comment, after those that it uses. */
#ifndef ONNXCC_PRELUDE_H
#define ONNXCC_PRELUDE_H

#include <onnxcc/kernel.h>

#include "base/text.h"

typedef struct prelude prelude;

prelude *prelude_new(context *ctx);
/* Sources, ending with NULL, whose definitions all others may use without including them. */
void prelude_share(prelude *all, const occ_source *const *sources);
/* After printing: puts these in place of the sources that were shared last. Definitions that now
 * differ get `suffix`, and the next printing has only what is new. */
void prelude_change_target(prelude *all, const occ_source *const *sources, const char *suffix);
/* Whether a shared source defines `name`. */
bool prelude_shares(prelude *all, const char *name);
/* Includes the function, type or macro `name` from `sources` (NULL: from the shared ones) and all
 * that it uses. Gives its name in the output, which differs if another source took that first. */
const char *prelude_use(prelude *all, const occ_source *const *sources, const char *name);
/* Includes each shared definition that `code` mentions outside comments and literals. */
void prelude_use_mentioned(prelude *all, const char *code);
/* The same, and gives `code` with the names that those have in the output. */
const char *prelude_translate(prelude *all, const char *code);
/* Whether a shared source, or one that has been used, defines `name`. */
bool prelude_takes(prelude *all, const char *name);
/* What the sources used ask to be linked with, as in "-ljpeg -lpng"; NULL if nothing. */
const char *prelude_libraries(const prelude *all);
/* First the `#include <...>` lines of the sources used, once each and less <onnxcc/...>. */
void prelude_print(prelude *all, text *out);

#endif
