/* Blocks of statements, and the variables that are in scope. */
#include <string.h>

#include "emit/printer.h"

enum { MOST_INDICES = 63, WIDEST_LINE = 100, CONTINUATION = 8 };
/* Stands, in a set of indices, for a load of the buffer being written. Its loop is never open. */
#define UNSETTLED (UINT64_C(1) << MOST_INDICES)

printer printer_in(context *ctx, emitter *file) {
    printer self = {.file = file, .ctx = ctx};
    open_block(&self);
    return self;
}

printer new_printer(emitter *file) {
    printer self = printer_in(file->ctx, file);
    self.has_dims = true;
    return self;
}

/* Up to the last comma that fits, before any literal or comment. */
static size_t fitting_length(const char *statement, size_t room) {
    size_t best = 0, i = 0;
    for (; statement[i] && (i < room || !best); i++) {
        if (statement[i] == '"' || statement[i] == '#' ||
            (statement[i] == '/' && statement[i + 1] == '*'))
            return strlen(statement);
        best = statement[i] == ',' && statement[i + 1] == ' ' ? i + 1 : best;
    }
    return statement[i] ? best : i;
}

static void add_wrapped(text *lines, const char *statement, int indent) {
    for (int margin = indent;; margin = indent + CONTINUATION) {
        size_t length = fitting_length(
            statement, margin < WIDEST_LINE / 2 ? (size_t)(WIDEST_LINE - margin) : WIDEST_LINE / 2);
        for (int i = 0; i < margin; i++)
            text_add_char(lines, ' ');
        text_add_bytes(lines, statement, length);
        text_add_char(lines, '\n');
        if (!statement[length])
            return;
        statement += length + 1;
    }
}

const char *wrap_line(context *ctx, const char *statement, int indent) {
    text lines = {.ctx = ctx};
    add_wrapped(&lines, statement, indent);
    return text_finish(&lines);
}

void line(printer *self, const char *pattern, ...) {
    const char *statement;
    FORMAT_ARGUMENTS(statement, self->ctx, pattern);
    int indent = *statement && *statement != '#' ? self->current->indent : 0;
    add_wrapped(&self->current->lines, statement, indent);
}

void open_block(printer *self) {
    block *outer = self->current, *inner = NEW(self->ctx, block);
    *inner =
        (block){.outer = outer, .lines.ctx = self->ctx, .indent = outer ? outer->indent + 4 : 4};
    inner->open_indices = outer ? outer->open_indices : 0;
    self->current = inner;
}

const char *close_block(printer *self) {
    block *done = self->current;
    map_free(self->ctx, &done->scalars);
    map_free(self->ctx, &done->vectors);
    map_free(self->ctx, &done->buffers);
    self->current = done->outer;
    if (!done->outer) {
        map_free(self->ctx, &self->uses);
        map_free(self->ctx, &self->indices);
        map_free(self->ctx, &self->row_starts);
    }
    return text_finish(&done->lines);
}

void close_block_under(printer *self, const char *head) {
    const char *lines = close_block(self);
    line(self, "%s%s{", head, *head ? " " : "");
    text_add(&self->current->lines, lines);
    line(self, "}");
}

const char *new_variable_name(printer *self) {
    return format(self->ctx, "v%d", self->variable_count++);
}

void count_uses(printer *self, occ_expr *x) {
    static const char once;
    bool is_new = !map_get_pointer(&self->uses, x);
    map_put_pointer(self->ctx, &self->uses, x, is_new ? (const void *)&once : x);
    for (int i = 0; is_new && i < x->count; i++)
        count_uses(self, x->operands[i]);
}

bool is_shared(const printer *self, const occ_expr *x) {
    return map_get_pointer(&self->uses, x) == x;
}

const char *variable_for(const printer *self, const occ_expr *x, bool as_vector) {
    for (const block *each = self->current; each; each = each->outer) {
        const char *name = map_get_pointer(as_vector ? &each->vectors : &each->scalars, x);
        if (name)
            return name;
    }
    return NULL;
}

code declare(printer *self, occ_expr *x, bool as_vector, const char *c_type, code value) {
    const char *name = value.text;
    if (c_type) {
        name = new_variable_name(self);
        line(self, "const %s %s = %s;", c_type, name, value.text);
    }
    if (is_variable_name(name))
        add_local(self, facts_of(x->type)->computed, name);
    map_put_pointer(self->ctx, as_vector ? &self->current->vectors : &self->current->scalars, x,
                    name);
    return (code){name, BINDS_TIGHTEST};
}

uint64_t index_set(printer *self, occ_expr *x) {
    if (!(x->flags & (HAS_INDEX | HAS_LOAD)))
        return 0;
    uint64_t *known = map_get_pointer(&self->indices, x);
    if (known)
        return *known;
    uint64_t set = x->kind == EXPR_ELEMENT && x->value == self->written ? UNSETTLED : 0;
    if (x->kind == EXPR_INDEX) {
        if (self->index_count == MOST_INDICES)
            refuse_current(x->program, "a formula passes the limit of %d loops", MOST_INDICES);
        set = UINT64_C(1) << self->index_count++;
    } else if (x->kind == EXPR_REDUCE) {
        set = index_set(self, x->operands[1]) & ~index_set(self, x->operands[0]);
        set |= index_set(self, extent_of(x->operands[0]));
    } else {
        for (int i = 0; i < x->count; i++)
            set |= index_set(self, x->operands[i]);
    }
    map_put_pointer(self->ctx, &self->indices, x, duplicate(self->ctx, &set, sizeof set));
    return set;
}

bool depends_on(printer *self, occ_expr *x, occ_expr *index) {
    return index_set(self, x) & index_set(self, index);
}

bool is_available(printer *self, occ_expr *x) {
    return !(index_set(self, x) & ~self->current->open_indices);
}

bool reads_own_result(printer *self, occ_expr *x) {
    return index_set(self, x) & UNSETTLED;
}

const char *operand(context *ctx, code part, precedence needed) {
    return part.binds >= needed ? part.text : format(ctx, "(%s)", part.text);
}

code make_code(printer *self, precedence binds, const char *pattern, ...) {
    code made = {.binds = binds};
    FORMAT_ARGUMENTS(made.text, self->ctx, pattern);
    return made;
}
