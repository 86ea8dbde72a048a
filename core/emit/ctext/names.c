/* This goes by neighbouring tokens, not by C's grammar, for the types in headers are unknown. */
#include "emit/ctext/names.h"

#include <string.h>

#define TYPE_WORDS "void bool _Bool char short int long float double signed unsigned"
#define OTHER_KEYWORDS                                                                             \
    "static extern inline typedef const volatile restrict __restrict register struct union enum "  \
    "return if else for while do switch case default goto break continue sizeof __attribute__ "    \
    "_Alignas _Static_assert"

bool is_plain_name(const token *t) {
    return t->kind == TOKEN_NAME && !t->is_member &&
           !token_is_one_of(t, TYPE_WORDS " " OTHER_KEYWORDS);
}

static void add_enumerators(context *ctx, piece *declaration, const token *brace) {
    const token *end = skip_brackets(brace, declaration->tokens.end);
    for (const token *t = brace + 1; t < end; t = skip_brackets(t, end))
        if (is_plain_name(t) && token_is_one_of(t - 1, "{ ,"))
            PUSH(ctx, declaration->names, t);
}

/* From `struct`, `union` or `enum` to the end of that type. */
static const token *add_tagged_type(context *ctx, piece *declaration, const token *keyword) {
    const token *t = keyword + 1, *end = declaration->tokens.end;
    if (token_is(t, "__attribute__"))
        t = skip_brackets(t + 1, end);
    if (t < end && is_plain_name(t)) {
        if (token_is_one_of(t + 1, "{ ;"))
            PUSH(ctx, declaration->names, t);
        t++;
    }
    if (!token_is(t, "{"))
        return t;
    if (token_is(keyword, "enum"))
        add_enumerators(ctx, declaration, t);
    return skip_brackets(t, end);
}

/* The name is the last one outside brackets before any size or value, or else is in `(*name)`. */
static const token *add_declarator(context *ctx, piece *declaration, const token *t) {
    const token *end = declaration->tokens.end, *name = NULL;
    bool is_settled = false;
    while (t < end && !token_is_one_of(t, ", ;")) {
        if (!is_settled && token_is_one_of(t, "struct union enum")) {
            t = add_tagged_type(ctx, declaration, t);
            continue;
        }
        if (!is_settled && token_is(t, "(") && token_is(t + 1, "*")) {
            for (name = t; name + 1 < end && !is_plain_name(name);)
                name++;
            is_settled = true;
        }
        is_settled |= token_is_one_of(t, "[ =");
        if (!is_settled && is_plain_name(t))
            name = t;
        t = skip_brackets(t, end);
    }
    if (name) {
        PUSH(ctx, declaration->names, name);
        declaration->kind = token_is(name + 1, "(") ? PIECE_FUNCTION : PIECE_VARIABLE;
    }
    return t + 1;
}

void find_defined_names(context *ctx, piece *declaration) {
    declaration->kind = PIECE_TYPE;
    for (const token *t = declaration->tokens.first; t < declaration->tokens.end;)
        t = add_declarator(ctx, declaration, t);
    if (token_is(declaration->tokens.first, "typedef"))
        declaration->kind = PIECE_TYPE;
    if (!declaration->names.count)
        declaration->kind = PIECE_OTHER;
}

static bool same_spelling(const token *a, const token *b) {
    return token_length(a) == token_length(b) && !memcmp(a->start, b->start, token_length(a));
}

/* `int name`, `float *name` or `name =`. A table may also be a factor, so a star must touch it. */
static bool declares(const piece *user, const token *name, piece_kind kind) {
    if (name - user->tokens.first < 2 || name->is_member)
        return false;
    const token *before = name - 1;
    if (token_is_one_of(before, "restrict __restrict") ||
        (token_is(before, "const") && token_is(before - 1, "*")))
        return true;
    if (token_is(before, "*"))
        return kind == PIECE_FUNCTION
                   ? token_is_one_of(name + 1, "= ; , ) [")
                   : before->end == name->start && token_is_one_of(before - 1, TYPE_WORDS);
    if (token_is(name + 1, "=") || (token_is(before, ",") && token_is(name + 1, ";")))
        return true;
    return (is_plain_name(before) || token_is_one_of(before, TYPE_WORDS)) &&
           token_is_one_of(name + 1, "; , ) [");
}

static bool is_macro_parameter(const piece *macro, const token *name) {
    const token *open = macro->names.at[0] + 1;
    if (!token_is(open, "(") || open[-1].end != open->start)
        return false;
    for (const token *t = open; t < macro->tokens.end && !token_is(t, ")"); t++)
        if (same_spelling(t, name))
            return true;
    return false;
}

bool refers_to_top_level(const piece *user, const token *name, piece_kind kind) {
    EACH (own, user->names)
        if (*own == name)
            return true;
    if (user->kind == PIECE_MACRO)
        return name > user->names.at[0] && !is_macro_parameter(user, name);
    if (kind == PIECE_MACRO || token_is(name + 1, "("))
        return true;
    if (user->kind == PIECE_TYPE && kind == PIECE_FUNCTION)
        return false;
    if (kind == PIECE_TYPE)
        return user->kind != PIECE_TYPE || !declares(user, name, PIECE_FUNCTION);
    for (const token *t = user->tokens.first; t <= name; t++)
        if (same_spelling(t, name) && declares(user, t, kind))
            return false;
    return true;
}
