/* Names, types and tensors in ONNX's own syntax. */
#ifndef ONNXCC_ONNX_VALUES_H
#define ONNXCC_ONNX_VALUES_H

#include "front/read/text/reader.h"

/* A name is an identifier or a quoted string. */
bool is_at_name(reader *r);
byte_span take_name(reader *r);
void copy_name(reader *r, const char *field_name);

bool is_at_type(reader *r);
/* These write the field `field_name` of the open message. */
void read_type(reader *r, const char *field_name);
/* `float[2] name = {1, 2}`, where the name and the `=` are optional. */
void read_tensor_literal(reader *r, const char *field_name);
/* `["key": value, ...]`, as one message of two fields for each pair. */
void read_pairs(reader *r, const char *field_name);

#endif
