/* onnxcc-embed, which the build runs to turn kernel files into the headers of onnxcc/kernel.h. */
#ifndef ONNXCC_EMBED_H
#define ONNXCC_EMBED_H

#include "emit/ctext/split.h"

typedef LIST(const char *) string_list;

typedef struct {
    const char *path, *code; /* the path is absolute */
    piece_list pieces;
} c_file;

typedef struct {
    context *ctx;
    string_list include_folders, provided;
    LIST(c_file) files; /* each after those that it includes */
    string_list started;
} file_set;

/* Adds a file and the local headers that it includes. */
void gather(file_set *set, const char *path);
/* Prints an occ_kernel for each function of `file` that the core can call. */
void print_kernels(text *out, const c_file *file, const char *stem, bool with_invoke);

#endif
