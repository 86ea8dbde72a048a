#include "front/read/wire.h"

#include "front/read/bounds.h"

enum { LARGEST_FIELD_NUMBER = (1 << 29) - 1, PADDED_LENGTH_BYTES = 5 };

wire_status take_varint(byte_span *rest, uint64_t *value) {
    *value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        if (!rest->size)
            return WIRE_CUT_SHORT;
        uint8_t byte = *rest->at;
        *rest = skip_bytes(*rest, 1);
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return WIRE_OK;
    }
    return WIRE_INVALID;
}

static wire_status measure_payload(byte_span *rest, ProtobufCWireType type, uint64_t *size) {
    switch (type) {
    case PROTOBUF_C_WIRE_TYPE_32BIT: *size = 4; return WIRE_OK;
    case PROTOBUF_C_WIRE_TYPE_64BIT: *size = 8; return WIRE_OK;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED: return take_varint(rest, size);
    case PROTOBUF_C_WIRE_TYPE_VARINT: {
        byte_span after = *rest;
        wire_status status = take_varint(&after, size);
        *size = rest->size - after.size;
        return status;
    }
    default: return WIRE_INVALID;
    }
}

wire_status take_field(byte_span *rest, wire_field *field) {
    *field = (wire_field){0};
    uint64_t tag, size;
    wire_status status = take_varint(rest, &tag);
    if (status)
        return status;
    if (tag >> 3 == 0 || tag >> 3 > LARGEST_FIELD_NUMBER)
        return WIRE_INVALID;
    field->number = (uint32_t)(tag >> 3);
    field->type = (ProtobufCWireType)(tag & 7);
    status = measure_payload(rest, field->type, &size);
    if (status)
        return status;
    if (size > rest->size)
        return WIRE_CUT_SHORT;
    field->payload = (byte_span){rest->at, size};
    *rest = skip_bytes(*rest, size);
    return WIRE_OK;
}

ProtobufCWireType wire_type_of(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_FLOAT: return PROTOBUF_C_WIRE_TYPE_32BIT;
    case PROTOBUF_C_TYPE_DOUBLE: return PROTOBUF_C_WIRE_TYPE_64BIT;
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE: return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    default: return PROTOBUF_C_WIRE_TYPE_VARINT;
    }
}

uint32_t field_number(const ProtobufCMessageDescriptor *schema, const char *name) {
    return protobuf_c_message_descriptor_get_field_by_name(schema, name)->id;
}

void put_varint(text *out, uint64_t value) {
    uint8_t bytes[10];
    size_t count = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    text_add_bytes(out, bytes, count);
}

void put_tag(text *out, uint32_t number, ProtobufCWireType type) {
    put_varint(out, (uint64_t)number << 3 | type);
}

void put_integer(text *out, uint32_t number, int64_t value) {
    put_tag(out, number, PROTOBUF_C_WIRE_TYPE_VARINT);
    put_varint(out, (uint64_t)value);
}

void put_bytes(text *out, uint32_t number, const void *bytes, size_t size) {
    put_tag(out, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    put_varint(out, size);
    text_add_bytes(out, bytes, size);
}

/* A varint may be padded, so the length gets a fixed place and nothing has to move. */
size_t begin_nested(text *out, uint32_t number) {
    put_tag(out, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    text_add_bytes(out, (char[PADDED_LENGTH_BYTES]){0}, PADDED_LENGTH_BYTES);
    return out->length;
}

void end_nested(text *out, size_t start) {
    size_t size = out->length - start;
    if (size > MOST_STRUCTURE_BYTES)
        fail(out->ctx, "a message passes the limit of 2 GiB\n"
                       "hint: save the model in binary form, with its weights as external data");
    char *length = out->bytes + start - PADDED_LENGTH_BYTES;
    for (int i = 0; i < PADDED_LENGTH_BYTES; i++, size >>= 7)
        length[i] = (char)((size & 0x7F) | (i + 1 < PADDED_LENGTH_BYTES ? 0x80 : 0));
}
