/* ONNX's own syntax, .onnxtxt: `<opset_import: ["": 21]> g (float[n] x) => (y) { y = Relu(x) }`. */
#include <ctype.h>

#include "front/read/text/onnx_values.h"

static void read_graph(reader *r, const char *field_name);

/* A place to return to, after writing something only to see what follows it. */
typedef struct {
    const char *at;
    size_t written;
} mark;

static mark mark_here(const reader *r) {
    return (mark){r->at, r->wire.length};
}

static void go_back(reader *r, mark earlier) {
    r->at = earlier.at;
    r->wire.length = earlier.written;
}

/* Attributes ----------------------------------------------------------------------------------- */

typedef enum { FLOAT, INT, STRING, TENSOR, GRAPH, SPARSE_TENSOR, TYPE, UNKNOWN } value_kind;

/* Each member is for one value, then for a list. */
static const struct {
    const char *keywords[2], *fields[2];
    int numbers[2]; /* in AttributeProto.AttributeType */
} kinds[UNKNOWN] = {
    [FLOAT] = {{"float", "floats"}, {"f", "floats"}, {1, 6}},
    [INT] = {{"int", "ints"}, {"i", "ints"}, {2, 7}},
    [STRING] = {{"string", "strings"}, {"s", "strings"}, {3, 8}},
    [TENSOR] = {{"tensor", "tensors"}, {"t", "tensors"}, {4, 9}},
    [GRAPH] = {{"graph", "graphs"}, {"g", "graphs"}, {5, 10}},
    [SPARSE_TENSOR] = {{"sparse_tensor", "sparse_tensors"}, {NULL, NULL}, {11, 12}},
    [TYPE] = {{"type_proto", "type_protos"}, {"tp", "type_protos"}, {13, 14}},
};

static value_kind take_declared_kind(reader *r, bool *is_list) {
    for (value_kind kind = FLOAT; kind < UNKNOWN; kind++) {
        *is_list = accept_word(r, kinds[kind].keywords[1]);
        if (*is_list || accept_word(r, kinds[kind].keywords[0]))
            return kind;
    }
    refuse_unexpected(r, "a kind of attribute");
}

static value_kind kind_ahead(reader *r) {
    const mark start = mark_here(r);
    value_kind kind;
    if (is_at_type(r)) {
        read_type(r, "tp");
        kind = is_at_name(r) || peek(r) == '{' || peek(r) == '=' ? TENSOR : TYPE;
    } else if (is_at_name(r)) {
        bool is_quoted = peek(r) == '"';
        take_name(r);
        kind = peek(r) == '(' ? GRAPH : is_quoted ? STRING : FLOAT; /* inf or nan */
    } else {
        r->at += strspn(r->at, "+-0123456789");
        kind = *r->at == '.' || isalpha((unsigned char)*r->at) ? FLOAT : INT;
    }
    go_back(r, start);
    return kind;
}

static void read_attribute_value(reader *r, value_kind kind, bool is_list) {
    const char *field_name = kinds[kind].fields[is_list];
    switch (kind) {
    case TENSOR: read_tensor_literal(r, field_name); break;
    case GRAPH: read_graph(r, field_name); break;
    case TYPE: read_type(r, field_name); break;
    case SPARSE_TENSOR: refuse_here(r, "this syntax cannot write a sparse tensor");
    default: copy_value(r, field(r, field_name));
    }
}

/* `name [: kind] = value`, where the value may be a list or `@name`. */
static void read_attribute(reader *r, const char *field_name) {
    open_field(r, field(r, field_name));
    copy_name(r, "name");
    bool is_list = false;
    value_kind kind = accept_symbol(r, ':') ? take_declared_kind(r, &is_list) : UNKNOWN;
    expect_symbol(r, '=');
    if (accept_symbol(r, '@')) {
        copy_name(r, "ref_attr_name");
    } else {
        is_list |= kind == UNKNOWN && peek(r) == '[';
        if (is_list)
            expect_symbol(r, '[');
        if (kind == UNKNOWN && peek(r) == ']')
            refuse_here(r, "an empty list needs its kind, as in 'axes: ints = []'");
        kind = kind == UNKNOWN ? kind_ahead(r) : kind;
        if (!is_list)
            read_attribute_value(r, kind, false);
        for (bool first = true; is_list && has_item(r, &first, ']');)
            read_attribute_value(r, kind, true);
    }
    if (kind != UNKNOWN)
        put_integer(&r->wire, field(r, "type")->id, kinds[kind].numbers[is_list]);
    close_field(r);
}

/* Nodes ---------------------------------------------------------------------------------------- */

static void read_attributes(reader *r) {
    if (accept_symbol(r, '<'))
        for (bool first = true; has_item(r, &first, '>');)
            read_attribute(r, "attribute");
}

/* A name that is left out between commas is an omitted operand. */
static void read_operands(reader *r, const char *field_name, char closer) {
    for (bool first = true; has_item(r, &first, closer);) {
        if (peek(r) == ',')
            put_bytes(&r->wire, field(r, field_name)->id, "", 0);
        else
            copy_name(r, field_name);
    }
}

