#include "optimise/subgraphs/tasks.h"

static bool is_part_of(const occ_node *inner, const occ_node *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static bool has_work(const occ_value *y) {
    return y && !y->is_constant && current_version(y)->live_in == y->program->liveness;
}

typedef struct {
    const occ_node *node;
    bool found;
} size_search;

static bool see_own_size(visitor *self, occ_expr *x) {
    size_search *search = self->state;
    for (size_t i = 0; x->kind == EXPR_SYMBOL && i < x->symbol->assignments.count; i++)
        search->found |= is_part_of(x->symbol->assignments.at[i]->node, search->node);
    return x->flags & HAS_DATA_SYMBOL;
}

/* A plugin could not make a tensor whose size only the node's own steps work out. */
static bool is_replaceable(const occ_node *node, const occ_value *y) {
    size_search search = {node, false};
    for (int axis = 0; axis < y->rank; axis++)
        visit(&(visitor){see_own_size, &search, 0}, y->dims[axis]);
    return !search.found && !y->compound && !y->has_own_rank && !y->is_variable &&
           !y->replacement && y->writers.count > 0 && is_part_of(y->producer, node);
}

static bool holds_check(const step *each) {
    for (int i = 0; i < 2 && each->regions[i]; i++)
        EACH_STEP (inner, each->regions[i])
            if (holds_check(inner))
                return true;
    return each->kind == STEP_REQUIRE;
}

static bool makes_constant(step *each) {
    value_list results = {0};
    add_written(each, &results);
    return results.count > 0 && results.at[0]->is_constant;
}

/* An operand that may have either of two ranks is given one by a step of the node's own. */
static bool makes_input(const step *each, const occ_node *node) {
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && each->target.value == node->inputs[i])
            return true;
    return false;
}

/* Lists the steps that write the outputs, and gives the last; NULL if one cannot be replaced. */
static step *last_writer(const occ_node *node, step_list *writers) {
    step *last = NULL;
    for (int i = 0; i < node->output_count; i++) {
        const occ_value *y = node->outputs[i];
        if (!has_work(y))
            continue;
        if (!is_replaceable(node, y))
            return NULL;
        EACH (writer, y->writers) {
            PUSH(node->program->ctx, *writers, *writer);
            last = !last || (*writer)->rank_in_order >= last->rank_in_order ? *writer : last;
        }
    }
    return last;
}

/* They are the unbroken run of the node's steps that ends with its last output. A check ends the
 * run, so that it is still made before the accelerator is called. */
step_list steps_to_claim(occ_node *node) {
    context *ctx = node->program->ctx;
    step_list writers = {0}, run = {0};
    map in_run = {0};
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && node->inputs[i]->compound)
            return run;
    for (step *each = last_writer(node, &writers); each; each = each->previous) {
        if (makes_constant(each))
            continue;
        if (!is_part_of(each->node, node) || holds_check(each) || makes_input(each, node))
            break;
        PUSH(ctx, run, each);
        map_put_pointer(ctx, &in_run, each, each);
    }
    EACH (writer, writers)
        run.count = map_get_pointer(&in_run, *writer) ? run.count : 0;
    map_free(ctx, &in_run);
    return run;
}

typedef struct {
    task *writer;      /* the latest */
    task_list readers; /* since then */
} history;

typedef struct {
    context *ctx;
    program *owner;
    task_list tasks;
    map by_node, histories; /* the second by value */
    task *guard;            /* the latest check, size, branch or loop, which nothing may overtake */
    size_t since_guard;     /* the position of the first task after it */
} builder;

static history *history_of(builder *self, const occ_value *x) {
    history *found = map_get_pointer(&self->histories, x);
    if (!found)
        map_put_pointer(self->ctx, &self->histories, x, found = NEW(self->ctx, history));
    return found;
}

static void wait_for(builder *self, task *later, task *earlier) {
    size_t count = later->before.count;
    if (earlier && earlier != later && (count == 0 || later->before.at[count - 1] != earlier))
        PUSH(self->ctx, later->before, earlier);
}

static void note_read(builder *self, task *reader, occ_value *x, bool is_needed) {
    history *past = history_of(self, x);
    wait_for(self, reader, past->writer);
    if (x->writers.count > 1 || x->is_variable)
        PUSH(self->ctx, past->readers, reader);
    if (is_needed)
        PUSH(self->ctx, reader->needs, current_version(x));
}

static void note_write(builder *self, task *writer, const occ_value *y) {
    history *past = history_of(self, y);
    wait_for(self, writer, past->writer);
    EACH (reader, past->readers)
        wait_for(self, writer, *reader);
    *past = (history){.writer = writer};
}

static void note_uses(builder *self, task *user, step *each) {
    value_list used = {0};
    add_read(each, &used);
    EACH (x, used)
        note_read(self, user, *x, each->live_in == self->owner->liveness);
    used.count = 0;
    add_written(each, &used);
    EACH (y, used)
        if (!(*y)->replacement || (*y)->formula == each) /* or else a fusion has retired the step */
            note_write(self, user, *y);
    for (int i = 0; i < 2 && each->regions[i]; i++)
        EACH_STEP (inner, each->regions[i])
            note_uses(self, user, inner);
}

/* A step that only gives a claimed node's result an earlier value's name goes with that node, so
 * that it does not stand between the node and its readers. */
static task *task_renamed_by(builder *self, const step *each) {
    if (!is_formula(each) || !each->target.value->replacement)
        return NULL;
    task *source = history_of(self, each->target.value->replacement)->writer;
    if (!source || !source->claimed)
        return NULL;
    bool has_same_guard = source == self->guard || !self->guard;
    EACH (earlier, source->before)
        has_same_guard |= *earlier == self->guard;
    return has_same_guard ? source : NULL;
}

static task *task_for(builder *self, const step *each, occ_node *claimed) {
    task *found = claimed ? map_get_pointer(&self->by_node, claimed) : task_renamed_by(self, each);
    if (found)
        return found;
    found = NEW(self->ctx, task);
    *found = (task){.claimed = claimed, .leader = found};
    PUSH(self->ctx, self->tasks, found);
    if (claimed)
        map_put_pointer(self->ctx, &self->by_node, claimed, found);
    for (int i = 0; claimed && i < claimed->input_count; i++)
        if (claimed->inputs[i])
            note_read(self, found, occ_input(claimed, i), true);
    return found;
}

static bool is_in_loop(const region *within) {
    return within && (within->counter || is_in_loop(within->parent));
}

/* In a loop, sizes are assigned again, so a guard may not overtake the steps that use them. */
static void note_guard(builder *self, task *guard, const step *each) {
    for (size_t i = self->since_guard;
         is_in_loop(each->region) && i < self->tasks.count && self->tasks.at[i] != guard; i++)
        wait_for(self, guard, self->tasks.at[i]);
    self->guard = guard;
    self->since_guard = self->tasks.count;
}

task_list find_tasks(program *owner, const region *within, const map *claims) {
    builder self = {.ctx = owner->ctx, .owner = owner};
    EACH_STEP (each, within) {
        task *user = task_for(&self, each, map_get_pointer(claims, each));
        PUSH(self.ctx, user->steps, each);
        note_uses(&self, user, each);
        if (!makes_constant(each))
            wait_for(&self, user, self.guard);
        if (each->kind != STEP_ASSIGN && each->kind != STEP_CALL)
            note_guard(&self, user, each);
    }
    map_free(self.ctx, &self.by_node);
    map_free(self.ctx, &self.histories);
    return self.tasks;
}
