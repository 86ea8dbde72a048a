/* Pointers to buffers: a parameter within a step, and a named pointer to the real place in the run
 * function. */
#include "emit/printer.h"

static code port_location(printer *self, const occ_value *buffer) {
    const program *owner = self->file->owner;
    bool is_input = buffer->storage == STORED_IN_INPUT;
    const port *each = &(is_input ? owner->inputs : owner->outputs).at[buffer->port];
    const char *name = name_of(self->file, each);
    size_t position = (size_t)buffer->port + (is_input ? 0 : owner->inputs.count);
    if (!map_get_pointer(&self->pointers, each))
        add_local(self, port_type(self->file, position), name);
    map_put_pointer(self->ctx, &self->pointers, each, name);
    if (!is_complex(buffer->type))
        return (code){name, BINDS_TIGHTEST};
    return make_code(self, BINDS_UNARY, "(%s%s *)%s", is_input ? "const " : "",
                     facts_of(buffer->type)->stored, name);
}

static const char *pointer_in_scope(const printer *self, const occ_value *buffer) {
    const char *name = NULL;
    for (const block *each = self->statements; each && !name;
         each = each->is_function ? NULL : each->outer)
        name = map_get_pointer(&each->buffers, buffer);
    return name;
}

/* It comes just before the step that first needs it. From the top of the function, compilers would
 * work out every pointer at once and keep them on the stack. */
static const char *declare_pointer(printer *self, const occ_value *buffer) {
    block *inner = self->current;
    self->current = self->statements;
    bool is_weight = buffer->storage == STORED_IN_WEIGHTS;
    const char *start = is_weight ? "weights" : "memory", *name = buffer_name(self->file, buffer);
    self->uses_memory |= !is_weight;
    const char *offset =
        occ_is(buffer->position, 0)
            ? NULL
            : operand(self->ctx, scalar_code(self, buffer->position), BINDS_PRODUCT);
    line(self, "%1$s%2$s *const %3$s = (%1$s%2$s *)%4$s; /* %5$s */", is_weight ? "const " : "",
         facts_of(buffer->type)->stored, name,
         offset ? format(self->ctx, "(%s + %s)", start, offset) : start,
         comment_text(self->ctx, show_type(buffer)));
    map_put_pointer(self->ctx, &self->current->buffers, buffer, name);
    self->current = inner;
    return name;
}

static code state_location(printer *self, const occ_value *buffer) {
    const program *owner = self->file->owner;
    const char *state = port_location(self, owner->inputs.at->value).text;
    const char *member = name_of(self->file, owner->growing.at[buffer->port].stored);
    if (is_aligned_in_state(buffer))
        return make_code(self, BINDS_SUM, "%1$s->%2$s + %1$s->lead", state, member);
    return make_code(self, BINDS_TIGHTEST, "%s->%s", state, member);
}

static code location(printer *self, const occ_value *buffer) {
    if (buffer->storage == STORED_IN_INPUT || buffer->storage == STORED_IN_OUTPUT)
        return port_location(self, buffer);
    if (buffer->storage == STORED_IN_STATE)
        return state_location(self, buffer);
    if (buffer->storage == STORED_IN_SEED)
        return (code){"&dims->seed", BINDS_UNARY};
    const char *name = buffer->storage == STORED_IN_WEIGHTS ? name_of(self->file, buffer) : NULL;
    name = name ? name : pointer_in_scope(self, buffer);
    return (code){name ? name : declare_pointer(self, buffer), BINDS_TIGHTEST};
}

void add_parameter(printer *self, occ_value *buffer, const char *name) {
    map_put_pointer(self->ctx, &self->pointers, buffer, name);
    PUSH(self->ctx, self->buffers, buffer);
}

static code pointer_code(printer *self, occ_value *buffer) {
    if (self->is_run)
        return location(self, buffer);
    if (!map_get_pointer(&self->pointers, buffer))
        add_parameter(self, buffer, format(self->ctx, "x%d", self->source_count++));
    return (code){map_get_pointer(&self->pointers, buffer), BINDS_TIGHTEST};
}

const char *address_text(printer *self, occ_value *buffer, occ_expr *offset) {
    code pointer = pointer_code(self, buffer);
    if (!offset || occ_is(offset, 0))
        return pointer.text;
    /* Term by term, a pointer could leave its buffer on the way. */
    bool only_grows = constant_term(offset) >= 0;
    for (int i = 0; i < term_count(offset); i++)
        only_grows =
            only_grows && term_at(offset, i).factor > 0 && term_at(offset, i).monomial->low >= 0;
    return format(
        self->ctx, "%s + %s", pointer.text,
        operand(self->ctx, scalar_code(self, offset), only_grows ? BINDS_SUM : BINDS_PRODUCT));
}

const char *element_text(printer *self, occ_value *buffer, occ_expr *offset) {
    const char *pointer = operand(self->ctx, pointer_code(self, buffer), BINDS_TIGHTEST);
    const char *element = format(self->ctx, "%s[%s]", pointer, scalar_text(self, offset));
    return buffer->storage == STORED_IN_WEIGHTS ? read_constant(self->file, buffer, element)
                                                : element;
}
