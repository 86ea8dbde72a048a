#include "front/read/text/onnx_values.h"

#include <ctype.h>

#include "base/list.h"
#include "onnx.pb-c.h"

bool is_at_name(reader *r) {
    return isalpha((unsigned char)peek(r)) || peek(r) == '_' || peek(r) == '"';
}

byte_span take_name(reader *r) {
    if (!is_at_name(r))
        refuse_unexpected(r, "a name");
    return peek(r) == '"' ? take_string(r) : take_word(r);
}

void copy_name(reader *r, const char *field_name) {
    byte_span name = take_name(r);
    put_bytes(&r->wire, field(r, field_name)->id, name.at, name.size);
}

static bool accept_element_type(reader *r, occ_type *type) {
    for (*type = OCC_NO_TYPE; *type <= OCC_LAST_TENSOR_TYPE; ++*type)
        if (peek(r) == *occ_type_name(*type) && accept_word(r, occ_type_name(*type)))
            return true;
    return false;
}

static occ_type copy_element_type(reader *r, const char *field_name) {
    occ_type type;
    if (!accept_element_type(r, &type))
        refuse_unexpected(r, "an element type");
    if (type)
        put_integer(&r->wire, field(r, field_name)->id, type);
    return type;
}

/* `float` is a scalar, and `float[]` has an unknown rank. */
static void read_tensor_type(reader *r) {
    copy_element_type(r, "elem_type");
    bool has_dims = accept_symbol(r, '[');
    if (has_dims && accept_symbol(r, ']'))
        return;
    open_field(r, field(r, "shape"));
    for (bool first = true; has_dims && has_item(r, &first, ']');) {
        open_field(r, field(r, "dim"));
        if (is_at_name(r))
            copy_name(r, "dim_param");
        else if (!accept_symbol(r, '?'))
            copy_value(r, field(r, "dim_value"));
        close_field(r);
    }
    close_field(r);
}

static void read_inner_type(reader *r) {
    if (peek(r) != ')')
        read_type(r, "elem_type");
}

static void read_map_type(reader *r) {
    copy_element_type(r, "key_type");
    expect_symbol(r, ',');
    if (peek(r) != ')')
        read_type(r, "value_type");
}

/* No operator takes an opaque value, so its domain and name are not kept. */
static void skip_opaque_name(reader *r) {
    while (peek(r) != ')')
        if (!accept_symbol(r, '.') && !accept_symbol(r, ','))
            take_name(r);
}

typedef struct {
    const char *keyword, *field_name;
    void (*read_contents)(reader *);
} container;

static const container *accept_container(reader *r) {
    static const container containers[] = {
        {"seq", "sequence_type", read_inner_type},
        {"optional", "optional_type", read_inner_type},
        {"map", "map_type", read_map_type},
        {"sparse_tensor", "sparse_tensor_type", read_tensor_type},
        {"opaque", "opaque_type", skip_opaque_name},
    };
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (accept_word(r, containers[i].keyword))
            return &containers[i];
    return NULL;
}

bool is_at_type(reader *r) {
    const char *start = r->at;
    occ_type type;
    bool is_type = accept_element_type(r, &type) || (accept_container(r) && peek(r) == '(');
    r->at = start;
    return is_type;
}

void read_type(reader *r, const char *field_name) {
    open_field(r, field(r, field_name));
    const container *kind = accept_container(r);
    open_field(r, field(r, kind ? kind->field_name : "tensor_type"));
    if (kind) {
        expect_symbol(r, '(');
        kind->read_contents(r);
        expect_symbol(r, ')');
    } else {
        read_tensor_type(r);
    }
    close_field(r);
    close_field(r);
}

void read_pairs(reader *r, const char *field_name) {
    field_rule *rule = field(r, field_name);
    const ProtobufCMessageDescriptor *pair = rule->descriptor;
    expect_symbol(r, '[');
    for (bool first = true; has_item(r, &first, ']');) {
        open_field(r, rule);
        copy_value(r, &pair->fields[0]);
        expect_symbol(r, ':');
        copy_value(r, &pair->fields[1]);
        close_field(r);
    }
}

static const char *typed_field_for(occ_type type) {
    switch (type) {
    case OCC_FLOAT:
    case OCC_COMPLEX64: return "float_data";
    case OCC_DOUBLE:
    case OCC_COMPLEX128: return "double_data";
    case OCC_UINT32:
    case OCC_UINT64: return "uint64_data";
    case OCC_INT64: return "int64_data";
    case OCC_STRING: return "string_data";
    default: return "int32_data";
    }
}

void read_tensor_literal(reader *r, const char *field_name) {
    open_field(r, field(r, field_name));
    field_rule *elements = field(r, typed_field_for(copy_element_type(r, "data_type")));
    if (accept_symbol(r, '['))
        for (bool first = true; has_item(r, &first, ']');)
            copy_value(r, field(r, "dims"));
    if (is_at_name(r))
        copy_name(r, "name");
    else
        put_bytes(&r->wire, field(r, "name")->id, "", 0);
    accept_symbol(r, '=');

    if (peek(r) == '[') {
        put_integer(&r->wire, field(r, "data_location")->id,
                    ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL);
        read_pairs(r, "external_data");
    } else {
        expect_symbol(r, '{');
        for (bool first = true; has_item(r, &first, '}');)
            copy_value(r, elements);
    }
    close_field(r);
}
