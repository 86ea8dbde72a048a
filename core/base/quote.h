/* Text from a model, made safe to stand in C as a name, a comment or a string. */
#ifndef ONNXCC_QUOTE_H
#define ONNXCC_QUOTE_H

#include "base/context.h"

enum { LONGEST_NAME = 48 };

bool is_identifier(const char *name);
/* Any text as an identifier, which may be a reserved one. */
const char *clean_identifier(context *ctx, const char *name, bool keep_case);
const char *upper_case(context *ctx, const char *name);
const char *comment_text(context *ctx, const char *anything);
const char *string_literal(context *ctx, const char *anything);

#endif
