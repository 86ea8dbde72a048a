/* NAME_run: the model's steps in order. */
#include "emit/printer.h"

typedef struct {
    printer out;
    map parts; /* see find_parts */
    bool uses_status;
    bool is_in_team;
    size_t calls_printed;
} runner;

static void print_region(runner *self, const region *within);

static void print_remark(printer *out, const step *each) {
    const char *names = step_names(out->ctx, each);
    if (*names)
        line(out, "/* %s */", names);
}

static void print_call(runner *self, step_call call) {
    printer *out = &self->out;
    line(out, "%s%s;", call.can_fail ? "status = " : "", call.text);
    if (call.can_fail) {
        self->uses_status = true;
        line(out, "if (status)");
        line(out, "    return status;");
    }
}

static void print_step_call(runner *self, step *each) {
    printer *out = &self->out;
    step_call calls[2] = {call_for_step(out, each)};
    if (out->file->owner->options->is_timed)
        calls[1].text = format(out->ctx, "ONNXCC_LAP(%zu)", self->calls_printed++);
    for (int i = 0; i < 2 && calls[i].text; i++) {
        if (self->is_in_team)
            print_in_team(out, calls[i]);
        else
            print_call(self, calls[i]);
    }
}

static void print_size(printer *out, const step *each) {
    const emitter *file = out->file;
    const char *value = momentary_text(out, each->expr),
               *name = scalar_text(out, each->symbol->expr);
    line(out, "%s = %s;", name, value);
    if (field_of(file, each->symbol))
        line(out, "dims->%s = (size_t)%s;", field_of(file, each->symbol), name);
    else
        line(out, "(void)%s;", name);
    if (each->symbol->capacity && !occ_is(each->expr, 0)) {
        line(out, "if (%s > %s)", name, scalar_text(out, each->symbol->capacity->expr));
        line(out, "    return %s_BAD_CAPACITY;", file->macro_prefix);
    }
}

static void print_test(printer *out, const step *each) {
    if (occ_is(each->expr, 1))
        return;
    line(out, "if (%s)", momentary_text(out, occ_not(each->expr)));
    if (each->kind == STEP_EXIT)
        line(out, "    break;");
    else
        line(out, "    return %s_%s;", out->file->macro_prefix, statuses[each->status].name);
}

static void print_branch(runner *self, const step *each) {
    printer *out = &self->out;
    line(out, "if (%s) {", momentary_text(out, each->expr));
    for (int i = 0; i < 2; i++) {
        open_block(out);
        print_region(self, each->regions[i]);
        const char *lines = close_block(out);
        text_add(&out->current->lines, lines);
        line(out, i ? "}" : "} else {");
    }
}

/* A node's steps share one remark, but a later one may do the work of further nodes. */
static bool needs_remark(context *ctx, const step *each) {
    if (!each->previous || each->previous->node != each->node || each->absorbed.count)
        return true;
    node_list own = nodes_of(ctx, each), named = nodes_of(ctx, each->previous);
    bool is_named = own.count == 0;
    EACH (node, named)
        is_named = is_named || *node == own.at[own.count - 1];
    return !is_named;
}

static void print_step(runner *self, step *each) {
    printer *out = &self->out;
    out->statements = out->current;
    out->file->owner->current_node = each->node;
    if (each->kind != STEP_EXIT && needs_remark(out->ctx, each))
        print_remark(out, each);
    switch (each->kind) {
    case STEP_ASSIGN:
    case STEP_CALL: print_step_call(self, each); break;
    case STEP_SIZE: print_size(out, each); break;
    case STEP_REQUIRE:
    case STEP_EXIT: print_test(out, each); break;
    case STEP_BRANCH: print_branch(self, each); break;
    case STEP_REPEAT:
        open_block(out);
        print_region(self, each->regions[0]);
        close_block_under(out, "for (;;)");
    }
}

static void print_steps(runner *self, step *first, const step *end);

/* Gives the call of a function with those steps: a team's, which may have parts, or else a part. */
static step_call function_of(runner *self, step *first, const step *last, bool is_team) {
    printer *out = &self->out;
    bool used_status = self->uses_status;
    int first_own_variable = out->variable_count;
    open_block(out);
    out->current->indent = 4;
    out->current->is_function = true;
    if (is_team)
        print_steps(self, first, last->next);
    for (step *each = first; !is_team && each != last->next; each = each->next)
        print_step(self, each);
    self->uses_status = used_status;
    return call_for_part(out, first, last, is_team, close_block(out), first_own_variable);
}