/* `com.acme.Smooth` */
static void read_operator(reader *r) {
    size_t domain = begin_nested(&r->wire, field(r, "domain")->id);
    byte_span part = take_name(r);
    for (const char *separator = ""; accept_symbol(r, '.'); separator = ".") {
        text_add(&r->wire, separator);
        text_add_bytes(&r->wire, part.at, part.size);
        part = take_name(r);
    }
    end_nested(&r->wire, domain);
    put_bytes(&r->wire, field(r, "op_type")->id, part.at, part.size);
    if (accept_symbol(r, ':'))
        copy_name(r, "overload");
}

static void read_nodes(reader *r) {
    expect_symbol(r, '{');
    while (!accept_symbol(r, '}')) {
        open_field(r, field(r, "node"));
        if (accept_symbol(r, '[') && !accept_symbol(r, ']')) {
            copy_name(r, "name");
            expect_symbol(r, ']');
        }
        read_operands(r, "output", '=');
        read_operator(r);
        read_attributes(r);
        expect_symbol(r, '(');
        read_operands(r, "input", ')');
        read_attributes(r);
        close_field(r);
    }
}

/* Graphs and functions ------------------------------------------------------------------------- */

/* A value may itself be named `float`. */
static bool is_at_typed_name(reader *r) {
    const mark start = mark_here(r);
    bool is_typed = is_at_type(r) && take_word(r).size && !strchr(",)>", peek(r));
    go_back(r, start);
    return is_typed;
}

static void read_value_info(reader *r, const char *field_name) {
    open_field(r, field(r, field_name));
    if (is_at_typed_name(r))
        read_type(r, "type");
    copy_name(r, "name");
    close_field(r);
}

/* One with `= {...}` is an initializer: as well as an input, or in place of a value_info. */
static void read_graph_values(reader *r, const char *field_name, char closer) {
    for (bool first = true; has_item(r, &first, closer);) {
        mark start = mark_here(r);
        read_value_info(r, field_name);
        if (peek(r) != '=')
            continue;
        if (!strcmp(field_name, "input"))
            start.written = r->wire.length;
        go_back(r, start);
        read_tensor_literal(r, "initializer");
    }
}

static void read_value_infos(reader *r, const char *field_name, char closer) {
    for (bool first = true; has_item(r, &first, closer);)
        read_value_info(r, field_name);
}

static void expect_arrow(reader *r) {
    expect_symbol(r, '=');
    expect_symbol(r, '>');
}

static void read_graph(reader *r, const char *field_name) {
    open_field(r, field(r, field_name));
    copy_name(r, "name");
    if (accept_symbol(r, '('))
        read_graph_values(r, "input", ')');
    expect_arrow(r);
    expect_symbol(r, '(');
    read_value_infos(r, "output", ')');
    if (accept_symbol(r, '<'))
        read_graph_values(r, "value_info", '>');
    read_nodes(r);
    close_field(r);
}

/* `<ir_version: 10, opset_import: ["": 21]>`, for a model or a function. */
static void read_header(reader *r) {
    if (!accept_symbol(r, '<'))
        return;
    for (bool first = true; has_item(r, &first, '>');) {
        const char *place = r->at;
        field_rule *rule = field_in_text(r, place, take_name(r));
        expect_symbol(r, ':');
        if (rule->type != PROTOBUF_C_TYPE_MESSAGE)
            copy_value(r, rule);
        else if (rule == field(r, "opset_import") || rule == field(r, "metadata_props"))
            read_pairs(r, rule->name);
        else
            refuse_here(r, "'%s' cannot be given in a header", rule->name);
    }
}

static void read_parameters(reader *r, const char *field_name) {
    expect_symbol(r, '(');
    for (bool first = true; has_item(r, &first, ')');) {
        if (is_at_typed_name(r)) {
            open_field(r, field(r, "value_info"));
            read_type(r, "type");
            const char *name = r->at;
            copy_name(r, "name");
            close_field(r);
            r->at = name;
        }
        copy_name(r, field_name);
    }
}

static void read_function_attributes(reader *r) {
    for (bool first = true; has_item(r, &first, '>');) {
        const mark start = mark_here(r);
        copy_name(r, "attribute");
        if (peek(r) == ':' || peek(r) == '=') {
            go_back(r, start);
            read_attribute(r, "attribute_proto");
        }
    }
}

static void read_function(reader *r) {
    open_field(r, field(r, "functions"));
    read_header(r);
    copy_name(r, "name");
    if (accept_symbol(r, '<'))
        read_function_attributes(r);
    read_parameters(r, "input");
    expect_arrow(r);
    read_parameters(r, "output");
    if (accept_symbol(r, '<'))
        read_value_infos(r, "value_info", '>');
    read_nodes(r);
    close_field(r);
}

void read_onnx_syntax(reader *r) {
    read_header(r);
    read_graph(r, "graph");
    while (peek(r))
        read_function(r);
}
