/* --state for fixed shapes: NAME_run passes one buffer as both the input and the output. So no step
 * may write that output until the input has been read for the last time, and nothing can fail. */
#include <string.h>

#include "optimise/passes.h"

/* Positions among the steps of the top level, which stand for those within them too. */
typedef struct {
    size_t first_write, second_write, last_write, last_read;
} usage;

typedef struct {
    program *owner;
    step_list steps;
    map usages; /* by value */
    size_t last_failure;
} timeline;

static usage *usage_of(timeline *self, const occ_value *x) {
    usage *found = map_get_pointer(&self->usages, x);
    if (!found)
        map_put_pointer(self->owner->ctx, &self->usages, x, found = NEW(self->owner->ctx, usage));
    return found;
}

static void note_step(timeline *self, step *each, size_t now) {
    value_list touched = {0};
    add_read(each, &touched);
    EACH (x, touched)
        usage_of(self, *x)->last_read = now;
    touched.count = 0;
    add_written(each, &touched);
    EACH (x, touched) {
        usage *found = usage_of(self, *x);
        found->second_write =
            found->first_write && !found->second_write ? now : found->second_write;
        found->first_write = found->first_write ? found->first_write : now;
        found->last_write = now;
    }
    self->last_failure = can_fail(each) ? now : self->last_failure;
    for (int i = 0; i < 2 && each->regions[i]; i++)
        EACH_STEP (inner, each->regions[i])
            note_step(self, inner, now);
}

/* Positions count from 1, so that 0 is never. */
static timeline timeline_of(program *owner) {
    timeline self = {.owner = owner};
    PUSH(owner->ctx, self.steps, NULL);
    EACH_STEP (each, &owner->top) {
        note_step(&self, each, self.steps.count);
        PUSH(owner->ctx, self.steps, each);
    }
    return self;
}

static port *port_named(const port_list *ports, const char *name) {
    EACH (each, *ports)
        if (!strcmp(each->name, name))
            return each;
    return NULL;
}

/* The output starts as a copy of the input, and then some of it is changed, as by a scatter. */
static bool is_updated(timeline *self, const occ_value *input, const occ_value *output) {
    const usage *written = usage_of(self, output);
    const step *copy = self->steps.at[written->first_write];
    return written->second_write && copy->kind == STEP_ASSIGN && copy->expr->kind == EXPR_ELEMENT &&
           copy->expr->value == input && copy->expr->operands[0] == copy->target.at[0] &&
           copy->target.at[0] == turn_number(copy);
}

static bool is_ready_by(timeline *self, step *check, size_t position) {
    value_list sources = {0};
    add_read(check, &sources);
    bool is_ready = !(check->expr->flags & HAS_DATA_SYMBOL);
    EACH (x, sources)
        is_ready &= usage_of(self, *x)->last_write < position;
    return is_ready;
}

/* Makes the checks of the steps from `position` on before it too, if all that they read is there.
 * Gives the last position that may then fail. */
static size_t check_ahead(timeline *self, size_t position) {
    step_list checks = {0};
    for (size_t i = position; i < self->steps.count; i++) {
        step *each = self->steps.at[i];
        step *check = can_fail(each) || each->regions[0] ? check_for(each) : NULL;
        if ((can_fail(each) || each->regions[0]) && (!check || !is_ready_by(self, check, position)))
            return self->last_failure;
        if (check)
            PUSH(self->owner->ctx, checks, check);
    }
    EACH (check, checks)
        insert_step(&self->owner->top, *check, self->steps.at[position]);
    return position - 1;
}

/* The steps write the workspace instead, and a last one copies that. */
static void write_at_end(program *owner, port *output) {
    occ_value *early = output->value, *late = new_value(owner, early->type, occ_shape_of(early));
    occ_node *node = stand_in_node(owner, "the state");
    late->name = early->name;
    late->storage = early->storage;
    late->port = early->port;
    early->storage = STORED_IN_WORKSPACE;
    output->value = late;
    step *copy = add_step(node, STEP_ASSIGN);
    occ_expr *at = new_index(occ_count(late));
    set_loops(copy, OCC_AXES(at));
    copy->target = (place){late, 1, keep_exprs(owner, 1, &at)};
    copy->expr = element_at(early, at, false);
    PUSH(owner->ctx, late->writers, copy);
}

void share_state_buffers(program *owner, step_list steps) {
    (void)steps;
    if (owner->states.count == 0 || owner->options->io_in_workspace)
        return;
    timeline self = timeline_of(owner);
    size_t first_update = self.steps.count;
    EACH (names, owner->states) {
        const port *input = port_named(&owner->inputs, names->key);
        const port *output = port_named(&owner->outputs, names->value);
        if (!input || !output || fixed_count(output->value) < 0)
            return; /* the emitter refuses those */
        size_t update = usage_of(&self, output->value)->second_write;
        if (is_updated(&self, input->value, output->value) && update < first_update)
            first_update = update;
    }
    if (first_update <= self.last_failure)
        self.last_failure = check_ahead(&self, first_update);
    EACH (names, owner->states) {
        occ_value *input = port_named(&owner->inputs, names->key)->value;
        port *output = port_named(&owner->outputs, names->value);
        const usage *written = usage_of(&self, output->value);
        bool updates = is_updated(&self, input, output->value);
        size_t change = updates ? written->second_write : written->first_write;
        if (change <= self.last_failure || change <= usage_of(&self, input)->last_read)
            write_at_end(owner, output);
        else if (updates)
            self.steps.at[written->first_write]->may_copy_onto_itself = true;
    }
    map_free(owner->ctx, &self.usages);
}
