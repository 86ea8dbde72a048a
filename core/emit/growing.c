/* The part of NAME_state that grows: its members, and what a run checks and leaves in them. */
#include "emit/printer.h"

static bool has_aligned_members(const emitter *file) {
    EACH (tensor, file->owner->growing)
        if (is_aligned_in_state(tensor->stored))
            return true;
    return false;
}

void name_growing_state(emitter *file, map *members) {
    context *ctx = file->ctx;
    if (has_aligned_members(file))
        map_put(ctx, members, "lead", "lead");
    EACH (tensor, file->owner->growing) {
        const char *stem = identifier_from(ctx, tensor->stored->name, false), *name = stem;
        for (int n = 2; map_get(members, name); n++)
            name = format(ctx, "%s_%d", stem, n);
        map_put(ctx, members, name, name);
        map_put_pointer(ctx, &file->names, tensor->stored, name);
    }
}

void print_growing_members(const emitter *file, text *out) {
    if (file->owner->growing.count > 0)
        text_add(out, "    /* These are in the order that the kernels read them. */\n");
    for (int are_aligned = 1; are_aligned >= 0; are_aligned--)
        EACH (tensor, file->owner->growing)
            if (is_aligned_in_state(tensor->stored) == are_aligned)
                text_printf(out, "    %s %s[%lld];\n", facts_of(tensor->stored->type)->stored,
                            name_of(file, tensor->stored),
                            (long long)room_in_state(tensor->stored));
    if (has_aligned_members(file))
        text_add(out, "    uint32_t lead; /* the floats that each array skips, to start on a cache "
                      "line */\n");
    EACH (length, file->lengths)
        text_printf(out,
                    "    size_t %s; /* up to %lld; each run raises it, and you may lower it */\n",
                    field_of(file, *length), (long long)(*length)->high);
}

void print_growing_reset(const emitter *file, text *out) {
    if (has_aligned_members(file))
        text_printf(out,
                    "    state->lead = (uint32_t)((0 - (uintptr_t)state) / sizeof(float) %% %d);\n",
                    FLOATS_IN_LINE);
    EACH (length, file->lengths)
        text_printf(out, "    state->%s = 0;\n", field_of(file, *length));
    EACH (tensor, file->owner->growing)
        if (!tensor->starts_empty)
            text_printf(out, "    memset(state->%1$s, 0, sizeof state->%1$s);\n",
                        name_of(file, tensor->stored));
}

const char *state_name(const emitter *file) {
    return name_of(file, file->owner->inputs.at);
}

/* A run that is too long breaks the rules on dimensions too, so this tells the two apart. It is in
 * unsigned numbers, for they have not been checked yet. NULL unless the length is a plain sum. */
static const char *overflow_test(const emitter *file, const symbol *length) {
    occ_expr *next = length->appended;
    if (!next || constant_term(next) < 0 || term_count(next) == 0)
        return NULL;
    const char *sum =
        constant_term(next) ? format(file->ctx, "%lld", (long long)constant_term(next)) : "";
    for (int i = 0; i < term_count(next); i++) {
        const occ_expr *part = term_at(next, i).monomial;
        if (term_at(next, i).factor != 1 || part->kind != EXPR_SYMBOL ||
            part->symbol->kind != SYMBOL_INPUT)
            return NULL;
        sum = format(file->ctx, "%s%s%s->%s", sum, *sum ? " + " : "",
                     is_length_in_state(part->symbol) ? state_name(file) : "dims",
                     field_of(file, part->symbol));
    }
    return format(file->ctx, "%s > %lld", sum, (long long)length->high);
}

static void print_first_checks(const emitter *file, printer *self) {
    line(self, "int status = %s_BAD_DIMS;", file->macro_prefix);
    EACH (length, file->lengths) {
        if (!overflow_test(file, *length))
            continue;
        line(self, "if (%s)", overflow_test(file, *length));
        line(self, "    status = %s_BAD_CAPACITY;", file->macro_prefix);
    }
    EACH (length, file->lengths) {
        line(self, "if (%s->%s > %lld)", state_name(file), field_of(file, *length),
             (long long)(*length)->high);
        line(self, "    return status;");
    }
    if (file->fields.count > 0) {
        line(self, "if (!%s_accepts(dims))", file->prefix);
        line(self, "    return status;");
    }
}

void print_state_check(emitter *file, text *out) {
    if (file->lengths.count == 0)
        return;
    printer first = new_printer(file), self = new_printer(file);
    print_first_checks(file, &first);
    self.has_state = true;
    file->owner->trusted_facts = NO_FACTS; /* they are what this function establishes */
    EACH (condition, file->owner->conditions)
        if (depends_on_state(*condition))
            count_uses(&self, *condition);
    EACH (condition, file->owner->conditions) {
        if (!depends_on_state(*condition))
            continue;
        line(&self, "if (%s)", scalar_text(&self, occ_not(*condition)));
        line(&self, "    return status;");
    }
    file->owner->trusted_facts = FACTS_OF_RUN;
    read_dims(&self);
    const char *dims =
        file->fields.count ? format(file->ctx, "const %s_dims *dims, ", file->prefix) : "";
    const char *head = format(file->ctx, "OCC_STEP int %1$s_check(%2$sconst %1$s_state *%3$s) {",
                              file->prefix, dims, state_name(file));
    text_printf(out, "\n%s%s%s    return %s_OK;\n}\n", wrap_line(file->ctx, head, 0),
                close_block(&first), close_block(&self), file->macro_prefix);
}

void print_next_lengths(printer *run) {
    const emitter *file = run->file;
    EACH (length, file->lengths)
        line(run, "%s->%s = (size_t)%s;", state_name(file), field_of(file, *length),
             operand(file->ctx, scalar_code(run, (*length)->next), BINDS_UNARY));
}
