/* What the files of the import share: the parts of a graph, out of protobuf's messages. */
#ifndef ONNXCC_IMPORT_MESSAGES_H
#define ONNXCC_IMPORT_MESSAGES_H

#include "front/import/import.h"
#include "front/read/read.h"

/* A string from the file. Distinct ones stay distinct, even after a NUL. */
const char *import_string(context *ctx, ProtobufCBinaryData bytes);
/* A graph is left for the caller to import. */
attribute import_attribute(context *ctx, const Onnx__AttributeProto *proto);
/* NULL if the message is missing or empty. */
const declaration *import_declaration(context *ctx, const Onnx__TypeProto *type);
/* Takes one of the two, and gives NULL if it has neither. */
const stored_tensor *import_tensor(context *ctx, const Onnx__TensorProto *dense,
                                   const Onnx__SparseTensorProto *sparse);

#endif
