/* A C file as a list of its top-level pieces. */
#ifndef ONNXCC_SPLIT_H
#define ONNXCC_SPLIT_H

#include "base/list.h"
#include "base/text.h"
#include "emit/ctext/tokens.h"

typedef struct {
    const token *first, *end;
} token_range;

/* One arm of a top-level #if. */
typedef struct branch {
    token_range directive;
    const struct branch *previous; /* the arm before, of the same #if */
    const struct branch *parent;
} branch;

/* The branch whose directive must be printed just before this one's, or NULL. */
static inline const branch *branch_before(const branch *arm) {
    return arm->previous ? arm->previous : arm->parent;
}

typedef enum {
    PIECE_SYSTEM_INCLUDE,
    PIECE_LOCAL_INCLUDE,
    PIECE_MACRO,    /* #define or #undef */
    PIECE_TYPE,     /* with its tag and enumerators */
    PIECE_FUNCTION, /* or a prototype */
    PIECE_VARIABLE,
    PIECE_OTHER /* names nothing: #pragma, #error, _Static_assert */
} piece_kind;

typedef LIST(const token *) token_list;

typedef struct {
    piece_kind kind;
    token_range tokens;
    token_list names;    /* those that it defines */
    const char *header;  /* that it includes */
    const char *library; /* that `#pragma onnxcc library` names */
    const branch *under; /* NULL if unconditional */
} piece;
typedef LIST(piece) piece_list;

/* Leaves out the include guard and #include <onnxcc/...>. A macro that is called at the top level
 * is taken to define the function that its first argument names. */
piece_list split_c(context *ctx, const char *code);
const char *token_text(context *ctx, const token *t);
/* The token after the bracket that closes `open`, or `end`. */
const token *skip_brackets(const token *open, const token *end);
/* The innermost branch around `from` that need not be closed on the way to `to`, or NULL. */
const branch *branch_kept_open(const branch *from, const branch *to);
/* Prints the directives that lead from one branch to another; NULL is outside all. */
void change_branch(text *out, const branch *from, const branch *to);

#endif
