/* When each buffer is needed, and which others are needed with it. */
#include <stdlib.h>

#include "base/text.h"
#include "plan/buffers.h"

/* More buffers than this at once are not tracked in pairs, so that planning stays linear. */
enum { MOST_SHARING = 256 };

typedef struct {
    program *owner;
    plan *result;
    buffer_list buffers;
    map by_value;
    size_t now;
    value_list touched;
} timeline;

static void touch(timeline *self, occ_value *x, buffer_list *in_loop) {
    context *ctx = self->owner->ctx;
    buffer *each = map_get_pointer(&self->by_value, x);
    if (!each) {
        each = NEW(ctx, buffer);
        *each = (buffer){.value = x, .first = self->now};
        map_put_pointer(ctx, &self->by_value, x, each);
        if (x->storage == STORED_IN_WORKSPACE)
            PUSH(ctx, self->buffers, each);
        if (x->storage == STORED_IN_WEIGHTS)
            PUSH(ctx, self->result->weights, x);
    }
    each->last = x->outlives_run ? SIZE_MAX : self->now;
    if (in_loop)
        PUSH(ctx, *in_loop, each);
}

static void walk_region(timeline *self, const region *within, buffer_list *in_loop);

/* What a loop carries, gathers or reads from outside must last through all its turns. */
static void walk_loop(timeline *self, const step *loop, buffer_list *in_outer_loop) {
    buffer_list inside = {0};
    size_t start = self->now;
    walk_region(self, loop->regions[0], &inside);
    EACH (each, inside) {
        const occ_value *x = (*each)->value;
        bool is_kept = x->outlives_run || (x->is_variable && x->producer == loop->node);
        if ((*each)->first <= start || is_kept) {
            (*each)->first = (*each)->first < start ? (*each)->first : start;
            touch(self, (*each)->value, in_outer_loop);
        }
    }
}

static void walk_region(timeline *self, const region *within, buffer_list *in_loop) {
    EACH_STEP (each, within) {
        self->now++;
        self->touched.count = 0;
        add_read(each, &self->touched);
        add_written(each, &self->touched);
        EACH (value, self->touched)
            touch(self, *value, in_loop);
        if (each->kind == STEP_REPEAT)
            walk_loop(self, each, in_loop);
        for (int i = 0; each->kind == STEP_BRANCH && i < 2; i++)
            walk_region(self, each->regions[i], in_loop);
    }
}

static int by_first_use(const void *a, const void *b) {
    const buffer *x = *(buffer *const *)a, *y = *(buffer *const *)b;
    return x->first != y->first ? (x->first < y->first ? -1 : 1)
                                : (x->value->id < y->value->id ? -1 : 1);
}

static void find_conflicts(program *owner, buffer_list buffers) {
    buffer *alive[MOST_SHARING];
    size_t count = 0;
    EACH (next, buffers) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (alive[i]->last >= (*next)->first)
                alive[kept++] = alive[i];
        count = kept;
        (*next)->is_private = count == MOST_SHARING || owner->options->unoptimised;
        if ((*next)->is_private)
            continue;
        for (size_t i = 0; i < count; i++) {
            PUSH(owner->ctx, alive[i]->conflicts, *next);
            PUSH(owner->ctx, (*next)->conflicts, alive[i]);
        }
        alive[count++] = *next;
    }
}

static void move_into_workspace(program *owner, const port *each) {
    if (each->role == ROLE_STATE)
        fail(owner->ctx, "--io-in-workspace cannot serve a state that grows\nhint: leave it out");
    if (fixed_count(each->value) < 0 || each->type == OCC_STRING)
        fail(owner->ctx,
             "--io-in-workspace needs numbers with fixed shapes, but '%s' is %s\nhint: fix the "
             "dimensions with --dim or --input-shape",
             printable(owner->ctx, each->name), show_type(each->value));
    each->value->storage = STORED_IN_WORKSPACE;
}

buffer_list find_buffers(program *owner, plan *result) {
    timeline self = {.owner = owner, .result = result};
    bool has_ports = owner->options->io_in_workspace;
    for (size_t i = 0; has_ports && i < port_count(owner); i++)
        move_into_workspace(owner, port_at(owner, i));
    for (size_t i = 0; has_ports && i < owner->inputs.count; i++)
        touch(&self, owner->inputs.at[i].value, NULL);
    walk_region(&self, &owner->top, NULL);
    self.now++;
    for (size_t i = 0; has_ports && i < owner->outputs.count; i++)
        touch(&self, owner->outputs.at[i].value, NULL);
    map_free(owner->ctx, &self.by_value);
    if (self.buffers.count > 0)
        qsort(self.buffers.at, self.buffers.count, sizeof(buffer *), by_first_use);
    find_conflicts(owner, self.buffers);
    return self.buffers;
}
