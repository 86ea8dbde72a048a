#include "front/data/containers.h"

#include "front/read/model_bytes.h"
#include "front/read/prescan.h"
#include "front/read/wire.h"
#include "ir/compound.h"

size_t tensors_in_value(const tensor_info *first) {
    if (first->role == ROLE_PRESENCE)
        return 1 + tensors_in_value(first + 1);
    return first->role == ROLE_ELEMENTS || first->role == ROLE_KEYS ? 2 : 1;
}

/* Elements of types below a byte need not start on one. */
static void copy_elements(occ_type type, void *to, size_t to_start, const void *from,
                          size_t from_start, size_t count) {
    size_t width = (size_t)occ_type_bits(type);
    if (!is_packed(type) && count > 0)
        memcpy((char *)to + to_start * width / 8, (const char *)from + from_start * width / 8,
               count * width / 8);
    for (size_t i = 0; is_packed(type) && i < count * width; i++) {
        size_t source = from_start * width + i, target = to_start * width + i;
        ((unsigned char *)to)[target / 8] |=
            (((const unsigned char *)from)[source / 8] >> source % 8 & 1) << target % 8;
    }
}

static tensor_data new_tensor(context *ctx, tensor_data outline) {
    outline.count = 1;
    for (int axis = 0; axis < outline.rank; axis++)
        outline.count *=
            (size_t)(outline.dims[axis] = outline.dims[axis] < 0 ? 0 : outline.dims[axis]);
    const char **elements = allocate(ctx, packed_bytes(outline.type, outline.count), 1);
    for (size_t i = 0; outline.type == OCC_STRING && i < outline.count; i++)
        elements[i] = "";
    outline.elements = elements;
    return outline;
}

/* Gives the elements, and `table` too unless that is NULL. */
static tensor_data read_items(model_file *file, const Onnx__SequenceProto *sequence, occ_type type,
                              tensor_data *table) {
    context *ctx = file->ctx;
    size_t count = sequence ? sequence->n_tensor_values : 0, total = 0;
    tensor_data *items = NEW_ARRAY(ctx, tensor_data, count);
    for (size_t i = 0; i < count; total += items[i++].count) {
        items[i] = read_tensor(file, sequence->tensor_values[i], "item");
        if (items[i].type != type || items[i].rank > ITEM_MOST_RANK)
            fail(ctx, "%s holds %s, but the model takes items of type %s with at most %d axes",
                 printable(ctx, file->path), show_outline(ctx, &items[i]), occ_type_name(type),
                 ITEM_MOST_RANK);
    }
    tensor_data elements =
        new_tensor(ctx, (tensor_data){.type = type, .rank = 1, .dims = {(int64_t)total}});
    tensor_data rows = new_tensor(
        ctx, (tensor_data){.type = OCC_INT64, .rank = 2, .dims = {(int64_t)count, ITEM_COLUMNS}});
    for (size_t i = 0, start = 0; i < count; start += items[i++].count) {
        int64_t *row = (int64_t *)rows.elements + i * ITEM_COLUMNS;
        copy_elements(type, (void *)elements.elements, start, items[i].elements, 0, items[i].count);
        row[ITEM_START] = (int64_t)start;
        row[ITEM_RANK] = items[i].rank;
        memcpy(row + ITEM_SIZES, items[i].dims, (size_t)items[i].rank * sizeof *row);
    }
    if (table)
        *table = rows;
    return elements;
}

static tensor_data read_keys(context *ctx, const Onnx__MapProto *message, occ_type type) {
    size_t count = type == OCC_STRING ? message->n_string_keys : message->n_keys;
    tensor_data keys =
        new_tensor(ctx, (tensor_data){.type = type, .rank = 1, .dims = {(int64_t)count}});
    for (size_t i = 0; i < count; i++) {
        scalar key = type == OCC_STRING
                         ? (scalar){.pointer = duplicate(ctx, message->string_keys[i].data,
                                                         message->string_keys[i].len)}
                         : (scalar){.integer = message->keys[i]};
        scalar_store(type, (void *)keys.elements, i, key);
    }
    return keys;
}

static const void *unpack(model_file *file, const ProtobufCMessageDescriptor *schema) {
    return unpack_checked(file->ctx, printable(file->ctx, file->path), file->bytes->own, schema);
}

