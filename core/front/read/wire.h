/* Protobuf's binary encoding, one field at a time. */
#ifndef ONNXCC_WIRE_H
#define ONNXCC_WIRE_H

#include <protobuf-c/protobuf-c.h>

#include "base/file.h"
#include "base/text.h"

typedef struct {
    uint32_t number;
    ProtobufCWireType type;
    byte_span payload; /* without the tag, and without any length */
} wire_field;

typedef enum { WIRE_OK, WIRE_CUT_SHORT, WIRE_INVALID } wire_status;

/* These take from the front of `rest`. */
wire_status take_varint(byte_span *rest, uint64_t *value);
wire_status take_field(byte_span *rest, wire_field *field);
/* Of one value, outside a packed list. */
ProtobufCWireType wire_type_of(ProtobufCType type);
/* `name` is one of the schema's fields. */
uint32_t field_number(const ProtobufCMessageDescriptor *schema, const char *name);

void put_tag(text *out, uint32_t number, ProtobufCWireType type);
void put_varint(text *out, uint64_t value);
void put_integer(text *out, uint32_t number, int64_t value);
void put_bytes(text *out, uint32_t number, const void *bytes, size_t size);
/* For a field whose length is not yet known: pass the first's result to the second. */
size_t begin_nested(text *out, uint32_t number);
void end_nested(text *out, size_t start);

#endif
