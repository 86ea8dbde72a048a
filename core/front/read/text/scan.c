#include <ctype.h>

#include "front/read/text/reader.h"

char peek(reader *r) {
    for (;;) {
        while (isspace((unsigned char)*r->at))
            r->at++;
        if (*r->at != '#')
            return *r->at;
        r->at += strcspn(r->at, "\r\n");
    }
}

void refuse_here(reader *r, const char *pattern, ...) {
    size_t line = 1, column = 1;
    for (const char *c = r->start; c < r->at; c++) {
        bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*c & 0xC0) != 0x80);
    }
    const char *problem;
    FORMAT_ARGUMENTS(problem, r->ctx, pattern);
    fail(r->ctx, "%s:%zu:%zu: %s", r->shown, line, column, problem);
}

void refuse_unexpected(reader *r, const char *wanted) {
    if (!peek(r))
        refuse_here(r, "expected %s, but the text ends: the file may be truncated", wanted);
    const char *found = duplicate(r->ctx, r->at, 1 + strcspn(r->at + 1, " \t\r\n\",:{}[]()<>"));
    refuse_here(r, "expected %s, but found '%s'", wanted, printable(r->ctx, found));
}

bool accept_symbol(reader *r, char symbol) {
    if (peek(r) != symbol)
        return false;
    r->at++;
    return true;
}

void expect_symbol(reader *r, char symbol) {
    if (!accept_symbol(r, symbol))
        refuse_unexpected(r, format(r->ctx, "'%c'", symbol));
}

byte_span take_word(reader *r) {
    bool may_start = !isdigit((unsigned char)peek(r));
    const char *start = r->at;
    while (may_start && (isalnum((unsigned char)*r->at) || *r->at == '_'))
        r->at++;
    return (byte_span){(const uint8_t *)start, (size_t)(r->at - start)};
}

bool accept_word(reader *r, const char *word) {
    byte_span found = take_word(r);
    if (found.size == strlen(word) && has_at(found, 0, word))
        return true;
    r->at -= found.size;
    return false;
}

bool has_item(reader *r, bool *first, char closer) {
    if (!*first && !accept_symbol(r, ',') && peek(r) != closer)
        refuse_unexpected(r, format(r->ctx, "',' or '%c'", closer));
    *first = false;
    return !accept_symbol(r, closer);
}