static bool is_same_key(occ_type type, scalar a, scalar b) {
    return type == OCC_STRING ? !strcmp(a.pointer, b.pointer) : a.integer == b.integer;
}

/* A sequence of maps, each with a value for every label. */
static tensor_data read_labelled_rows(model_file *file, const tensor_info *rows) {
    context *ctx = file->ctx;
    const Onnx__SequenceProto *maps = unpack(file, &onnx__sequence_proto__descriptor);
    const tensor_data *labels = &rows->labels;
    size_t columns = labels->count;
    tensor_data all =
        new_tensor(ctx, (tensor_data){.type = rows->outline.type,
                                      .rank = 2,
                                      .dims = {(int64_t)maps->n_map_values, (int64_t)columns}});
    for (size_t row = 0; row < maps->n_map_values; row++) {
        tensor_data keys = read_keys(ctx, maps->map_values[row], labels->type);
        tensor_data values = read_items(file, maps->map_values[row]->values, all.type, NULL);
        for (size_t column = 0; column < columns; column++) {
            scalar label = scalar_load(labels->type, labels->elements, column);
            size_t tried = keys.count == columns && values.count == columns ? 0 : columns;
            while (tried < columns &&
                   !is_same_key(keys.type, label,
                                scalar_load(keys.type, keys.elements, (column + tried) % columns)))
                tried++;
            if (tried == columns)
                fail(ctx, "the keys of map %zu in %s are not the model's labels", row,
                     printable(ctx, file->path));
            copy_elements(all.type, (void *)all.elements, row * columns + column, values.elements,
                          (column + tried) % columns, 1);
        }
    }
    return all;
}

void read_value(context *ctx, const char *path, const tensor_info *first, data_file *parts) {
    if (first->role == ROLE_TENSOR) {
        parts[0] = read_data_file(ctx, path);
        return;
    }
    model_file *file = open_model_file(ctx, path);
    for (size_t i = 0; i < tensors_in_value(first); i++)
        parts[i] = (data_file){.path = path, .name = ""};
    if (first->role == ROLE_LABELLED_ROWS) {
        parts[0].tensor = read_labelled_rows(file, first);
    } else if (first->role == ROLE_KEYS) {
        const Onnx__MapProto *message = unpack(file, &onnx__map_proto__descriptor);
        parts[0].tensor = read_keys(ctx, message, first->outline.type);
        parts[1].tensor = read_items(file, message->values, first[1].outline.type, NULL);
    } else if (first->role == ROLE_ELEMENTS) {
        parts[0].tensor = read_items(file, unpack(file, &onnx__sequence_proto__descriptor),
                                     first->outline.type, &parts[1].tensor);
    } else {
        const Onnx__OptionalProto *message = unpack(file, &onnx__optional_proto__descriptor);
        bool holds_sequence = first[1].role == ROLE_ELEMENTS;
        if (holds_sequence ? message->tensor_value != NULL : message->sequence_value != NULL)
            fail(ctx, "%s should hold a %s", printable(ctx, path),
                 holds_sequence ? "sequence" : "tensor");
        parts[0].tensor = new_tensor(ctx, first->outline);
        *(bool *)parts[0].tensor.elements = message->tensor_value || message->sequence_value;
        parts[1].tensor =
            holds_sequence
                ? read_items(file, message->sequence_value, first[1].outline.type, &parts[2].tensor)
            : message->tensor_value ? read_tensor(file, message->tensor_value, "content")
                                    : new_tensor(ctx, first[1].outline);
    }
}

static void encode_tensor(text *out, const tensor_data *tensor) {
    const ProtobufCMessageDescriptor *schema = &onnx__tensor_proto__descriptor;
    for (int axis = 0; axis < tensor->rank; axis++)
        put_integer(out, field_number(schema, "dims"), tensor->dims[axis]);
    put_integer(out, field_number(schema, "data_type"), tensor->type);
    const char *const *strings = tensor->elements;
    for (size_t i = 0; tensor->type == OCC_STRING && i < tensor->count; i++)
        put_bytes(out, field_number(schema, "string_data"), strings[i], strlen(strings[i]));
    if (tensor->type != OCC_STRING)
        put_bytes(out, field_number(schema, "raw_data"), tensor->elements,
                  packed_bytes(tensor->type, tensor->count));
}

