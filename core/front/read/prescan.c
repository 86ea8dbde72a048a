/* Walks the bytes once, and writes a copy without weights or unknown fields for protobuf-c. */
#include "front/read/prescan.h"

#include "front/read/bounds.h"
#include "front/read/wire.h"

typedef struct {
    context *ctx;
    const char *shown;
    byte_span whole;
    text slim;
    size_t messages, fields;
    const char *path[DEEPEST_NESTING + 1]; /* the names of the fields being walked */
    int depth;
    const uint8_t *field_start;
    bool has_graph, has_opset; /* at the top level of a model */
} scan;

static OCC_NORETURN void refuse(const scan *s, const char *verdict, const char *detail) {
    size_t offset = (size_t)(s->field_start - s->whole.at);
    if (s->depth == 0 && s->has_graph && s->has_opset)
        fail(s->ctx, "%s has %s left over after a whole model, from byte %zu: %s", s->shown,
             plural(s->ctx, (int64_t)(s->whole.size - offset), "byte", "bytes"), offset, detail);
    text place = {.ctx = s->ctx};
    for (int i = 0; i < s->depth; i++)
        text_printf(&place, "%s%s", i ? "." : ", in ", s->path[i]);
    fail(s->ctx, "%s %s: at byte %zu%s, %s", s->shown, verdict, offset, text_string(&place),
         detail);
}

static OCC_NORETURN void refuse_as_damaged(const scan *s, const char *detail) {
    refuse(s, "cannot be parsed",
           format(s->ctx, "%s\nhint: it is damaged or of another kind; fetch or export it again",
                  detail));
}

static OCC_NORETURN void refuse_field(const scan *s, const ProtobufCFieldDescriptor *rule,
                                      const char *problem) {
    refuse_as_damaged(s, format(s->ctx, "field '%s' %s", rule->name, problem));
}

static OCC_NORETURN void refuse_framing(const scan *s, wire_status status,
                                        const ProtobufCFieldDescriptor *rule) {
    if (status == WIRE_INVALID || !rule)
        refuse_as_damaged(s, "no valid field starts there");
    if (s->depth > 0)
        refuse_field(s, rule, "runs past the end of its message");
    refuse(s, "is truncated",
           format(s->ctx,
                  "field '%s' runs past the end of the file's %zu bytes\n"
                  "hint: if a download or a copy was cut short, fetch the file again",
                  rule->name, s->whole.size));
}

static void count_towards(const scan *s, size_t *count, size_t limit, const char *what) {
    if (++*count > limit)
        fail(s->ctx, "%s passes the limit of %zu %s", s->shown, limit, what);
}

static bool is_whole_list(byte_span packed, ProtobufCWireType type) {
    if (type != PROTOBUF_C_WIRE_TYPE_VARINT)
        return packed.size % (type == PROTOBUF_C_WIRE_TYPE_32BIT ? 4 : 8) == 0;
    for (uint64_t value; packed.size;)
        if (take_varint(&packed, &value))
            return false;
    return true;
}

static void check_encoding(const scan *s, const ProtobufCFieldDescriptor *rule, wire_field field) {
    ProtobufCWireType expected = wire_type_of(rule->type);
    if (field.type == expected)
        return;
    if (rule->label != PROTOBUF_C_LABEL_REPEATED ||
        field.type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        refuse_field(s, rule, "has the wrong wire type");
    if (!is_whole_list(field.payload, expected))
        refuse_field(s, rule, "ends in the middle of a number");
}

static void scan_message(scan *s, const ProtobufCMessageDescriptor *schema, byte_span rest);

static void scan_nested(scan *s, const ProtobufCFieldDescriptor *rule, byte_span payload) {
    if (s->depth == DEEPEST_NESTING)
        fail(s->ctx, "%s is nested too deeply: the limit is %d messages", s->shown,
             DEEPEST_NESTING);
    count_towards(s, &s->messages, MOST_MESSAGES, "messages");
    size_t start = begin_nested(&s->slim, rule->id);
    s->path[s->depth++] = rule->name;
    scan_message(s, rule->descriptor, payload);
    s->depth--;
    end_nested(&s->slim, start);
}

static void copy_field(scan *s, const ProtobufCMessageDescriptor *schema,
                       const ProtobufCFieldDescriptor *rule, wire_field field) {
    if (rule->type == PROTOBUF_C_TYPE_MESSAGE) {
        scan_nested(s, rule, field.payload);
    } else if (schema == &onnx__tensor_proto__descriptor &&
               rule->offset == offsetof(Onnx__TensorProto, raw_data)) {
        put_bytes(&s->slim, field.number, &field.payload, sizeof field.payload);
    } else if (field.type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
        put_bytes(&s->slim, field.number, field.payload.at, field.payload.size);
    } else {
        put_tag(&s->slim, field.number, field.type);
        text_add_bytes(&s->slim, field.payload.at, field.payload.size);
    }
}

static void scan_message(scan *s, const ProtobufCMessageDescriptor *schema, byte_span rest) {
    uint64_t seen = 0; /* a bit for each of the schema's fields */
    while (rest.size) {
        s->field_start = rest.at;
        wire_field field;
        wire_status status = take_field(&rest, &field);
        const ProtobufCFieldDescriptor *rule =
            protobuf_c_message_descriptor_get_field(schema, field.number);
        if (status)
            refuse_framing(s, status, rule);
        count_towards(s, &s->fields, MOST_FIELDS, "fields");
        if (!rule)
            continue;
        check_encoding(s, rule, field);

        /* Protobuf would merge them, which doubles a graph and takes quadratic time. */
        uint64_t bit = UINT64_C(1) << (rule - schema->fields);
        if (seen & bit && rule->type == PROTOBUF_C_TYPE_MESSAGE &&
            rule->label != PROTOBUF_C_LABEL_REPEATED)
            refuse_field(s, rule, "is given more than once");
        seen |= bit;

        copy_field(s, schema, rule, field);
        if (schema == &onnx__model_proto__descriptor) {
            s->has_graph |= rule->offset == offsetof(Onnx__ModelProto, graph);
            s->has_opset |= rule->offset == offsetof(Onnx__ModelProto, opset_import);
        }
    }
}

static void free_message(void *slot) {
    protobuf_c_message_free_unpacked(*(ProtobufCMessage **)slot, NULL);
}

const void *unpack_checked(context *ctx, const char *shown, byte_span bytes,
                           const ProtobufCMessageDescriptor *schema) {
    scan s = {.ctx = ctx, .shown = shown, .whole = bytes, .slim = {.ctx = ctx}};
    scan_message(&s, schema, bytes);

    ProtobufCMessage **message = NEW(ctx, ProtobufCMessage *);
    defer(ctx, free_message, message);
    *message = protobuf_c_message_unpack(schema, NULL, s.slim.length,
                                         (const uint8_t *)text_string(&s.slim));
    text_free(&s.slim);
    if (!*message)
        fail_for_good(ctx, "out of memory while reading %s", shown);
    return *message;
}

byte_span raw_data_of(const Onnx__TensorProto *tensor) {
    byte_span span = {(const uint8_t *)"", 0};
    if (tensor->has_raw_data)
        memcpy(&span, tensor->raw_data.data, sizeof span);
    return span;
}
