/* --depfile: a Makefile rule that names every file that the output was made from. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "emit/emitter.h"

static void add_path(text *out, const char *path) {
    if (strpbrk(path, "\r\n;")) /* make would run what follows either */
        fail(out->ctx, "a depfile cannot name '%s', which has a line break or a semicolon",
             printable(out->ctx, path));
    for (const char *c = path; *c; c++) {
        /* Backslashes only need doubling ahead of a character that is escaped. */
        char next = c[strspn(c, "\\")];
        text_add(out, *c == '$' ? "$" : next && strchr(" \t#:", next) ? "\\" : "");
        text_add_char(out, *c);
    }
}

/* A build tool may read the rule from another folder than onnxcc ran in. */
static const char *absolute(context *ctx, const char *path) {
    char here[PATH_MAX];
    return *path != '/' && realpath(".", here) ? format(ctx, "%s/%s", here, path) : path;
}

output_file *write_depfile(const emitter *file) {
    context *ctx = file->ctx;
    if (!file->owner->options->depfile)
        return NULL;
    text rule = {.ctx = ctx}, empty_rules = {.ctx = ctx}; /* so that a file may be removed */
    map listed = {0};
    add_path(&rule, file->owner->options->output_path);
    text_add(&rule, ":");
    const char *path;
    for (size_t i = 0; (path = file_read_at(ctx, i)); i++) {
        path = absolute(ctx, path);
        if (map_get(&listed, path))
            continue;
        map_put(ctx, &listed, path, path);
        text_add(&rule, " \\\n  ");
        add_path(&rule, path);
        if (strpbrk(path, "=%")) /* its rule would be an assignment, or a pattern */
            continue;
        add_path(&empty_rules, path);
        text_add(&empty_rules, ":\n");
    }
    text_printf(&rule, "\n\n%s", text_string(&empty_rules));
    return text_output(ctx, file->owner->options->depfile, text_string(&rule));
}
