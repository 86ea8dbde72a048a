/* Pointers to buffers: a parameter within a step, and the real place in the run function. */
#include "emit/printer.h"

static code port_location(printer *self, const occ_value *buffer) {
    const program *owner = self->file->owner;
    bool is_input = buffer->storage == STORED_IN_INPUT;
    const port *each = &(is_input ? owner->inputs : owner->outputs).at[buffer->port];
    const char *name = name_of(self->file, each);
    map_put_pointer(self->ctx, &self->pointers, each, name);
    if (!is_complex(buffer->type))
        return (code){name, BINDS_TIGHTEST};
    return make_code(self, BINDS_UNARY, "(%s%s *)%s", is_input ? "const " : "",
                     facts_of(buffer->type)->stored, name);
}

static code location(printer *self, const occ_value *buffer) {
    if (buffer->storage == STORED_IN_INPUT || buffer->storage == STORED_IN_OUTPUT)
        return port_location(self, buffer);
    if (buffer->storage == STORED_IN_SEED)
        return (code){"&dims->seed", BINDS_UNARY};
    bool is_weight = buffer->storage == STORED_IN_WEIGHTS;
    if (is_weight && name_of(self->file, buffer))
        return (code){name_of(self->file, buffer), BINDS_TIGHTEST};
    const char *start = is_weight ? "weights" : "memory";
    self->uses_memory |= !is_weight;
    if (!occ_is(buffer->position, 0))
        start = format(self->ctx, "(%s + %s)", start,
                       operand(self->ctx, scalar_code(self, buffer->position), BINDS_PRODUCT));
    return make_code(self, BINDS_UNARY, "(%s%s *)%s", is_weight ? "const " : "",
                     facts_of(buffer->type)->stored, start);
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
