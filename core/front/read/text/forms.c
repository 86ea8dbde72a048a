#include "front/read/text/forms.h"

#include <ctype.h>

#include "front/read/encoding.h"
#include "front/read/text/reader.h"
#include "onnx.pb-c.h"

/* A binary model has a control byte at once: the tag of ir_version, or a short length. */
enum { SNIFFED_BYTES = 512 };

static bool is_utf16(byte_span bytes) {
    return has_at(bytes, 0, "\xff\xfe") || has_at(bytes, 0, "\xfe\xff");
}

bool is_text(byte_span bytes) {
    for (size_t i = 0; i < bytes.size && i < SNIFFED_BYTES; i++)
        if (bytes.at[i] < ' ' && !isspace(bytes.at[i]))
            return is_utf16(bytes);
    return true;
}

static text decode(context *ctx, const char *shown, byte_span bytes) {
    text utf8 = {.ctx = ctx};
    if (has_at(bytes, 0, "\xef\xbb\xbf"))
        bytes = skip_bytes(bytes, 3);
    if (!is_utf16(bytes))
        text_add_bytes(&utf8, bytes.at, bytes.size);
    else if (!add_as_utf8(&utf8, "UTF-16", bytes))
        fail(ctx, "%s cannot be parsed: it starts as UTF-16, but is not valid UTF-16", shown);
    return utf8;
}

/* It starts with a header in angle brackets, or with a graph's name and inputs. */
static bool is_onnx_syntax(reader *r) {
    const char *start = r->at;
    bool is_it = peek(r) == '<' || peek(r) == '"' || (take_word(r).size && peek(r) == '(');
    r->at = start;
    return is_it;
}

byte_span text_to_wire(context *ctx, const char *shown, byte_span bytes) {
    text source = decode(ctx, shown, bytes);
    reader r = {.ctx = ctx,
                .shown = shown,
                .start = source.bytes,
                .at = source.bytes,
                .wire = {.ctx = ctx},
                .string = {.ctx = ctx},
                .open = {{.schema = &onnx__model_proto__descriptor}}};
    r.syntax = peek(&r) == '{' ? JSON : is_onnx_syntax(&r) ? ONNX_SYNTAX : TEXT_FORMAT;
    switch (r.syntax) {
    case TEXT_FORMAT: read_text_format(&r); break;
    case JSON: read_json(&r); break;
    case ONNX_SYNTAX: read_onnx_syntax(&r); break;
    }
    if (peek(&r) || r.at != source.bytes + source.length)
        refuse_here(&r, "text is left over after the model");
    text_free(&source);
    text_free(&r.string);
    return (byte_span){(const uint8_t *)text_string(&r.wire), r.wire.length};
}