static void print_team(runner *self, step *first, const step *last) {
    add_local(&self->out, "int *", failure_name(self->out.file));
    self->is_in_team = true;
    self->out.has_shared_step = false;
    step_call call = function_of(self, first, last, true);
    self->is_in_team = false;
    print_parallel_region(&self->out, call.text);
}

static void print_steps(runner *self, step *first, const step *end) {
    for (step *each = first, *last; each != end; each = last->next) {
        if (!self->is_in_team && (last = last_of_team(each, &self->parts)))
            print_team(self, each, last);
        else if ((last = map_get_pointer(&self->parts, each)))
            print_call(self, function_of(self, each, last, false));
        else
            print_step(self, last = each);
    }
}

static void print_region(runner *self, const region *within) {
    print_steps(self, within->first, NULL);
}

/* Offsets share their comparisons, and those come first, so that every branch can use them. */
static void print_offsets(printer *out) {
    value_list buffers = {0};
    EACH (each, out->file->layout->steps) {
        add_read(*each, &buffers);
        add_written(*each, &buffers);
    }
    EACH (buffer, buffers)
        if ((*buffer)->position)
            count_uses(out, (*buffer)->position);
    EACH (buffer, buffers)
        if ((*buffer)->position)
            hoist(out, (*buffer)->position, true);
}

static void print_opening(printer *out, const runner *body) {
    const emitter *file = out->file;
    if (file->lengths.count > 0) {
        line(out, "int status = %s_check(%s%s);", file->prefix, file->fields.count ? "dims, " : "",
             state_name(file));
        line(out, "if (status)");
        line(out, "    return status;");
    } else if (file->fields.count > 0) {
        line(out, "if (!%s_accepts(dims))", file->prefix);
        line(out, "    return %s_BAD_DIMS;", file->macro_prefix);
    }
    if (file->has_blob) {
        line(out, "const unsigned char *const weights = (const unsigned char *)%s;",
             file->blob_name);
        line(out, "if (%s%s)", file->weights == WEIGHTS_EXTERNAL ? "!weights || " : "",
             weights_differ(file));
        line(out, "    return %s_BAD_WEIGHTS;", file->macro_prefix);
    }
    if (!body->out.uses_memory)
        line(out, "(void)workspace;");
    else if (file->layout->aligns_workspace)
        line(out,
             "unsigned char *const memory = (unsigned char *)workspace + (0 - "
             "(uintptr_t)workspace) %% %d;",
             file->layout->alignment);
    else
        line(out, "unsigned char *const memory = (unsigned char *)workspace;");
    for (size_t i = 0; !file->owner->options->io_in_workspace && i < port_count(file->owner); i++)
        if (!map_get_pointer(&body->out.pointers, port_at(file->owner, i)))
            line(out, "(void)%s;", name_of(file, port_at(file->owner, i)));
    if (body->uses_status && file->lengths.count == 0)
        line(out, "int status;");
}

static void add_opening_locals(printer *out) {
    emitter *file = out->file;
    add_local(out, "unsigned char *", "memory");
    add_local(out, "const unsigned char *", "weights");
    add_local(out, format(out->ctx, "%s%s_dims *", file->writes_dims ? "" : "const ", file->prefix),
              "dims");
    /* The ports are then no parameters, which leaves their names for their buffers. */
    for (size_t i = 0; file->owner->options->io_in_workspace && i < port_count(file->owner); i++) {
        const port *each = port_at(file->owner, i);
        if (!is_loop_index_name(name_of(file, each)))
            map_put_pointer(out->ctx, &file->buffer_names, each->value, name_of(file, each));
    }
}

void print_run(emitter *file, const char *signature, text *out) {
    runner body = {.out = new_printer(file), .parts = find_parts(file)};
    body.out.is_run = body.out.has_state = true;
    add_opening_locals(&body.out);
    print_offsets(&body.out);
    print_region(&body, &file->owner->top);
    file->owner->current_node = NULL;
    /* Knuth's generator for MMIX. A failed run keeps its seed, so that a retry draws the same. */
    if (file->owner->seed)
        line(&body.out, "dims->seed = dims->seed * UINT64_C(6364136223846793005) + "
                        "UINT64_C(1442695040888963407);");
    print_next_lengths(&body.out);
    line(&body.out, "return %s_OK;", file->macro_prefix);
    read_dims(&body.out);

    printer opening = new_printer(file);
    print_opening(&opening, &body);
    text_printf(out, "\n%s%s\n%s}\n", wrap_line(file->ctx, format(file->ctx, "%s {", signature), 0),
                close_block(&opening), close_block(&body.out));
}
