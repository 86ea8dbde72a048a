/* Which names a piece of C defines, and which it takes from outside. */
#ifndef ONNXCC_CTEXT_NAMES_H
#define ONNXCC_CTEXT_NAMES_H

#include "emit/ctext/split.h"

/* An identifier that is neither a keyword nor a member after `.` or `->`. */
bool is_plain_name(const token *t);
/* Sets the kind and the names of a declaration, from its tokens. */
void find_defined_names(context *ctx, piece *declaration);
/* Whether `name`, a token of `user`, stands for the top-level definition of that spelling, which is
 * of kind `kind`, rather than for a member, a parameter or a local variable. */
bool refers_to_top_level(const piece *user, const token *name, piece_kind kind);

#endif
