/* Splits a long run into functions along the model's own blocks. A C compiler's time grows faster
 * than a function's length, and without optimisation each named buffer takes room in the frame. */
#include <stdlib.h>
#include <string.h>

#include "emit/ctext/tokens.h"
#include "emit/printer.h"

/* In steps. */
enum { SHORTEST_PART = 4, LONGEST_PART = 64 };
enum { DEEPEST_SCOPE = 16 };

/* Exporters name a node by its place in the model, as in "/encoder/layer.3/attention/MatMul". */
static const char *path_of(const step *each) {
    const occ_node *node = each->node;
    while (!node->output_names && node->parent)
        node = node->parent;
    return node->name                                 ? node->name
           : node->output_names && node->output_count ? node->output_names[0]
                                                      : "";
}

typedef struct {
    int depth;
    size_t length;
} shared_scope;

static shared_scope scope_of_both(const step *first, const step *second) {
    const char *a = path_of(first), *b = path_of(second);
    shared_scope both = {0};
    for (size_t i = 0; a[i] && a[i] == b[i] && both.depth < DEEPEST_SCOPE; i++)
        if (i > 0 && (a[i] == '/' || a[i] == '.'))
            both = (shared_scope){both.depth + 1, i};
    return both;
}

typedef struct {
    context *ctx;
    step_list steps;
    int *depths; /* of the scope that each step shares with the one before */
    map *parts;
} splitter;

static void add_part(splitter *self, size_t first, size_t end) {
    if (end - first >= SHORTEST_PART)
        map_put_pointer(self->ctx, self->parts, self->steps.at[first], self->steps.at[end - 1]);
}

/* Cuts between the outermost scopes. Those too short for a function join their neighbours. */
static void split(splitter *self, size_t first, size_t end) {
    enum { SHORTEST_BLOCK = 8 };
    if (end - first <= LONGEST_PART) {
        add_part(self, first, end);
        return;
    }
    int least = DEEPEST_SCOPE;
    for (size_t i = first + 1; i < end; i++)
        least = self->depths[i] < least ? self->depths[i] : least;
    size_t pending = first;
    for (size_t start = first, next; start < end; start = next) {
        for (next = start + 1; next < end && self->depths[next] > least;)
            next++;
        if (next - start >= SHORTEST_BLOCK) {
            add_part(self, pending, start);
            split(self, start, next);
            pending = next;
        } else if (next - pending > LONGEST_PART) {
            add_part(self, pending, start);
            pending = start;
        }
    }
    add_part(self, pending, end);
}

/* A part gets sizes by value and has no loop to leave, so it cannot hold the other kinds. One that
 * threads go through cannot return early either. */
bool suits_part(const step *each) {
    return each->kind == STEP_ASSIGN || each->kind == STEP_CALL ||
           (each->kind == STEP_REQUIRE && each->node->program->options->threads == 1);
}

map find_parts(const emitter *file) {
    map parts = {0};
    splitter self = {.ctx = file->ctx, .steps = all_steps(file->owner), .parts = &parts};
    size_t calls = 0;
    EACH (each, self.steps)
        calls += (*each)->kind == STEP_ASSIGN || (*each)->kind == STEP_CALL;
    if (calls <= LONGEST_PART)
        return parts;
    self.depths = NEW_ARRAY(self.ctx, int, self.steps.count);
    for (size_t first = 0, end; first < self.steps.count; first = end) {
        step *const *at = self.steps.at;
        for (end = first + 1; end < self.steps.count && at[end - 1]->next == at[end] &&
                              suits_part(at[end - 1]) && suits_part(at[end]);
             end++)
            self.depths[end] = scope_of_both(at[end - 1], at[end]).depth;
        if (suits_part(at[first]))
            split(&self, first, end);
    }
    return parts;
}

static const char *name_part(emitter *file, const step *first, const step *last, bool is_team) {
    map *names = is_team ? &file->team_names : &file->part_names;
    const char *name = name_in_variant(file, names, first);
    if (name)
        return name;
    name = numbered_name(file, is_team ? "team" : "part");
    size_t length = scope_of_both(first, last).length;
    if (length > 0) {
        const char *scope =
            clean_identifier(file->ctx, duplicate(file->ctx, path_of(first), length), false);
        name = claim_identifier(file, format(file->ctx, "%s_%s", name, scope));
    }
    map_put_pointer(file->ctx, names, first, name);
    return name;
}

void add_local(printer *self, const char *type, const char *name) {
    if (self->is_run && !map_get(&self->locals, name))
        map_put(self->ctx, &self->locals, name, type);
}

step_call call_for_part(printer *run, const step *first, const step *last, bool is_team,
                        const char *lines, int first_own_variable) {
    context *ctx = empty_scratch(run->ctx);
    text parameters = {.ctx = ctx}, arguments = {.ctx = ctx};
    map seen = {0};
    bool can_fail = false, has_status = false;
    for (token t = first_token(lines); t.kind; t = token_after(&t)) {
        if (t.kind != TOKEN_NAME || t.is_member)
            continue;
        can_fail |= token_is(&t, "return");
        has_status |= token_is(&t, "status");
        const char *name = duplicate(ctx, t.start, token_length(&t));
        const char *type = map_get(&run->locals, name);
        if (!type || map_get(&seen, name) ||
            (is_variable_name(name) && strtol(name + 1, NULL, 10) >= first_own_variable))
            continue;
        map_put(ctx, &seen, name, name);
        text_printf(&parameters, "%s%s%s%s", parameters.length ? ", " : "", type,
                    type[strlen(type) - 1] == '*' ? "" : " ", name);
        text_printf(&arguments, "%s%s", arguments.length ? ", " : "", name);
    }
    map_free(ctx, &seen);
    emitter *file = run->file;
    const char *name = name_part(file, first, last, is_team);
    const char *head = format(ctx, "OCC_STEP %s %s(%s) {", can_fail ? "int" : "void", name,
                              parameters.length ? text_string(&parameters) : "void");
    text_printf(&file->functions, "\n%s%s%s%s}\n", wrap_line(ctx, head, 0),
                has_status ? "    int status;\n" : "", lines,
                can_fail ? format(ctx, "    return %s_OK;\n", file->macro_prefix) : "");
    return (step_call){format(run->ctx, "%s(%s)", name, text_string(&arguments)), can_fail, false};
}
