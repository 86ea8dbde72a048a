/* Protobuf's text format: `graph { node { op_type: "Relu" } }`. */
#include "front/read/text/reader.h"

static void read_field(reader *r);

static void read_value(reader *r, field_rule *rule) {
    if (rule->type != PROTOBUF_C_TYPE_MESSAGE) {
        copy_value(r, rule);
        return;
    }
    char closer = peek(r) == '<' ? '>' : '}';
    expect_symbol(r, closer == '>' ? '<' : '{');
    open_field(r, rule);
    while (!accept_symbol(r, closer))
        read_field(r);
    close_field(r);
}

static void read_field(reader *r) {
    byte_span name = take_word(r);
    if (!name.size)
        refuse_unexpected(r, "a field's name");
    field_rule *rule = field_in_text(r, (const char *)name.at, name);
    if (!accept_symbol(r, ':') && rule->type != PROTOBUF_C_TYPE_MESSAGE)
        refuse_unexpected(r, "':'");

    if (rule->label == PROTOBUF_C_LABEL_REPEATED && accept_symbol(r, '['))
        for (bool first = true; has_item(r, &first, ']');)
            read_value(r, rule);
    else
        read_value(r, rule);
    if (!accept_symbol(r, ','))
        accept_symbol(r, ';');
}

void read_text_format(reader *r) {
    while (peek(r))
        read_field(r);
}
