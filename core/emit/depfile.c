/* --depfile: a Makefile rule that names every file that the output was made from. */
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "emit/emitter.h"

typedef enum { TARGET, FIRST_PREREQUISITE, LATER_PREREQUISITE } place_in_rule;

static bool matches_other_files(const char *path) {
    glob_t found;
    bool matches = strchr(path, '[') && !glob(path, GLOB_NOSORT, NULL, &found);
    if (matches)
        globfree(&found);
    return matches;
}

/* Ninja does not know most of make's escapes, misses the file and builds again. So a character is
 * only escaped where make would misread it. */
static void add_path(text *out, const char *path, place_in_rule place) {
    static const char *const special[] = {" \t#:*?%", " \t#:*?|", " \t#:*?|"};
    /* Make runs what follows a line break or a semicolon, and takes "a(b)" for part of an archive.
     */
    if (strpbrk(path, "\r\n;") || strchr(")\\ \t", path[strlen(path) - 1]))
        fail(out->ctx,
             "a depfile cannot name '%s', which has a line break or a semicolon, or ends in a "
             "parenthesis, a backslash or a space\nhint: rename that file",
             printable(out->ctx, path));
    const char *escaped =
        format(out->ctx, "%s%s", special[place], matches_other_files(path) ? "[" : "");
    for (const char *c = path; *c; c++) {
        /* Backslashes only need doubling ahead of a character that is escaped. */
        char next = c[strspn(c, "\\")];
        text_add(out, *c == '$' ? "$" : next && strchr(escaped, next) ? "\\" : "");
        if (*c == '=' && place != LATER_PREREQUISITE)
            text_add(out, "$(strip =)"); /* or the rule would be an assignment */
        else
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
    add_path(&rule, kept_path(file, file->owner->options->library_path ? "so" : "c"), TARGET);
    text_add(&rule, ":");
    const char *path;
    for (size_t i = 0; (path = file_read_at(ctx, i)); i++) {
        path = absolute(ctx, path);
        if (map_get(&listed, path))
            continue;
        map_put(ctx, &listed, path, path);
        text_add(&rule, " \\\n  ");
        add_path(&rule, path, i == 0 ? FIRST_PREREQUISITE : LATER_PREREQUISITE);
        if (strpbrk(path, "=%")) /* its rule would be an assignment, or a pattern */
            continue;
        add_path(&empty_rules, path, TARGET);
        text_add(&empty_rules, ":\n");
    }
    text_printf(&rule, "\n\n%s", text_string(&empty_rules));
    return text_output(ctx, file->owner->options->depfile, text_string(&rule));
}
