/* Quoted strings. Text format has C's escapes and JSON a few of them, while in ONNX's own syntax a
 * backslash only shields the next character. */
#include <ctype.h>

#include "front/read/encoding.h"
#include "front/read/text/reader.h"

static uint32_t take_digits(reader *r, uint32_t base, int least, int most) {
    static const char digits[] = "0123456789abcdef";
    uint32_t value = 0;
    int count = 0;
    for (const char *digit;
         count < most && (digit = memchr(digits, tolower((unsigned char)*r->at), base));
         count++, r->at++)
        value = value * base + (uint32_t)(digit - digits);
    if (count < least)
        refuse_here(r, "this escape is not valid");
    return value;
}

static void add_unicode_escape(reader *r, int digits) {
    uint32_t code = take_digits(r, 16, digits, digits);
    if (code >> 10 == 0xD800 >> 10 && !strncmp(r->at, "\\u", 2)) {
        r->at += 2;
        uint32_t low = take_digits(r, 16, 4, 4);
        code = low >> 10 == 0xDC00 >> 10 ? 0x10000 + (code % 1024 << 10) + low % 1024 : code;
    }
    if (!add_as_utf8(&r->string, "UTF-32LE", (byte_span){(uint8_t *)&code, sizeof code}))
        refuse_here(r, "this escape is not a Unicode character");
}

/* After the backslash. */
static void add_escape(reader *r) {
    static const char letters[] = "abfnrtv\\'\"?/", meanings[] = "\a\b\f\n\r\t\v\\'\"?/";
    const char kind = *r->at, *letter = strchr(letters, kind);
    r->at += letter || strchr("uUxX", kind);
    if (letter)
        text_add_char(&r->string, meanings[letter - letters]);
    else if (kind == 'u' || kind == 'U')
        add_unicode_escape(r, kind == 'u' ? 4 : 8);
    else if (kind == 'x' || kind == 'X')
        text_add_char(&r->string, (char)take_digits(r, 16, 1, 2));
    else
        text_add_char(&r->string, (char)take_digits(r, 8, 1, 3));
}

static void add_quoted(reader *r) {
    const char *opening = r->at++;
    const char stops[] = {*opening, '\\', r->syntax == ONNX_SYNTAX ? '\0' : '\n', '\0'};
    for (;;) {
        size_t plain = strcspn(r->at, stops);
        text_add_bytes(&r->string, r->at, plain);
        r->at += plain;
        if (*r->at != '\\' || !r->at[1])
            break;
        r->at++;
        if (r->syntax == ONNX_SYNTAX)
            text_add_char(&r->string, *r->at++);
        else
            add_escape(r);
    }
    if (*r->at != *opening) {
        const char *cause = *r->at == '\n' ? "" : ": the file may be truncated";
        r->at = opening;
        refuse_here(r, "this string has no closing quote%s", cause);
    }
    r->at++;
}

static bool is_at_quote(reader *r) {
    return peek(r) == '"' || (r->syntax == TEXT_FORMAT && peek(r) == '\'');
}

byte_span take_string(reader *r) {
    if (!is_at_quote(r))
        refuse_unexpected(r, "a string in quotes");
    r->string.length = 0;
    do
        add_quoted(r);
    while (r->syntax == TEXT_FORMAT && is_at_quote(r));
    return (byte_span){(const uint8_t *)r->string.bytes, r->string.length};
}
