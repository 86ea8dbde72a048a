/* C text as tokens, without preprocessing. Enough to find definitions and the names they use. */
#ifndef ONNXCC_TOKENS_H
#define ONNXCC_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_LITERAL, TOKEN_SYMBOL } token_kind;

typedef struct {
    token_kind kind;
    const char *start, *end;
    const char *comment; /* where the comments directly above it begin, or `start` */
    bool starts_line;
    bool is_member; /* follows `.` or `->` */
} token;

token first_token(const char *code);
token token_after(const token *previous);

static inline size_t token_length(const token *t) {
    return (size_t)(t->end - t->start);
}

bool token_is(const token *t, const char *spelling);
/* `spellings` has a space between each two. */
bool token_is_one_of(const token *t, const char *spellings);
/* The end of a comment that follows on the same line, or else of the token. */
const char *end_with_comment(const token *t);

#endif
