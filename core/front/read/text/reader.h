/* What the three text forms share: a place in the text, and the message being written. */
#ifndef ONNXCC_TEXT_READER_H
#define ONNXCC_TEXT_READER_H

#include "front/read/bounds.h"
#include "front/read/wire.h"

typedef const ProtobufCFieldDescriptor field_rule;

typedef struct {
    const ProtobufCMessageDescriptor *schema;
    size_t start;   /* in the wire bytes */
    uint64_t given; /* a bit for each of the schema's fields */
} open_message;

typedef struct {
    context *ctx;
    const char *shown, *start, *at;
    enum { TEXT_FORMAT, JSON, ONNX_SYNTAX } syntax;
    text wire;
    text string; /* the latest that was read */
    open_message open[DEEPEST_NESTING + 1];
    int depth;
} reader;

/* Each reads a whole ModelProto. */
void read_text_format(reader *r);
void read_json(reader *r);
void read_onnx_syntax(reader *r);

/* Scanning. Each of these first skips space and # comments. --------------------------------------
 */

/* With the line and column. */
OCC_NORETURN void refuse_here(reader *r, const char *pattern, ...) OCC_PRINTF(2, 3);
OCC_NORETURN void refuse_unexpected(reader *r, const char *wanted);
/* NUL at the end. */
char peek(reader *r);
bool accept_symbol(reader *r, char symbol);
void expect_symbol(reader *r, char symbol);
/* An identifier; empty if none comes next. */
byte_span take_word(reader *r);
bool accept_word(reader *r, const char *word);
/* For `for (bool first = true; has_item(r, &first, ']');)`, after the opening bracket. */
bool has_item(reader *r, bool *first, char closer);
/* Decodes a quoted string by the rules of the syntax. Valid until the next one. */
byte_span take_string(reader *r);

/* Writing, to the innermost open message ------------------------------------------------------- */

/* `name` is one of its fields. */
field_rule *field(const reader *r, const char *name);
/* For a name from the text, which starts at `place`. Refuses an unknown or a repeated one. */
field_rule *field_in_text(reader *r, const char *place, byte_span name);
void open_field(reader *r, field_rule *rule);
void close_field(reader *r);
/* Reads a number, an enum's name or a string, and writes it as `rule`. */
void copy_value(reader *r, field_rule *rule);

#endif
