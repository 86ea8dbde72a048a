/* Files mapped for reading, which another program may cut short or rewrite meanwhile. */
#ifndef ONNXCC_MAPPING_H
#define ONNXCC_MAPPING_H

#include <sys/stat.h>

#include "base/context.h"

/* The whole of an open file that is not empty, or NULL with errno set. The bytes last as long as
 * the context, and belong to the calling thread. Any that the file loses read as zeros. */
const void *map_file(context *ctx, const char *path, int descriptor, const struct stat *status);
/* Lets the system drop these bytes from memory if they are mapped. They can still be read. */
void release_mapped_bytes(const context *ctx, const void *bytes, size_t size);
/* If a mapped file has changed, fails with that in place of all earlier diagnostics. */
void require_unchanged_files(context *ctx);

#endif
