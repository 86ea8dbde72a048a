/* Strings and attributes, out of their messages. */
#include <limits.h>
#include <string.h>

#include "front/import/messages.h"

const char *import_string(context *ctx, ProtobufCBinaryData bytes) {
    enum { ESCAPE = 0xC0 }; /* never occurs in UTF-8 */
    size_t escapes = 0;
    for (size_t i = 0; i < bytes.len; i++)
        escapes += bytes.data[i] == 0 || bytes.data[i] == ESCAPE;
    unsigned char *string = allocate(ctx, bytes.len + escapes + 1, 1), *next = string;
    for (size_t i = 0; i < bytes.len; i++) {
        bool escaped = bytes.data[i] == 0 || bytes.data[i] == ESCAPE;
        if (escaped)
            *next++ = ESCAPE;
        *next++ = escaped ? 0x80 + (bytes.data[i] != 0) : bytes.data[i];
    }
    return (const char *)string;
}

/* The oldest files leave the kind to be seen from the field that is set. */
static attribute_kind kind_of(const Onnx__AttributeProto *proto) {
    if ((int)proto->type >= ATTRIBUTE_FLOAT && (int)proto->type <= ATTRIBUTE_TYPE_PROTOS)
        return (attribute_kind)proto->type;
    return proto->has_f       ? ATTRIBUTE_FLOAT
           : proto->has_i     ? ATTRIBUTE_INT
           : proto->has_s     ? ATTRIBUTE_STRING
           : proto->t         ? ATTRIBUTE_TENSOR
           : proto->g         ? ATTRIBUTE_GRAPH
           : proto->n_floats  ? ATTRIBUTE_FLOATS
           : proto->n_strings ? ATTRIBUTE_STRINGS
                              : ATTRIBUTE_INTS;
}

static const char *const *import_strings(context *ctx, size_t count,
                                         const ProtobufCBinaryData *each) {
    const char **strings = NEW_ARRAY(ctx, const char *, count);
    for (size_t i = 0; i < count; i++)
        strings[i] = duplicate(ctx, each[i].data, each[i].len);
    return strings;
}

attribute import_attribute(context *ctx, const Onnx__AttributeProto *proto) {
    attribute made = {.name = import_string(ctx, proto->name), .kind = kind_of(proto)};
    size_t count = 1;
    if (proto->ref_attr_name.len)
        made.reference = import_string(ctx, proto->ref_attr_name);
    switch (made.kind) {
    case ATTRIBUTE_FLOAT: made.floats = &proto->f; break;
    case ATTRIBUTE_INT: made.ints = &proto->i; break;
    case ATTRIBUTE_STRING: made.strings = import_strings(ctx, 1, &proto->s); break;
    case ATTRIBUTE_FLOATS: made.floats = proto->floats, count = proto->n_floats; break;
    case ATTRIBUTE_INTS: made.ints = proto->ints, count = proto->n_ints; break;
    case ATTRIBUTE_STRINGS:
        made.strings = import_strings(ctx, count = proto->n_strings, proto->strings);
        break;
    case ATTRIBUTE_TENSOR: made.tensor = import_tensor(ctx, proto->t, NULL); break;
    case ATTRIBUTE_SPARSE_TENSOR:
        made.tensor = import_tensor(ctx, NULL, proto->sparse_tensor);
        break;
    case ATTRIBUTE_TYPE_PROTO: made.type = import_declaration(ctx, proto->tp); break;
    default: break;
    }
    made.count = count < INT_MAX ? (int)count : INT_MAX;
    return made;
}
