/* A model's file as protobuf's messages, which only the front may see. */
#ifndef ONNXCC_READ_H
#define ONNXCC_READ_H

#include "front/read/model.h"
#include "onnx.pb-c.h"

/* In the messages, every `string` of ONNX's schema is `bytes`, so that a NUL loses nothing. */
struct model_file {
    context *ctx;
    const char *path;
    const Onnx__ModelProto *proto; /* has a graph, and lasts as long as the context */
    struct model_bytes *bytes;     /* the mapped file, and its external data files */
    path_list locations;           /* of those, as the model gives them */
};

/* From raw_data, typed fields or external data. `name` is for errors, if the tensor has none. */
tensor_data read_tensor(model_file *file, const Onnx__TensorProto *tensor, const char *name);
tensor_data read_sparse_tensor(model_file *file, const Onnx__SparseTensorProto *tensor,
                               const char *name);

#endif
