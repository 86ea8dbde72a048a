/* Step 1: a file in any of ONNX's forms becomes a ModelProto whose weights stay in the file. */
#ifndef ONNXCC_READ_H
#define ONNXCC_READ_H

#include "base/context.h"
#include "onnx.pb-c.h"

/* In the messages, every `string` of ONNX's schema is `bytes`, so that a NUL loses nothing. */
typedef struct {
    context *ctx;
    const char *path;
    const Onnx__ModelProto *proto; /* has a graph, and lasts as long as the context */
    struct model_bytes *bytes;     /* the mapped file, and its external data files */
} model_file;

typedef struct {
    occ_type type;
    int rank;
    int64_t dims[OCC_MAX_RANK];
    size_t count;
    /* As raw_data has them, so packed below a byte, and perhaps not aligned. For strings, an array
     * of `const char *`. Never NULL, and lasts as long as the context. */
    const void *elements;
} tensor_data;

model_file *read_model(context *ctx, const char *path);
/* From raw_data, typed fields or external data. `name` is for errors, if the tensor has none. */
tensor_data read_tensor(model_file *file, const Onnx__TensorProto *tensor, const char *name);
tensor_data read_sparse_tensor(model_file *file, const Onnx__SparseTensorProto *tensor,
                               const char *name);
/* Lets the system drop these bytes from memory if they are mapped. They can still be read. */
void release_mapped_bytes(model_file *file, const void *bytes, size_t size);
/* Of the model's own file, without keeping it in memory. */
uint64_t model_checksum(model_file *file);

#endif
