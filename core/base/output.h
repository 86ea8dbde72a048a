/* Files that appear whole or not at all. Until they are committed, earlier files of the same names
 * stay as they were, and nothing is left behind if the context is freed or the process killed.
 * A symbolic link stays, and the file behind it is replaced. A pipe or a device is written to. */
#ifndef ONNXCC_OUTPUT_H
#define ONNXCC_OUTPUT_H

#include "base/context.h"

typedef struct output_file output_file;

/* Missing folders are made on commit. Failures name the path and the system's reason. */
output_file *begin_output(context *ctx, const char *path);
void write_output(output_file *file, const void *bytes, size_t size);
/* Begins a file, and writes all of it. */
output_file *text_output(context *ctx, const char *path, const char *content);
/* Replaces bytes that have been written, such as a header. */
void rewrite_output(output_file *file, size_t offset, const void *bytes, size_t size);
/* Whether this is a regular file that the context has read, or that does not start with `magic`. */
bool holds_other_data(context *ctx, const char *path, const char *magic);
/* Flushes them all before it renames any, and takes turns with other commits to the same folder.
 * Fails if one would replace a file that the context has read. NULLs are skipped. */
void commit_outputs(output_file *const files[], size_t count);

#endif
