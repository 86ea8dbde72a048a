#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_SHOWN = 200 };

static void reserve(text *out, size_t extra) {
    if (out->length + extra < out->capacity)
        return;
    size_t capacity = (out->length + extra) / 2 * 3 + 64;
    out->bytes = heap_resize(out->ctx, out->bytes, capacity);
    out->capacity = capacity;
}

void text_add_bytes(text *out, const void *bytes, size_t size) {
    reserve(out, size);
    if (size)
        memcpy(out->bytes + out->length, bytes, size);
    out->length += size;
    out->bytes[out->length] = '\0';
}

void text_add(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string));
}

void text_add_char(text *out, char character) {
    reserve(out, 1);
    out->bytes[out->length++] = character;
    out->bytes[out->length] = '\0';
}

void text_printf(text *out, const char *pattern, ...) {
    for (size_t needed = 32;;) {
        reserve(out, needed);
        size_t room = out->capacity - out->length;
        va_list arguments;
        va_start(arguments, pattern);
        needed = (size_t)vsnprintf(out->bytes + out->length, room, pattern, arguments);
        va_end(arguments);
        if (needed < room) {
            out->length += needed;
            return;
        }
    }
}

const char *text_string(const text *out) {
    return out->bytes ? out->bytes : "";
}

void text_free(text *out) {
    heap_free(out->ctx, out->bytes);
    *out = (text){.ctx = out->ctx};
}

const char *text_finish(text *out) {
    const char *copy = duplicate(out->ctx, out->bytes, out->length);
    text_free(out);
    return copy;
}

const char *printable(context *ctx, const char *string) {
    text out = {.ctx = ctx};
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        bool continues_character = (*c & 0xC0) == 0x80 && out.length < LONGEST_SHOWN + 4;
        if (out.length >= LONGEST_SHOWN && !continues_character) {
            text_add(&out, "...");
            break;
        }
        if (*c < ' ' || *c == 0x7F)
            text_printf(&out, "\\x%02x", *c);
        else
            text_add_char(&out, (char)*c);
    }
    return text_finish(&out);
}

const char *suggestion(context *ctx, const char *name) {
    return name ? format(ctx, "\nhint: did you mean '%s'?", printable(ctx, name)) : "";
}
