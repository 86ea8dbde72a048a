/* The guard in front of protobuf-c, which bounds nothing, explains nothing and copies weights. */
#ifndef ONNXCC_PRESCAN_H
#define ONNXCC_PRESCAN_H

#include "base/file.h"
#include "onnx.pb-c.h"

/* Checks `bytes` against the schema and the limits, then unpacks them. `shown` is the file's name
 * for errors. The result lasts as long as the context, and points into `bytes`. */
const void *unpack_checked(context *ctx, const char *shown, byte_span bytes,
                           const ProtobufCMessageDescriptor *schema);
/* In what unpack_checked gives, a tensor's raw_data only says where the bytes are. */
byte_span raw_data_of(const Onnx__TensorProto *tensor);

#endif
