#include "emit/ctext/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* `at` itself if no comment starts there. */
static const char *skip_comment(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return at;
}

static const char *skip_quoted(const char *at) {
    const char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == quote);
}

static const char *skip_number(const char *at) {
    while (is_name_character(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

/* Moves `t->start` over space and comments. A comment is above a token unless it ends another
 * line, or a blank line comes between them. */
static void skip_gap(token *t) {
    for (int line_ends = 0;;) {
        const char *at = t->start, *after_comment = skip_comment(at);
        if (after_comment != at) {
            bool is_for_a_tool = !strncmp(at + 2, " clang-format", 13);
            if (t->starts_line && !t->comment && !is_for_a_tool)
                t->comment = at;
            t->start = after_comment;
            line_ends = 0;
        } else if (*at == '\\' && (at[1] == '\n' || at[1] == '\r')) {
            t->start += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        } else if (isspace((unsigned char)*at)) {
            t->starts_line |= *at == '\n';
            if (*at == '\n' && ++line_ends > 1)
                t->comment = NULL;
            t->start++;
        } else {
            return;
        }
    }
}

static token scan(token t) {
    skip_gap(&t);
    const char *at = t.start;
    if (!t.comment)
        t.comment = at;
    if (isdigit((unsigned char)at[*at == '.'])) {
        t.kind = TOKEN_LITERAL;
        at = skip_number(at);
    } else if (*at == '"' || *at == '\'') {
        t.kind = TOKEN_LITERAL;
        at = skip_quoted(at);
    } else if (is_name_character(*at)) {
        t.kind = TOKEN_NAME;
        while (is_name_character(*at))
            at++;
    } else if (*at) {
        t.kind = TOKEN_SYMBOL;
        at += !strncmp(at, "->", 2) || !strncmp(at, "==", 2) ? 2 : 1;
    }
    t.end = at;
    return t;
}

token first_token(const char *code) {
    return scan((token){.start = code, .starts_line = true});
}

token token_after(const token *previous) {
    bool is_member = token_is(previous, ".") || token_is(previous, "->");
    return scan((token){.start = previous->end, .is_member = is_member});
}

bool token_is(const token *t, const char *spelling) {
    return *t->start == *spelling && !strncmp(t->start, spelling, token_length(t)) &&
           !spelling[token_length(t)];
}

bool token_is_one_of(const token *t, const char *spellings) {
    for (const char *word = spellings; *word; word += *word == ' ') {
        size_t length = strcspn(word, " ");
        if (length == token_length(t) && !memcmp(word, t->start, length))
            return true;
        word += length;
    }
    return false;
}

const char *end_with_comment(const token *t) {
    const char *next = t->end + strspn(t->end, " \t"), *after_comment = skip_comment(next);
    return after_comment == next ? t->end : after_comment;
}
