/* A loop with a turn for each step of a signal takes a block's turns in each run, and what it
 * carries lives in the state. */
#include <math.h>

#include "optimise/blocks/streamer.h"

occ_expr *flushed(occ_expr *x) {
    if (x->type != OCC_FLOAT && x->type != OCC_DOUBLE)
        return x;
    return occ_select(occ_less(occ_abs(x), occ_like(x, 0x1p-60)), occ_like(x, 0), x);
}

typedef struct {
    streamer *self;
    step *loop, *increment;
    symbol *whole_counter;
    occ_expr *time, *now;
    step_list body; /* the live steps between the exit and the increment */
    reading_list readings;
} recurrence;

static void add_body(recurrence *loop, step *first, const step *end) {
    for (step *each = first; each != end; each = each->next) {
        if (each->live_in != loop->self->owner->liveness)
            continue;
        PUSH(loop->self->ctx, loop->body, each);
        for (int i = 0; i < 2 && each->regions[i]; i++)
            add_body(loop, each->regions[i]->first, NULL);
    }
}

/* Each of these takes a whole expression of a step. */
static occ_expr *read_endlessly(rewriter *with, occ_expr *x) {
    recurrence *loop = with->state;
    x = without_end(loop->self, substitute(x, 1, &loop->whole_counter->expr, &loop->time));
    require_endless(loop->self, loop->loop->node, x);
    x = without_padding(loop->self, x);
    add_readings(loop->self, loop->time, x, &loop->readings);
    return x;
}

static occ_expr *read_from_block(rewriter *with, occ_expr *x) {
    recurrence *loop = with->state;
    return within_block(loop->self, x, loop->time, loop->now);
}

static void read_body(recurrence *loop) {
    streamer *self = loop->self;
    EACH (each, loop->body) {
        for (int i = 0; i < (*each)->arg_count; i++) {
            const occ_value *x = (*each)->args[i] ? (*each)->args[i]->place.value : NULL;
            if (x && (signal_of(self, x) || map_get_pointer(&self->inlined, x)))
                refuse_whole_signal(loop->loop->node);
        }
        rewrite_step(&(rewriter){read_endlessly, 0, loop, 0}, *each);
    }
}

/* A turn ends with a copy of each result, since the stores that follow change what its formula
 * reads. Storing the formula's own result does as well, and shortens the wait for the next turn. */
static void drop_copy(const step *store) {
    occ_value *copy = store->expr->kind == EXPR_LOAD ? store->expr->value : NULL, *x = copy;
    while (x && x->formula && x->formula->region == store->region &&
           x->formula->expr->kind == EXPR_LOAD &&
           !(x->formula->expr->flags & (HAS_DATA_SYMBOL | HAS_CHECK)))
        x = x->formula->expr->value;
    if (x && x != copy && x->formula && x->formula->region == store->region && !x->is_constant &&
        x->formula->expr->kind != EXPR_LOAD) {
        x->is_snapshot = true;
        copy->is_snapshot = false;
    }
}

void move_to_end(step *moved, region *into) {
    remove_step(moved);
    insert_step(into, moved, NULL);
    moved->rank_in_order = ++moved->node->program->serial;
}

void keep_carried(program *owner, const occ_node *node, occ_value *x) {
    x->name = x->name ? x->name : "carried";
    put_in_state(owner, x);
    PUSH(owner->ctx, owner->stream.histories, ((stream_history){node, x, 0}));
}

void start_with(streamer *self, step *start) {
    move_to_end(start, self->first_run);
    if (start->expr != occ_like(start->expr, 0))
        return;
    step_list *writers = &start->target.value->writers; /* NAME_reset does as well */
    writers->at[0] = writers->at[--writers->count];
    remove_step(start);
}

/* Until the loop's sources begin, each turn leaves the value as it starts. */
static void carry_over(const recurrence *loop, step *store, occ_expr *has_begun) {
    occ_value *carried = store->target.value;
    step *start = carried->writers.at[0];
    if (fixed_count(carried) < 0 || carried->type == OCC_STRING || carried->writers.count != 2)
        refuse_whole_signal(loop->loop->node);
    store->expr =
        occ_select(has_begun, flushed(store->expr),
                   substitute(start->expr, start->loop_count, start->loops, store->loops));
    start_with(loop->self, start);
    keep_carried(loop->self->owner, loop->loop->node, carried);
}

static void gather_block(streamer *self, const signal *timing, step *store, occ_expr *turn) {
    signal *y = new_signal(self, store->node, store->target.value);
    y->lag = timing->lag, y->before = INFINITY, y->after = timing->after;
    occ_value *block = new_value(self->owner, y->whole->type, occ_shape_of(y->recent));
    block->producer = store->node;
    block->is_variable = true;
    store->target.value = block;
    store->target.at[0] = turn;
    PUSH(self->ctx, block->writers, store);
    take_block(self, y, block);
}

static symbol *count_turns_of_block(recurrence *loop, occ_expr *turns) {
    program *owner = loop->self->owner;
    region *body = loop->loop->regions[0];
    symbol *counter = body->counter = new_symbol(owner, SYMBOL_DATA, "turn", 0, turns->high);
    counter->bound = turns;
    assign_symbol(loop->loop->node, counter, size_expr(owner, 0));
    move_to_end(loop->loop, &owner->top);
    body->first->expr = occ_less(counter->expr, turns);
    loop->increment->symbol = counter;
    loop->increment->expr = occ_plus(counter->expr, 1);
    PUSH(owner->ctx, counter->assignments, loop->increment);
    return counter;
}

void stream_loop(streamer *self, step *repeat) {
    region *body = repeat->regions[0];
    symbol *whole = body->counter;
    int64_t rate = whole->bound ? signal_rate(whole->bound) : 0;
    if (!rate || body->first->expr != occ_less(whole->expr, whole->bound))
        refuse_whole_signal(repeat->node);
    recurrence loop = {.self = self,
                       .loop = repeat,
                       .increment = whole->assignments.at[whole->assignments.count - 1],
                       .whole_counter = whole,
                       .time = new_time(self)};
    self->culprit = NULL;
    add_body(&loop, body->first->next, loop.increment);
    read_body(&loop);
    signal timing = {.node = repeat->node, .rate = rate};
    find_lag(self, &timing, loop.readings, 0);

    occ_expr *turns = steps_in_block(self, rate), *first = first_in_block(self, rate, timing.lag);
    occ_expr *counter = count_turns_of_block(&loop, turns)->expr, *ended = occ_plus(counter, -1);
    loop.now = occ_add(first, occ_min(counter, occ_plus(turns, -1)));
    EACH (each, loop.body)
        rewrite_step(&(rewriter){read_from_block, 0, &loop, 0}, *each);
    occ_expr *has_begun = timing.lag > 0 ? occ_less(occ_like(first, -1), occ_add(first, ended))
                                         : bool_expr(self->owner, true);
    for (step *store = loop.increment->next; store; store = store->next) {
        if (store->live_in != self->owner->liveness)
            continue;
        if (store->kind != STEP_ASSIGN)
            refuse_whole_signal(repeat->node);
        drop_copy(store);
        if (occ_time_axis(store->target.value) == 0)
            gather_block(self, &timing, store, ended);
        else
            carry_over(&loop, store, has_begun);
        map_put_pointer(self->ctx, &self->final_values, store->target.value, repeat->node);
    }
}
