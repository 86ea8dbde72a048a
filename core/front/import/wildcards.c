/* Options that name many of a model's inputs or outputs at once, with a `*`. */
#include <string.h>

#include "base/text.h"
#include "front/import/import.h"

bool is_wildcard(const occ_graph *graph, const char *name) {
    return strchr(name, '*') && !map_get(&graph->tensors, name);
}

/* Each star but the last takes as little as it can, which finds a match if there is one. */
const char *wildcard_part(context *ctx, const char *pattern, const char *name) {
    text parts = {.ctx = ctx};
    size_t front = strcspn(pattern, "*");
    if (strncmp(name, pattern, front) != 0)
        return NULL;
    for (name += front, pattern += front; *pattern++ == '*';) {
        const char *piece = duplicate(ctx, pattern, strcspn(pattern, "*")), *found;
        pattern += strlen(piece);
        if (*pattern)
            found = strstr(name, piece);
        else
            found = strlen(name) < strlen(piece) ? NULL : name + strlen(name) - strlen(piece);
        if (!found || strncmp(found, piece, strlen(piece)) != 0)
            return NULL;
        text_printf(&parts, "%d:%.*s", (int)(found - name), (int)(found - name), name);
        name = found + strlen(piece);
    }
    return text_finish(&parts);
}

static void add_matching_pairs(context *ctx, const occ_graph *graph, pair_option patterns,
                               pair_list *pairs) {
    const char *shown = printable(ctx, format(ctx, "%s=%s", patterns.key, patterns.value));
    if (!strchr(patterns.key, '*') || !strchr(patterns.value, '*'))
        fail(ctx, "--state '%s' needs a * on both sides or on neither", shown);
    map outputs = {0}; /* by the part that the star stands for */
    EACH (output, graph->outputs) {
        const char *part = wildcard_part(ctx, patterns.value, (*output)->name);
        if (part)
            map_put(ctx, &outputs, part, *output);
    }
    size_t before = pairs->count;
    EACH (input, graph->inputs) {
        const char *part = wildcard_part(ctx, patterns.key, (*input)->name);
        const source_tensor *output = part ? map_get(&outputs, part) : NULL;
        if (output)
            PUSH(ctx, *pairs, ((pair_option){(*input)->name, output->name}));
    }
    if (pairs->count == before)
        fail(ctx,
             "--state '%s' pairs no input with an output\n"
             "hint: 'onnxcc inspect' lists their names; quote the option, so that the shell leaves "
             "the * alone",
             shown);
}

pair_list paired_states(context *ctx, const occ_graph *graph, const pair_list *given) {
    pair_list pairs = {0};
    EACH (pair, *given) {
        if (is_wildcard(graph, pair->key) || is_wildcard(graph, pair->value))
            add_matching_pairs(ctx, graph, *pair, &pairs);
        else
            PUSH(ctx, pairs, *pair);
    }
    map seen[2] = {0};
    EACH (pair, pairs) {
        for (int side = 0; side < 2; side++) {
            const char *name = side ? pair->value : pair->key;
            if (map_get(&seen[side], name))
                fail(ctx, "--state names the %s '%s' twice", side ? "output" : "input",
                     printable(ctx, name));
            map_put(ctx, &seen[side], name, name);
        }
    }
    return pairs;
}
