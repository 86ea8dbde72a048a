/* Reads the types of a file's functions, and prints their descriptions and wrappers. */
#include <ctype.h>
#include <string.h>

#include "base/map.h"
#include "emit/ctext/names.h"
#include "tools/embed/embed.h"

#define INTEGER_WORDS                                                                              \
    "bool _Bool char short int long signed unsigned size_t ptrdiff_t intptr_t uintptr_t int8_t "   \
    "int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"
#define IGNORED_WORDS "static inline __inline register restrict __restrict __restrict__"

typedef struct {
    const char *spelling;
    const char *member; /* of occ_word; NULL if the type has no place there */
} c_type;

typedef struct {
    const char *name;
    c_type result;
    LIST(c_type) parameters;
} function;

/* Such as KERNEL_INLINE. */
static bool looks_like_macro(const token *t) {
    for (const char *c = t->start; c < t->end; c++)
        if (islower((unsigned char)*c))
            return false;
    return t->kind == TOKEN_NAME && token_length(t) > 2;
}

static const char *member_for(const token *word) {
    if (token_is_one_of(word, "float double"))
        return "real";
    return token_is_one_of(word, INTEGER_WORDS) ? "integer" : NULL;
}

/* Spells the type with its qualifier first, and without those that do not matter to a caller. */
static c_type read_type(context *ctx, token_range tokens, bool is_array) {
    text base = {.ctx = ctx}, stars = {.ctx = ctx};
    const char *member = NULL;
    bool base_is_const = false, pointer_is_const = false;
    for (const token *t = tokens.first; t < tokens.end + is_array; t++) {
        if (t == tokens.end || token_is(t, "*")) {
            text_add(&stars, pointer_is_const ? "const *" : "*");
            pointer_is_const = false;
        } else if (token_is(t, "const")) {
            *(stars.length ? &pointer_is_const : &base_is_const) = true;
        } else if (token_is(t, "__attribute__") || looks_like_macro(t)) {
            t = token_is(t + 1, "(") ? skip_brackets(t + 1, tokens.end) - 1 : t;
        } else if (t->kind != TOKEN_NAME) {
            return (c_type){"", NULL};
        } else if (!token_is_one_of(t, IGNORED_WORDS)) {
            text_printf(&base, "%s%s", base.length ? " " : "", token_text(ctx, t));
            member = member_for(t);
        }
    }
    if (!stars.length)
        return (c_type){text_string(&base), member};
    return (c_type){format(ctx, "%s%s %s", base_is_const ? "const " : "", text_string(&base),
                           text_string(&stars)),
                    "pointer"};
}

static c_type read_parameter(context *ctx, token_range tokens) {
    const token *after_name = tokens.first;
    while (after_name < tokens.end && !token_is(after_name, "["))
        after_name++;
    bool is_array = after_name < tokens.end;
    if (!is_plain_name(after_name - 1) ||
        (is_array && skip_brackets(after_name, tokens.end) != tokens.end))
        return (c_type){"", NULL};
    return read_type(ctx, (token_range){tokens.first, after_name - 1}, is_array);
}

/* False unless it is a static function whose types all fit an occ_word. */
static bool read_function(context *ctx, const piece *code, function *found) {
    if (code->kind != PIECE_FUNCTION || !token_is(code->tokens.end - 1, "}"))
        return false;
    const token *name = code->names.at[code->names.count - 1];
    bool is_static = false;
    for (const token *t = code->tokens.first; t < name; t++)
        is_static |= token_is(t, "static") || looks_like_macro(t);
    *found = (function){.name = token_text(ctx, name),
                        .result = read_type(ctx, (token_range){code->tokens.first, name}, false)};

    const token *close = skip_brackets(name + 1, code->tokens.end) - 1, *first = name + 2;
    first += token_is(first, "void") && first + 1 == close;
    while (first < close) {
        const token *end = first;
        while (end < close && !token_is(end, ","))
            end = skip_brackets(end, close);
        c_type parameter = read_parameter(ctx, (token_range){first, end});
        if (!parameter.member)
            return false;
        PUSH(ctx, found->parameters, parameter);
        first = end + 1;
    }
    return is_static && (found->result.member || !strcmp(found->result.spelling, "void"));
}

static void print_invoke(text *out, const function *f) {
    text_printf(out, "static inline occ_word %s_invoke(const occ_word occ_arguments[]) {\n",
                f->name);
    text_add(out, "    occ_word occ_result = {0};\n    (void)occ_arguments;\n    ");
    const char *member = f->result.member;
    if (member)
        text_printf(out, "occ_result.%s = (%s)", member,
                    *member == 'p'   ? "void *"
                    : *member == 'r' ? "double"
                                     : "int64_t");
    text_printf(out, "%s(", f->name);
    for (size_t i = 0; i < f->parameters.count; i++)
        text_printf(out, "%s(%s)occ_arguments[%zu].%s", i ? ", " : "", f->parameters.at[i].spelling,
                    i, f->parameters.at[i].member);
    text_add(out, ");\n    return occ_result;\n}\n");
}

static void print_kernel(text *out, const function *f, const char *stem, bool with_invoke) {
    text_printf(out, "static const char *const %s_parameters[] = {", f->name);
    EACH (each, f->parameters)
        text_printf(out, "\"%s\", ", each->spelling);
    text_printf(out,
                "NULL};\nstatic const occ_kernel %s_kernel __attribute__((unused)) = {\n"
                "    sizeof(occ_kernel), \"%s\", %s_sources, \"%s\", %s_parameters, %s};\n\n",
                f->name, f->name, stem, f->result.spelling, f->name,
                with_invoke ? format(out->ctx, "%s_invoke", f->name) : "NULL");
}

void print_kernels(text *out, const c_file *file, const char *stem, bool with_invoke) {
    map printed = {0};
    const branch *open = NULL;
    EACH (each, file->pieces) {
        function f;
        if (!read_function(out->ctx, each, &f))
            continue;
        if (with_invoke) {
            change_branch(out, open, each->under);
            open = each->under;
            print_invoke(out, &f);
        } else if (map_get(&printed, f.name)) {
            continue; /* the same function, in another arm of an #if */
        }
        map_put(out->ctx, &printed, f.name, each);
        print_kernel(out, &f, stem, with_invoke);
    }
    change_branch(out, open, NULL);
}
