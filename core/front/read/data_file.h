/* A tensor in a file of its own: a TensorProto or a NumPy array, told apart by content. */
#ifndef ONNXCC_DATA_FILE_H
#define ONNXCC_DATA_FILE_H

#include "front/read/model.h"

typedef struct {
    const char *path;
    const char *name; /* "" if the file gives none */
    tensor_data tensor;
} data_file;

data_file read_data_file(context *ctx, const char *path);
/* "f4"; NULL unless NumPy has that type of number. */
const char *npy_code(occ_type type);
/* "float[2,3]" */
const char *show_outline(context *ctx, const tensor_data *tensor);

#endif
