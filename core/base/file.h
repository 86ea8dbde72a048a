/* A file's bytes, mapped where that is possible. */
#ifndef ONNXCC_READ_FILE_H
#define ONNXCC_READ_FILE_H

#include <string.h>

#include "base/context.h"

typedef struct {
    const uint8_t *at;
    size_t size;
} byte_span;

static inline byte_span skip_bytes(byte_span span, size_t count) {
    return (byte_span){span.at + count, span.size - count};
}

static inline bool has_at(byte_span span, size_t offset, const char *magic) {
    size_t length = strlen(magic);
    return span.size >= offset + length && !memcmp(span.at + offset, magic, length);
}

typedef struct {
    byte_span bytes; /* never NULL, and they last as long as the context */
    bool is_mapped;
} file_contents;

/* Fails with the path and the system's reason. */
file_contents load_file(context *ctx, const char *path);
/* Lets the system drop `part` from memory, if it lies in `file` and can be read again. */
void release_part(const file_contents *file, byte_span part);

#endif
