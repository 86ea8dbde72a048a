#include "mutant.h"

#include <string.h>

#include "base/hash.h"

size_t roll(mutant *self, size_t count) {
    self->dice = hash_word(self->dice, 1);
    return count ? (self->dice >> 24) % count : 0;
}

bool one_in(mutant *self, size_t count) {
    return roll(self, count) == 0;
}

proto_string string_of(const char *string) {
    return (proto_string){strlen(string), (uint8_t *)string};
}

bool same_string(proto_string a, proto_string b) {
    return a.len == b.len && (!a.len || !memcmp(a.data, b.data, a.len));
}

void insert_item(mutant *self, proto_list list, size_t position, const void *item) {
    size_t size = list.item_size;
    char *items = allocate(self->ctx, *list.count + 1, size);
    for (size_t i = 0; i < *list.count; i++)
        memcpy(items + (i + (i >= position)) * size, *list.items + i * size, size);
    memcpy(items + position * size, item, size);
    *list.items = items;
    ++*list.count;
}

void append_item(mutant *self, proto_list list, const void *item) {
    insert_item(self, list, *list.count, item);
}

void remove_item(proto_list list, size_t position) {
    char *gone = *list.items + position * list.item_size;
    memmove(gone, gone + list.item_size, (--*list.count - position) * list.item_size);
}

static size_t size_of(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_MESSAGE: return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES: return sizeof(proto_string);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_DOUBLE: return sizeof(int64_t);
    default: return sizeof(int32_t);
    }
}

static bool names_a_value(const ProtobufCMessageDescriptor *schema, const char *field) {
    if (schema == &onnx__value_info_proto__descriptor || schema == &onnx__tensor_proto__descriptor)
        return !strcmp(field, "name");
    return !strcmp(field, "input") || !strcmp(field, "output");
}

static void note_message(mutant *self, void *message) {
    const ProtobufCMessageDescriptor *schema = ((ProtobufCMessage *)message)->descriptor;
    if (schema == &onnx__node_proto__descriptor)
        PUSH(self->ctx, self->parts.nodes, message);
    if (schema == &onnx__attribute_proto__descriptor)
        PUSH(self->ctx, self->parts.attributes, message);
    if (schema == &onnx__tensor_proto__descriptor)
        PUSH(self->ctx, self->parts.tensors, message);
    if (schema == &onnx__type_proto__tensor__descriptor)
        PUSH(self->ctx, self->parts.types, message);
    if (schema == &onnx__tensor_shape_proto__dimension__descriptor)
        PUSH(self->ctx, self->parts.dims, message);
}

/* Empty if the field is absent; a list of one if it is not repeated. */
static size_t find_items(mutant *self, char *message, const ProtobufCFieldDescriptor *field,
                         char **items) {
    void *member = message + field->offset, *quantifier = message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        proto_list list = {quantifier, member, size_of(field->type)};
        if (*list.count)
            PUSH(self->ctx, self->parts.lists, list);
        *items = *list.items;
        return *list.count;
    }
    *items = member;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(uint32_t *)quantifier == field->id;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return *(void **)member != NULL;
    return *(protobuf_c_boolean *)quantifier != 0;
}

static void walk(mutant *self, ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *schema = message->descriptor;
    note_message(self, message);
    for (const ProtobufCFieldDescriptor *field = schema->fields;
         field < schema->fields + schema->n_fields; field++) {
        char *items;
        size_t count = find_items(self, (char *)message, field, &items);
        for (size_t i = 0; i < count; i++) {
            void *item = items + i * size_of(field->type);
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                walk(self, *(ProtobufCMessage **)item);
            else if (field->type == PROTOBUF_C_TYPE_INT64)
                PUSH(self->ctx, self->parts.integers, item);
            else if (field->type == PROTOBUF_C_TYPE_FLOAT)
                PUSH(self->ctx, self->parts.floats, item);
            else if (field->type == PROTOBUF_C_TYPE_BYTES && names_a_value(schema, field->name))
                PUSH(self->ctx, self->parts.names, item);
        }
    }
}

void find_mutable_parts(mutant *self) {
    self->parts = (model_parts){0};
    walk(self, &self->model->base);
}

static void *take_memory(void *ctx, size_t size) {
    return allocate(ctx, size, 1);
}

static void keep_memory(void *ctx, void *memory) {
    (void)ctx, (void)memory;
}

bool open_mutant(mutant *self, const uint8_t *bytes, size_t size) {
    ProtobufCAllocator arena = {take_memory, keep_memory, self->ctx};
    self->model = onnx__model_proto__unpack(&arena, size, bytes);
    return self->model && self->model->graph;
}

size_t save_mutant(const mutant *self, uint8_t *out, size_t room) {
    if (onnx__model_proto__get_packed_size(self->model) > room)
        return 0;
    return onnx__model_proto__pack(self->model, out);
}
