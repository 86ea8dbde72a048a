/* What the parts of the reader share about a model's files. */
#ifndef ONNXCC_MODEL_BYTES_H
#define ONNXCC_MODEL_BYTES_H

#include "base/file.h"
#include "base/list.h"
#include "base/map.h"
#include "front/read/data_file.h"
#include "front/read/read.h"

struct model_bytes {
    byte_span own;
    map external_by_location, digest_by_location;
    size_t dense_bytes; /* spent on sparse tensors so far */
};

/* With no message yet. */
model_file *open_model_file(context *ctx, const char *path);

/* A tensor that is being read, for errors. */
typedef struct {
    model_file *file;
    ProtobufCBinaryData name;
    const char *fallback_name;
} tensor_place;

OCC_NORETURN void refuse_tensor(const tensor_place *place, const char *pattern, ...)
    OCC_PRINTF(2, 3);
/* Checks the type and the dimensions, and leaves out the elements. */
tensor_data tensor_outline(const tensor_place *place, int64_t type, size_t rank,
                           const int64_t *dims);
/* Refuses a NUL, naming the element's position. */
const char *as_c_string(const tensor_place *place, byte_span bytes, size_t position);
/* C's bool must be 0 or 1, whatever the file holds. */
const void *as_bools(context *ctx, const uint8_t *bytes, size_t count);
tensor_data read_npy(model_file *file);
/* Counts every file that a tensor names as read, even if nothing will use that tensor. */
void note_external_files(model_file *file, const ProtobufCMessage *message);
/* Exactly `size` bytes, from the file that the tensor's external_data names. */
byte_span external_bytes(const tensor_place *place, const Onnx__TensorProto *tensor, size_t size);

/* For types below a byte, in raw_data's packing. put_packed needs the place to be zero. */
unsigned get_packed(const uint8_t *bytes, int bits, size_t position);
void put_packed(uint8_t *bytes, int bits, size_t position, unsigned value);

#endif
