/* A growing string of bytes, always followed by a NUL. Start one as `text out = {.ctx = ctx}`. */
#ifndef ONNXCC_TEXT_H
#define ONNXCC_TEXT_H

#include "base/context.h"

typedef struct {
    context *ctx;
    char *bytes;
    size_t length, capacity;
} text;

void text_add(text *out, const char *string);
void text_add_bytes(text *out, const void *bytes, size_t size);
void text_add_char(text *out, char character);
void text_printf(text *out, const char *pattern, ...) OCC_PRINTF(2, 3);
/* Valid until the text grows. */
const char *text_string(const text *out);
/* Frees the text, and gives a copy that lasts. */
const char *text_finish(text *out);
void text_free(text *out);

/* Text from a file, made safe to show on a terminal: control bytes as \xNN, and a long one cut. */
const char *printable(context *ctx, const char *string);
/* A line that offers a name from nearest.h; "" for NULL. */
const char *suggestion(context *ctx, const char *name);

#endif