static void encode_item(text *out, const tensor_data *elements, int64_t start,
                        tensor_data outline) {
    tensor_data item = new_tensor(out->ctx, outline);
    if (start < 0 || (size_t)start + item.count > elements->count)
        fail(out->ctx, "the model gave a sequence whose table does not match its elements");
    copy_elements(item.type, (void *)item.elements, 0, elements->elements, (size_t)start,
                  item.count);
    size_t field =
        begin_nested(out, field_number(&onnx__sequence_proto__descriptor, "tensor_values"));
    encode_tensor(out, &item);
    end_nested(out, field);
}

static void put_item_kind(text *out, int kind) {
    put_integer(out, field_number(&onnx__sequence_proto__descriptor, "elem_type"), kind);
}

static void encode_sequence(text *out, const tensor_data *elements, const tensor_data *table) {
    put_item_kind(out, ONNX__SEQUENCE_PROTO__DATA_TYPE__TENSOR);
    for (int64_t i = 0; i < table->dims[0]; i++) {
        int64_t row[ITEM_COLUMNS];
        copy_elements(OCC_INT64, row, 0, table->elements, (size_t)i * ITEM_COLUMNS, ITEM_COLUMNS);
        tensor_data outline = {.type = elements->type, .rank = (int)row[ITEM_RANK]};
        memcpy(outline.dims, row + ITEM_SIZES, ITEM_MOST_RANK * sizeof *row);
        encode_item(out, elements, row[ITEM_START], outline);
    }
}

static void encode_map(text *out, const tensor_data *keys, const tensor_data *values,
                       size_t first_value) {
    const ProtobufCMessageDescriptor *schema = &onnx__map_proto__descriptor;
    put_integer(out, field_number(schema, "key_type"), keys->type);
    for (size_t i = 0; i < keys->count; i++) {
        scalar key = scalar_load(keys->type, keys->elements, i);
        if (keys->type == OCC_STRING)
            put_bytes(out, field_number(schema, "string_keys"), key.pointer, strlen(key.pointer));
        else
            put_integer(out, field_number(schema, "keys"), key.integer);
    }
    size_t field = begin_nested(out, field_number(schema, "values"));
    put_item_kind(out, ONNX__SEQUENCE_PROTO__DATA_TYPE__TENSOR);
    for (size_t i = 0; i < keys->count; i++)
        encode_item(out, values, (int64_t)(first_value + i), (tensor_data){.type = values->type});
    end_nested(out, field);
}

static void encode_labelled_rows(text *out, const tensor_data *labels, const tensor_data *rows) {
    put_item_kind(out, ONNX__SEQUENCE_PROTO__DATA_TYPE__MAP);
    for (size_t row = 0; row < (size_t)rows->dims[0]; row++) {
        size_t field =
            begin_nested(out, field_number(&onnx__sequence_proto__descriptor, "map_values"));
        encode_map(out, labels, rows, row * labels->count);
        end_nested(out, field);
    }
}

static void encode_optional(text *out, const tensor_info *first, const tensor_data *parts) {
    const ProtobufCMessageDescriptor *schema = &onnx__optional_proto__descriptor;
    bool holds_sequence = first[1].role == ROLE_ELEMENTS;
    if (!*(const char *)parts[0].elements)
        return;
    put_integer(out, field_number(schema, "elem_type"),
                holds_sequence ? ONNX__OPTIONAL_PROTO__DATA_TYPE__SEQUENCE
                               : ONNX__OPTIONAL_PROTO__DATA_TYPE__TENSOR);
    size_t field =
        begin_nested(out, field_number(schema, holds_sequence ? "sequence_value" : "tensor_value"));
    encode_value(out, first + 1, parts + 1);
    end_nested(out, field);
}

void encode_value(text *out, const tensor_info *first, const tensor_data *parts) {
    switch (first->role) {
    case ROLE_PRESENCE: encode_optional(out, first, parts); break;
    case ROLE_ELEMENTS: encode_sequence(out, &parts[0], &parts[1]); break;
    case ROLE_KEYS: encode_map(out, &parts[0], &parts[1], 0); break;
    case ROLE_LABELLED_ROWS: encode_labelled_rows(out, &first->labels, parts); break;
    default:
        put_bytes(out, field_number(&onnx__tensor_proto__descriptor, "name"), first->name,
                  strlen(first->name));
        encode_tensor(out, parts);
    }
}
