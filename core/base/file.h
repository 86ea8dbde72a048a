/* A file's bytes, mapped where that is possible. */
#ifndef ONNXCC_FILE_H
#define ONNXCC_FILE_H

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

/* The bytes are never NULL, and last as long as the context. Fails with the path and the system's
 * reason. */
byte_span load_file(context *ctx, const char *path);

#endif
