#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/output.h"
#include "tools/embed/embed.h"

static const char usage[] =
    "usage: onnxcc-embed MODE OUTPUT [-IFOLDER | -PHEADER | -APATH | FILE]...\n"
    "  KERNELS          a header that compiles FILE and describes its functions\n"
    "  TEXT_KERNELS     the same, without compiling it\n"
    "  SOURCES_AS_TEXT  a header with only its text\n"
    "  LIST             a C file with one list of every FILE, named after OUTPUT\n"
    "-P names a header that is not to be embedded. OUTPUT.d lists the files read.\n"
    "-A has OUTPUT include FILE as <PATH>, so that both can be installed.";

typedef struct {
    file_set set;
    int argc;
    char **argv;
    const char *installed_as;
} invocation;

/* The file's name without its extension, as an identifier. */
static const char *stem_of(context *ctx, const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    char *stem = duplicate(ctx, name, dot ? (size_t)(dot - name) : strlen(name));
    for (char *c = stem; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return stem;
}

static void print_literal(text *out, const char *string) {
    text_add(out, "\n    \"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c == '\n')
            text_add(out, c[1] ? "\\n\"\n    \"" : "\\n");
        else if (*c == '"' || *c == '\\' || *c == '?')
            text_printf(out, "\\%c", *c);
        else if (*c >= ' ' && *c <= '~')
            text_add_char(out, (char)*c);
        else if (*c != '\r')
            text_printf(out, "\\%03o", *c);
    }
    text_add_char(out, '"');
}

/* The last file is `stem`_source. */
static void print_sources(text *out, const file_set *set, const char *stem, const char *list) {
    text addresses = {.ctx = set->ctx};
    for (size_t i = 0; i < set->files.count; i++) {
        const char *suffix = i + 1 < set->files.count ? format(set->ctx, "_%zu", i) : "";
        text_printf(out, "static const occ_source %s_source%s = {", stem, suffix);
        print_literal(out, basename(set->files.at[i].path));
        text_add_char(out, ',');
        print_literal(out, set->files.at[i].code);
        text_add(out, "};\n\n");
        text_printf(&addresses, "&%s_source%s, ", stem, suffix);
    }
    text_printf(out, "%s = {%sNULL};\n\n", list, text_string(&addresses));
}

static void print_header(text *out, const invocation *call, const char *mode) {
    const file_set *set = &call->set;
    const c_file *file = &set->files.at[set->files.count - 1];
    const char *stem = stem_of(set->ctx, file->path);
    bool is_compiled = !strcmp(mode, "KERNELS");
    text_add(out, "#pragma once\n\n");
    if (is_compiled)
        text_printf(out,
                    "#pragma GCC diagnostic push\n"
                    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                    "#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"\n"
                    "#pragma push_macro(\"restrict\")\n"
                    "#ifdef __cplusplus\n#define restrict __restrict\n"
                    "#pragma GCC system_header /* or g++ warns of pragmas regardless */\n#endif\n"
                    "#include %s\n"
                    "#pragma pop_macro(\"restrict\")\n"
                    "#pragma GCC diagnostic pop\n\n",
                    call->installed_as ? format(set->ctx, "<%s>", call->installed_as)
                                       : format(set->ctx, "\"%s\"", file->path));
    print_sources(out, set, stem,
                  format(set->ctx,
                         "static const occ_source *const %s_sources[] __attribute__((unused))",
                         stem));
    if (strcmp(mode, "SOURCES_AS_TEXT") != 0)
        print_kernels(out, file, stem, is_compiled);
}

static void print_make_path(text *out, const char *path) {
    for (; *path; path++)
        text_printf(out, "%s%c", *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "", *path);
}

static output_file *begin_with(const char *path, const text *content) {
    output_file *file = begin_output(content->ctx, path);
    write_output(file, content->bytes, content->length);
    return file;
}

static void read_arguments(invocation *call) {
    file_set *set = &call->set;
    string_list paths = {0};
    for (int i = 3; i < call->argc; i++) {
        const char *argument = call->argv[i];
        if (!strncmp(argument, "-I", 2))
            PUSH(set->ctx, set->include_folders, argument + 2);
        else if (!strncmp(argument, "-P", 2))
            PUSH(set->ctx, set->provided, basename(argument + 2));
        else if (!strncmp(argument, "-A", 2))
            call->installed_as = argument + 2;
        else if (*argument)
            PUSH(set->ctx, paths, argument);
    }
    if (!paths.count)
        fail(set->ctx, "%s", usage);
    EACH (path, paths)
        gather(set, *path);
}

static void embed(void *argument) {
    invocation *call = argument;
    read_arguments(call);
    context *ctx = call->set.ctx;
    const char *mode = call->argv[1], *output = call->argv[2];

    text code = {.ctx = ctx}, rule = {.ctx = ctx};
    text_add(&code, "/* Written by onnxcc-embed. Do not edit. */\n#include <onnxcc/kernel.h>\n\n");
    if (!strcmp(mode, "LIST"))
        print_sources(&code, &call->set, "embedded",
                      format(ctx, "const occ_source *const %s[]", stem_of(ctx, output)));
    else
        print_header(&code, call, mode);

    print_make_path(&rule, output);
    text_add_char(&rule, ':');
    EACH (file, call->set.files) {
        text_add_char(&rule, ' ');
        print_make_path(&rule, file->path);
    }
    text_add_char(&rule, '\n');
    output_file *files[] = {begin_with(output, &code),
                            begin_with(format(ctx, "%s.d", output), &rule)};
    commit_outputs(files, COUNT_OF(files));
}

int main(int argc, char **argv) {
    context *ctx = context_new();
    if (!ctx)
        return 1;
    bool succeeded = attempt(ctx, embed, &(invocation){{.ctx = ctx}, argc, argv, NULL});
    for (size_t i = 0; i < diagnostic_count(ctx); i++)
        (void)fprintf(stderr, "onnxcc-embed: %s\n", diagnostic_at(ctx, i).message);
    context_free(ctx);
    return !succeeded;
}
