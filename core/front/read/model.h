/* A file in any of ONNX's forms, as the later stages see it. Its weights stay in the file. */
#ifndef ONNXCC_READ_MODEL_H
#define ONNXCC_READ_MODEL_H

#include "base/list.h"
#include "base/options.h"

typedef struct model_file model_file;

typedef struct {
    occ_type type;
    int rank;
    int64_t dims[OCC_MAX_RANK];
    size_t count;
    /* As raw_data has them, so packed below a byte, and perhaps not aligned. For strings, an array
     * of `const char *`. Never NULL, and lasts as long as the context. */
    const void *elements;
} tensor_data;

/* What the model says of itself. A text is "" if it has none, and a long one is cut short. */
typedef struct {
    const char *name, *producer, *producer_version, *about;
    pair_list metadata;
} model_origin;

model_file *read_model(context *ctx, const char *path);
model_origin origin_of(const model_file *file);
/* The files with its external data, as paths from its folder. */
path_list external_locations(const model_file *file);
/* Of the model's own file, without keeping it in memory. */
uint64_t model_checksum(model_file *file);

#endif
