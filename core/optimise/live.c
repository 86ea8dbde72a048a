/* Dead-code analysis: from the outputs and the checks back to all that they need. */
#include "optimise/passes.h"

typedef struct {
    program *owner;
    step_list pending;
} marker;

static void need_step(marker *self, step *each) {
    if (each && !has_no_turns(each) && each->live_in != self->owner->liveness) {
        each->live_in = each->node->live_in = self->owner->liveness;
        PUSH(self->owner->ctx, self->pending, each);
    }
}

static bool see_symbol(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_SYMBOL && x->symbol->live_in != x->program->liveness) {
        x->symbol->live_in = x->program->liveness;
        EACH (assignment, x->symbol->assignments)
            need_step(self->state, *assignment);
    }
    return x->flags & HAS_DATA_SYMBOL;
}

static void need_sizes(marker *self, int count, occ_expr *const sizes[]) {
    for (int i = 0; i < count; i++)
        visit(&(visitor){see_symbol, self, 0}, sizes[i]);
}

static void reach_value(marker *self, occ_value *x) {
    if (x->live_in == self->owner->liveness)
        return;
    x->live_in = self->owner->liveness;
    x->reading_nodes.count = 0;
    x->has_other_readers = false;
    x->readers.count = 0;
    need_sizes(self, x->rank, x->dims);
    for (size_t i = 0; !x->data && x->storage != STORED_IN_WEIGHTS && i < x->writers.count; i++)
        need_step(self, x->writers.at[i]);
}

static void note_reader(occ_value *x, step *reader) {
    if (x->readers.count == 0 || x->readers.at[x->readers.count - 1] != reader)
        PUSH(x->program->ctx, x->readers, reader);
    /* To a fusion, a replaced value and its replacement are one. */
    if (reader->node == x->producer ||
        (reader->kind == STEP_ASSIGN && reader->target.value->replacement))
        return;
    x = current_version(x);
    bool is_elsewhere =
        reader->region != (x->writers.count ? x->writers.at[0]->region : &x->program->top);
    x->has_other_readers |= is_elsewhere || !reader->node->op_type;
    size_t count = x->reading_nodes.count;
    if (count == 0 || x->reading_nodes.at[count - 1] != reader->node)
        PUSH(x->program->ctx, x->reading_nodes, reader->node);
}

static void follow_step(marker *self, step *each) {
    program *owner = self->owner;
    value_list *reads = &owner->live_reads;
    need_step(self, each->region->owner);
    if (each->kind == STEP_REPEAT)
        need_step(self, each->regions[0]->first); /* its exit */
    if (owner->symbols.count > 0)
        visit_step(&(visitor){see_symbol, self, 0}, each);
    each->first_read = reads->count;
    add_read(each, reads);
    size_t end = reads->count;
    add_written(each, reads);
    for (size_t i = each->first_read; i < reads->count; i++)
        reach_value(self, reads->at[i]);
    reads->count = end;
    PUSH(owner->ctx, *reads, NULL);
}

/* Lists every step, and starts from the checks. */
static void enter_region(marker *self, const region *within) {
    EACH_STEP (each, within) {
        PUSH(self->owner->ctx, self->owner->live_steps, each);
        if (each->kind == STEP_REQUIRE)
            need_step(self, each);
        for (int i = 0; i < 2 && each->regions[i]; i++) {
            each->regions[i]->owner = each;
            enter_region(self, each->regions[i]);
        }
    }
}

static step_list find_live(program *owner, bool removes_others) {
    marker self = {.owner = owner};
    owner->liveness++;
    owner->serial_when_marked = owner->serial;
    owner->live_steps.count = owner->live_reads.count = 0;
    enter_region(&self, &owner->top);
    EACH (output, owner->outputs) {
        reach_value(&self, output->value);
        need_sizes(&self, output->shape.rank, output->shape.at);
    }
    EACH (tensor, owner->growing)
        reach_value(&self, tensor->stored);
    for (size_t i = 0; owner->growing.count > 0 && i < owner->symbols.count; i++)
        need_sizes(&self, owner->symbols.at[i]->next != NULL, &owner->symbols.at[i]->next);
    while (self.pending.count > 0)
        follow_step(&self, self.pending.at[--self.pending.count]);

    size_t count = 0;
    EACH (each, owner->live_steps) {
        if ((*each)->live_in == owner->liveness) {
            for (occ_value **read = owner->live_reads.at + (*each)->first_read; *read; read++)
                note_reader(*read, *each);
            owner->live_steps.at[count++] = *each;
        } else if (removes_others) {
            remove_step(*each);
        }
    }
    owner->live_steps.count = count;
    return owner->live_steps;
}

step_list mark_live(program *owner) {
    return find_live(owner, false);
}

step_list remove_dead_steps(program *owner) {
    return find_live(owner, true);
}

void absorb_step(step *into, step *merged) {
    context *ctx = into->node->program->ctx;
    PUSH(ctx, into->absorbed, merged->node);
    EACH (node, merged->absorbed)
        PUSH(ctx, into->absorbed, *node);
    merged->merged_into = into;
}
