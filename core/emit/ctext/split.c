#include "emit/ctext/split.h"

#include <string.h>

#include "emit/ctext/names.h"

typedef struct {
    context *ctx;
    piece_list pieces;
    const branch *under;
} splitter;

const char *token_text(context *ctx, const token *t) {
    return duplicate(ctx, t->start, token_length(t));
}

const token *skip_brackets(const token *open, const token *end) {
    int depth = 0;
    for (const token *t = open; t < end; t++) {
        if (t->kind == TOKEN_SYMBOL)
            depth += (strchr("([{", *t->start) != NULL) - (strchr(")]}", *t->start) != NULL);
        if (depth <= 0)
            return t + 1;
    }
    return end;
}

static token_range tokenise(context *ctx, const char *code) {
    size_t count = 0;
    for (token t = first_token(code); t.kind; t = token_after(&t))
        count++;
    token *tokens = NEW_ARRAY(ctx, token, count + 1); /* so that all may look one ahead */
    tokens[0] = first_token(code);
    for (size_t i = 0; i < count; i++)
        tokens[i + 1] = token_after(&tokens[i]);
    return (token_range){tokens, tokens + count};
}

static bool starts_directive(const token *t) {
    return t->starts_line && token_is(t, "#");
}

static const token *end_of_line(const token *t, const token *end) {
    do
        t++;
    while (t < end && !t->starts_line);
    return t;
}

static token_range without_guard(token_range all) {
    const token *t = all.first;
    if (all.end - t < 8 || !token_is(t + 1, "ifndef") || !token_is(t + 4, "define") ||
        token_length(t + 2) != token_length(t + 5) ||
        memcmp(t[2].start, t[5].start, token_length(t + 2)) != 0 || !t[6].starts_line)
        return all;
    for (int depth = 0; t < all.end; t++) {
        if (starts_directive(t))
            depth += token_is_one_of(t + 1, "if ifdef ifndef") - token_is(t + 1, "endif");
        if (!depth)
            break;
    }
    return t + 2 == all.end ? (token_range){all.first + 6, t} : all;
}

static void add_include(splitter *s, piece fresh) {
    const token *opening = fresh.tokens.first + 2;
    const char *name = opening->start + 1;
    fresh.header = duplicate(s->ctx, name, strcspn(name, "\">\n"));
    /* Generated code has what the API's headers give a kernel, but the kit's files must be copied.
     */
    bool is_in_kit = !strncmp(fresh.header, "onnxcc/kit/", strlen("onnxcc/kit/"));
    fresh.kind = token_is(opening, "<") && !is_in_kit ? PIECE_SYSTEM_INCLUDE : PIECE_LOCAL_INCLUDE;
    if (is_in_kit || strncmp(fresh.header, "onnxcc/", strlen("onnxcc/")) != 0)
        PUSH(s->ctx, s->pieces, fresh);
}

static void enter_branch(splitter *s, branch fresh) {
    s->under = duplicate(s->ctx, &fresh, sizeof fresh);
}

/* The NAME of `#pragma onnxcc library NAME`, or NULL for any other directive. */
static const char *library_in(context *ctx, token_range line) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    const token *word = line.first + 1;
    if (line.end - word < 2 || !token_is(word, "pragma") || !token_is(word + 1, "onnxcc"))
        return NULL;
    size_t length = line.end - word > 3 ? (size_t)(line.end[-1].end - word[3].start) : 0;
    if (!length || !token_is(word + 2, "library") || strspn(word[3].start, allowed) != length)
        fail(ctx, "a kernel's #pragma onnxcc must have the form '#pragma onnxcc library NAME'");
    return duplicate(ctx, word[3].start, length);
}

static void add_directive(splitter *s, token_range line) {
    const token *word = line.first + 1;
    bool has_operand = line.end - word >= 2;
    piece fresh = {.kind = PIECE_OTHER, .tokens = line, .under = s->under};
    fresh.library = library_in(s->ctx, line);
    if (token_is_one_of(word, "if ifdef ifndef")) {
        enter_branch(s, (branch){line, NULL, s->under});
    } else if (s->under && token_is_one_of(word, "elif else")) {
        enter_branch(s, (branch){line, s->under, s->under->parent});
    } else if (s->under && token_is(word, "endif")) {
        s->under = s->under->parent;
    } else if (has_operand && token_is(word, "include")) {
        add_include(s, fresh);
    } else if (has_operand && token_is_one_of(word, "define undef")) {
        fresh.kind = PIECE_MACRO;
        PUSH(s->ctx, fresh.names, word + 1);
        PUSH(s->ctx, s->pieces, fresh);
    } else if (has_operand && !token_is(word + 1, "once")) {
        PUSH(s->ctx, s->pieces, fresh);
    }
}

/* NULL unless the tokens are a line such as `DEFINE_SORT(sort_floats, float)`. */
static const token *end_of_macro_call(const token *t, const token *end) {
    if (!is_plain_name(t) || !token_is(t + 1, "(") || !is_plain_name(t + 2))
        return NULL;
    const token *after = skip_brackets(t + 1, end);
    if (token_is(after, ";"))
        return after + 1;
    return after == end || after->starts_line ? after : NULL;
}

static const token *end_of_declaration(const token *t, const token *end) {
    bool follows_parameters = false, has_value = false;
    while (t < end && !token_is(t, ";")) {
        if (token_is(t, "{") && follows_parameters && !has_value)
            return skip_brackets(t, end);
        has_value |= token_is(t, "=");
        follows_parameters = token_is(t, "(");
        t = skip_brackets(t + (token_is(t, "__attribute__") && t + 1 < end), end);
    }
    return t + (t < end);
}

static const token *add_declaration(splitter *s, const token *first, const token *end) {
    piece fresh = {.tokens = {first, end_of_macro_call(first, end)}, .under = s->under};
    if (fresh.tokens.end) {
        fresh.kind = PIECE_FUNCTION;
        PUSH(s->ctx, fresh.names, first + 2);
    } else {
        fresh.tokens.end = end_of_declaration(first, end);
        find_defined_names(s->ctx, &fresh);
    }
    if (!token_is(first, ";"))
        PUSH(s->ctx, s->pieces, fresh);
    return fresh.tokens.end;
}

piece_list split_c(context *ctx, const char *code) {
    splitter s = {.ctx = ctx};
    token_range all = without_guard(tokenise(ctx, code));
    for (const token *t = all.first; t < all.end;) {
        if (starts_directive(t)) {
            token_range line = {t, end_of_line(t, all.end)};
            add_directive(&s, line);
            t = line.end;
        } else {
            t = add_declaration(&s, t, all.end);
        }
    }
    return s.pieces;
}

const branch *branch_kept_open(const branch *from, const branch *to) {
    for (; from; from = from->parent)
        for (const branch *arm = to; arm; arm = branch_before(arm))
            if (arm == from)
                return from;
    return NULL;
}

static void open_branch(text *out, const branch *open, const branch *to) {
    if (to == open)
        return;
    open_branch(out, open, branch_before(to));
    const char *start = to->directive.first->start;
    text_printf(out, "%.*s\n", (int)(to->directive.end[-1].end - start), start);
}

void change_branch(text *out, const branch *from, const branch *to) {
    for (const branch *kept = branch_kept_open(from, to); from != kept; from = from->parent)
        text_add(out, "#endif\n");
    open_branch(out, from, to);
}
