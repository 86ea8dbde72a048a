#include "base/quote.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

bool is_identifier(const char *name) {
    bool is_valid = *name && !isdigit((unsigned char)*name);
    for (const char *c = name; *c; c++)
        is_valid &= isalnum((unsigned char)*c) || *c == '_';
    return is_valid;
}

const char *clean_identifier(context *ctx, const char *name, bool keep_case) {
    char clean[LONGEST_NAME + 1];
    size_t length = 0, total = strlen(name);
    /* A long path is told from its like by its end. */
    for (const char *c = name + (total > LONGEST_NAME - 2 ? total - (LONGEST_NAME - 2) : 0); *c;
         c++) {
        bool is_plain = (unsigned char)*c < 0x80 && isalnum((unsigned char)*c);
        if (is_plain && length == 0 && isdigit((unsigned char)*c))
            clean[length++] = 't';
        if (is_plain)
            clean[length++] = (char)(keep_case ? *c : tolower((unsigned char)*c));
        else if (length > 0 && clean[length - 1] != '_')
            clean[length++] = '_';
    }
    length -= length > 0 && clean[length - 1] == '_';
    return length ? duplicate(ctx, clean, length) : "unnamed";
}

const char *upper_case(context *ctx, const char *name) {
    char *upper = duplicate(ctx, name, strlen(name));
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

const char *comment_text(context *ctx, const char *anything) {
    text out = {.ctx = ctx};
    char previous = ' ';
    for (const char *c = printable(ctx, anything); *c; previous = *c++) {
        if ((*c == '/' && previous == '*') || (*c == '*' && previous == '/') ||
            (*c == '?' && previous == '?'))
            text_add_char(&out, ' ');
        /* Compilers reject some characters, such as those that turn text around, even here. */
        if ((unsigned char)*c >= 0x80)
            text_printf(&out, "\\x%02x", (unsigned char)*c);
        else
            text_add_char(&out, *c);
    }
    return text_finish(&out);
}

const char *string_literal(context *ctx, const char *anything) {
    text out = {.ctx = ctx};
    text_add_char(&out, '"');
    for (const unsigned char *c = (const unsigned char *)anything; *c; c++) {
        if (*c < ' ' || *c >= 0x7F)
            text_printf(&out, "\\%03o", *c);
        else
            text_printf(&out, strchr("\"\\?", *c) ? "\\%c" : "%c", *c);
    }
    text_add_char(&out, '"');
    return text_finish(&out);
}
