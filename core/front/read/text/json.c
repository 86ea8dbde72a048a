/* Protobuf's JSON mapping: `{"graph": {"node": [{"op_type": "Relu"}]}}`. */
#include "front/read/text/reader.h"

/* The fields that are `bytes` in ONNX's own schema. Ours does not tell them from strings. */
static bool is_in_base64(field_rule *rule) {
    return !strcmp(rule->name, "raw_data") || !strcmp(rule->name, "string_data") ||
           !strcmp(rule->name, "s") || !strcmp(rule->name, "strings");
}

/* Of the standard or the URL alphabet; -1 for any other character. */
static int base64_digit(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

static void copy_base64(reader *r, field_rule *rule) {
    peek(r);
    const char *opening = r->at;
    byte_span digits = take_string(r);
    while (digits.size && digits.at[digits.size - 1] == '=')
        digits.size--;

    size_t start = begin_nested(&r->wire, rule->id);
    unsigned pending = 0, pending_bits = 0;
    for (size_t i = 0; i < digits.size; i++) {
        int digit = base64_digit(digits.at[i]);
        if (digit < 0 || digits.size % 4 == 1) {
            r->at = opening;
            refuse_here(r, "field '%s' is not valid base64", rule->name);
        }
        pending = pending << 6 | (unsigned)digit;
        pending_bits += 6;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            text_add_char(&r->wire, (char)(pending >> pending_bits));
        }
    }
    end_nested(&r->wire, start);
}

static void read_value(reader *r, field_rule *rule) {
    if (rule->type == PROTOBUF_C_TYPE_MESSAGE) {
        open_field(r, rule);
        read_json(r);
        close_field(r);
    } else if (is_in_base64(rule)) {
        copy_base64(r, rule);
    } else {
        bool is_quoted_number = rule->type != PROTOBUF_C_TYPE_BYTES && accept_symbol(r, '"');
        copy_value(r, rule);
        if (is_quoted_number)
            expect_symbol(r, '"');
    }
}

static void read_member(reader *r) {
    const char *place = r->at;
    field_rule *rule = field_in_text(r, place, take_string(r));
    expect_symbol(r, ':');
    if (accept_word(r, "null"))
        return;
    if (rule->label != PROTOBUF_C_LABEL_REPEATED) {
        read_value(r, rule);
        return;
    }
    expect_symbol(r, '[');
    for (bool first = true; has_item(r, &first, ']');)
        read_value(r, rule);
}

void read_json(reader *r) {
    expect_symbol(r, '{');
    for (bool first = true; has_item(r, &first, '}');)
        read_member(r);
}
