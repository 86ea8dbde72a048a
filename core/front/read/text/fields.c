/* Writes what the text says, as the schema's descriptors direct. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "front/read/text/reader.h"

field_rule *field(const reader *r, const char *name) {
    return protobuf_c_message_descriptor_get_field_by_name(r->open[r->depth].schema, name);
}

/* JSON may write op_type as opType. */
static bool spells(byte_span name, const char *wanted, bool in_camel_case) {
    for (size_t i = 0; i < name.size; i++, wanted++) {
        bool is_hump = in_camel_case && *wanted == '_';
        wanted += is_hump;
        if (!*wanted || name.at[i] != (is_hump ? toupper(*wanted) : *wanted))
            return false;
    }
    return !*wanted;
}

static OCC_NORETURN void refuse_unknown_field(reader *r, byte_span name) {
    const ProtobufCMessageDescriptor *schema = r->open[r->depth].schema;
    nearest match = {.typed = duplicate(r->ctx, name.at, name.size)};
    for (unsigned i = 0; i < schema->n_fields; i++)
        consider_name(&match, schema->fields[i].name);
    const char *advice = match.best ? format(r->ctx, "; did you mean '%s'?", match.best)
                         : r->depth ? ""
                                    : ", so this does not look like an ONNX model";
    refuse_here(r, "%s has no field '%s'%s", schema->short_name, printable(r->ctx, match.typed),
                advice);
}

field_rule *field_in_text(reader *r, const char *place, byte_span name) {
    open_message *message = &r->open[r->depth];
    const char *after_name = r->at;
    r->at = place;
    for (unsigned i = 0; i < message->schema->n_fields; i++) {
        field_rule *rule = &message->schema->fields[i];
        if (!spells(name, rule->name, false) &&
            !(r->syntax == JSON && spells(name, rule->name, true)))
            continue;
        if (message->given >> i & 1 && rule->label != PROTOBUF_C_LABEL_REPEATED)
            refuse_here(r, "field '%s' is given more than once", rule->name);
        message->given |= UINT64_C(1) << i;
        r->at = after_name;
        return rule;
    }
    refuse_unknown_field(r, name);
}

void open_field(reader *r, field_rule *rule) {
    if (r->depth == DEEPEST_NESTING)
        refuse_here(r, "this is nested too deeply: the limit is %d messages", DEEPEST_NESTING);
    size_t start = begin_nested(&r->wire, rule->id);
    r->open[++r->depth] = (open_message){rule->descriptor, start, 0};
}

void close_field(reader *r) {
    end_nested(&r->wire, r->open[r->depth--].start);
}

static void end_number(reader *r, const char *end, const char *wanted) {
    if (end == r->at || isalnum((unsigned char)*end) || *end == '.' || *end == '_')
        refuse_unexpected(r, wanted);
    r->at = end;
}

static int64_t take_integer(reader *r, ProtobufCType type) {
    int base = r->syntax == TEXT_FORMAT ? 0 : 10;
    bool is_unsigned = type == PROTOBUF_C_TYPE_UINT64;
    bool is_negative = peek(r) == '-';
    char *end;
    errno = 0;
    int64_t value = is_unsigned ? (int64_t)strtoull(r->at, &end, base) : strtoll(r->at, &end, base);
    bool fits =
        is_unsigned ? !is_negative : type == PROTOBUF_C_TYPE_INT64 || value == (int32_t)value;
    if (errno == ERANGE || !fits)
        refuse_here(r, "this number is out of its field's range");
    if (r->syntax == JSON && end > r->at && *end == '.')
        end += 1 + strspn(end + 1, "0"); /* JSON has one kind of number, so 1.0 is whole */
    end_number(r, end, "a whole number");
    return value;
}

static void copy_real(reader *r, field_rule *rule) {
    char *end;
    peek(r);
    put_tag(&r->wire, rule->id, wire_type_of(rule->type));
    if (rule->type == PROTOBUF_C_TYPE_FLOAT)
        text_add_bytes(&r->wire, &(float){strtof(r->at, &end)}, sizeof(float));
    else
        text_add_bytes(&r->wire, &(double){strtod(r->at, &end)}, sizeof(double));
    end_number(r, end + (end > r->at && (*end == 'f' || *end == 'F')), "a number");
}

static int64_t take_enum(reader *r, const ProtobufCEnumDescriptor *names) {
    if (!isalpha((unsigned char)peek(r)))
        return take_integer(r, PROTOBUF_C_TYPE_INT32);
    for (unsigned i = 0; i < names->n_values; i++)
        if (accept_word(r, names->values[i].name))
            return names->values[i].value;
    refuse_unexpected(r, format(r->ctx, "a value of %s", names->short_name));
}

void copy_value(reader *r, field_rule *rule) {
    if (rule->type == PROTOBUF_C_TYPE_BYTES) {
        byte_span string = take_string(r);
        put_bytes(&r->wire, rule->id, string.at, string.size);
    } else if (rule->type == PROTOBUF_C_TYPE_FLOAT || rule->type == PROTOBUF_C_TYPE_DOUBLE) {
        copy_real(r, rule);
    } else if (rule->type == PROTOBUF_C_TYPE_ENUM) {
        put_integer(&r->wire, rule->id, take_enum(r, rule->descriptor));
    } else {
        put_integer(&r->wire, rule->id, take_integer(r, rule->type));
    }
}
