/* The steps that a signal keeps for later blocks. A history that is no longer than a block is moved
 * in front of the next one. A longer one is a ring, whose first rows are repeated after its end as
 * far as a reader needs them in one stretch. */
#include <stdlib.h>

#include "optimise/blocks/streamer.h"

/* All rings of one period share their place. It counts blocks if those are fixed, or else strides.
 */
typedef struct {
    int64_t period;
    symbol *place;
} cursor;

typedef struct {
    streamer *self;
    map by_recent;
    LIST(cursor) cursors;
    expr_list loads; /* of all that is recent */
} keeper;

void put_in_state(program *owner, occ_value *x) {
    x->storage = STORED_IN_STATE;
    x->port = (int)owner->growing.count;
    PUSH(owner->ctx, owner->growing, ((growing_tensor){.stored = x}));
}

static bool see_recent(visitor *walk, occ_expr *x) {
    keeper *all = walk->state;
    if (x->kind == EXPR_LOAD && map_get_pointer(&all->by_recent, x->value))
        PUSH(all->self->ctx, all->loads, x);
    return x->flags & HAS_LOAD;
}

static occ_expr *cursor_for(keeper *all, int64_t period) {
    EACH (each, all->cursors)
        if (each->period == period)
            return each->place->expr;
    program *owner = all->self->owner;
    symbol *place = new_symbol(owner, SYMBOL_DATA, "cursor", 0, period - 1);
    PUSH(owner->ctx, all->cursors, ((cursor){period, place}));
    return place->expr;
}

static bool has_fixed_block(const streamer *self) {
    return self->strides->kind == EXPR_CONSTANT;
}

static void choose_form(keeper *all, signal *x) {
    occ_expr *count = x->recent->dims[x->axis];
    if (x->is_recurrent || x->history <= count->low) {
        x->start = size_expr(all->self->owner, x->history);
        return;
    }
    int64_t unit = has_fixed_block(all->self) ? count->low : x->rate;
    int64_t period = (x->history + unit - 1) / unit + count->high / unit;
    x->capacity = period * unit;
    x->start = occ_times(cursor_for(all, period), unit);
}

/* Taps that lie a block or more apart each wrap around by themselves. */
static occ_expr *row_for(const signal *x, occ_expr *step_number) {
    if (!x->capacity || step_number->low >= 0)
        return occ_add(x->start, step_number);
    occ_expr *along = step_number, *capacity = size_expr(along->program, x->capacity);
    for (int i = 0; i < term_count(step_number); i++) {
        term each = term_at(step_number, i);
        if (llabs(each.factor) > 1 && llabs(each.factor) >= x->recent->dims[x->axis]->high)
            along = size_add_scaled(along, each.monomial, -each.factor);
    }
    along =
        along->high - along->low < x->capacity ? occ_plus(along, -along->low) : occ_like(along, 0);
    occ_expr *first = occ_add(occ_add(x->start, capacity), occ_sub(step_number, along));
    return occ_add(occ_mod(first, capacity), along);
}

/* The end of the rows that earlier blocks are read from. */
static int64_t rows_read(const keeper *all, const signal *x) {
    int64_t end = x->capacity;
    EACH (load, all->loads) {
        if (!x->capacity || (*load)->value != x->recent || (*load)->operands[x->axis]->low >= 0)
            continue;
        int64_t last = row_for(x, (*load)->operands[x->axis])->high;
        end = last < end ? end : last + 1;
    }
    return end;
}

static void place_after(step *moved, step **last) {
    remove_step(moved);
    insert_step((*last)->region, moved, (*last)->next);
    moved->rank_in_order = (*last)->rank_in_order;
    *last = moved;
}

static occ_index index_over_rows(const signal *x, occ_expr *count) {
    occ_index at = occ_shape_of(x->recent);
    for (int axis = 0; axis < at.rank; axis++)
        at.at[axis] = new_index(axis == x->axis ? count : at.at[axis]);
    return at;
}

static occ_index from_row(const signal *x, occ_index at, occ_expr *first) {
    return in_stored_order(x, occ_with(at, x->axis, occ_add(first, at.at[x->axis])));
}

static step *write_rows(signal *x, occ_index at, occ_expr *first, occ_expr *element) {
    return add_assignment(x->node, in_stored_order(x, at), x->kept, from_row(x, at, first),
                          element);
}

/* Rows that cannot overlap are read under another name, which lets the copy use vectors. */
static step *copy_rows(signal *x, occ_expr *to, occ_expr *from, occ_expr *count, bool are_apart) {
    occ_value *source = x->kept;
    if (are_apart) {
        source = new_value(x->kept->program, x->kept->type, occ_shape_of(x->kept));
        source->name = x->kept->name;
        source->storage = STORED_IN_STATE;
        source->port = x->kept->port;
    }
    occ_index at = index_over_rows(x, count);
    step *copy = write_rows(x, at, to, occ_load(source, from_row(x, at, from)));
    copy->works_in_place = true;
    return copy;
}

static void write_block(streamer *self, signal *x, int64_t overhang) {
    occ_expr *count = x->recent->dims[x->axis], *zero = occ_like(count, 0);
    occ_index at = index_over_rows(x, count), stored = in_stored_order(x, at);
    const step *own = x->block->formula;
    place_after(write_rows(x, at, x->start,
                           x->is_recurrent
                               ? substitute(own->expr, at.rank, own->target.at, stored.at)
                               : occ_load(x->block, stored)),
                &x->last_step);
    if (x->fill && x->lag > 0) {
        occ_expr *early = occ_clamp(occ_neg(first_in_block(self, x->rate, x->lag)), zero, count);
        place_after(write_rows(x, index_over_rows(x, early), x->start, x->fill), &x->last_step);
    }
    if (!x->capacity) {
        if (x->history > 0)
            copy_rows(x, zero, count, x->start, x->history <= count->low);
        return;
    }
    occ_expr *end = size_expr(self->owner, x->capacity);
    occ_expr *repeated = occ_clamp(occ_plus(occ_neg(x->start), overhang), zero, count);
    occ_expr *beyond = occ_max(occ_sub(occ_add(x->start, count), end), zero);
    place_after(copy_rows(x, occ_add(end, x->start), x->start, repeated, true), &x->last_step);
    place_after(copy_rows(x, zero, end, beyond, true), &x->last_step);
}

/* NAME_reset gives zeros, and the first run puts in whatever else comes before the signal. */
static void write_beginning(streamer *self, signal *x, int64_t rows) {
    if (x->history == 0 || (!x->prefix && (!x->fill || x->fill == occ_like(x->fill, 0))))
        return;
    occ_index at = index_over_rows(x, size_expr(self->owner, x->capacity ? rows : x->history));
    int64_t length = x->capacity ? x->capacity : x->history;
    occ_expr *time =
        occ_plus(occ_mod(at.at[x->axis], size_expr(self->owner, length)), -x->lag - length);
    self->owner->current_region = self->first_run;
    write_rows(x, at, size_expr(self->owner, 0), early_element(x, occ_with(at, x->axis, time)));
    self->owner->current_region = &self->owner->top;
}

static void keep_history(keeper *all, signal *x) {
    enum { CACHE_WAY = 256, LINE = 16 };
    streamer *self = all->self;
    choose_form(all, x);
    int64_t read = rows_read(all, x), written = x->start->high + x->recent->dims[x->axis]->high;
    int64_t rows = read > written ? read : written;
    /* Channels that lie a multiple of a cache's way apart would push each other out of it. */
    int64_t room = rows + (self->has_time_last && rows % CACHE_WAY == 0 ? LINE : 0);
    occ_shape shape = occ_with(occ_shape_of(x->recent), x->axis, size_expr(self->owner, room));
    x->kept = new_value(self->owner, x->whole->type, in_stored_order(x, shape));
    x->kept->name = x->whole->name ? x->whole->name : "history";
    put_in_state(self->owner, x->kept);
    PUSH(self->ctx, self->owner->stream.histories,
         ((stream_history){x->node, x->kept, x->history}));
    write_beginning(self, x, rows);
    write_block(self, x, read - x->capacity);
}

static occ_expr *see_load(rewriter *with, occ_expr *load) {
    const keeper *all = with->state;
    const signal *x =
        load->kind == EXPR_LOAD ? map_get_pointer(&all->by_recent, load->value) : NULL;
    if (!x)
        return NULL;
    occ_index at = occ_axes(load->count, load->operands);
    if (x->kept)
        at.at[x->axis] = row_for(x, at.at[x->axis]);
    for (int axis = 0; axis < at.rank; axis++)
        at.at[axis] = rewrite(with, at.at[axis]);
    return load_at(x->kept ? x->kept : x->block, in_stored_order(x, at).at);
}

static void keep_cursors(keeper *all) {
    streamer *self = all->self;
    occ_node *node = self->node;
    occ_shape shape = OCC_AXES(occ_size(node, (int64_t)all->cursors.count));
    occ_value *places = new_value(self->owner, OCC_INT32, shape);
    places->name = "cursors";
    put_in_state(self->owner, places);
    int32_t *periods = NEW_ARRAY(self->ctx, int32_t, all->cursors.count);
    step *last = self->first_step;
    for (size_t i = 0; i < all->cursors.count; i++) {
        periods[i] = (int32_t)all->cursors.at[i].period;
        occ_expr *stored = occ_cast(occ_element(places, (int64_t)i), OCC_SIZE);
        assign_symbol(node, all->cursors.at[i].place,
                      occ_clamp(stored, occ_size(node, 0), occ_size(node, periods[i] - 1)));
        place_after(self->owner->top.last, &last);
    }
    occ_index at = occ_index_over(node, shape);
    occ_expr *period = occ_load(occ_constant(node, OCC_INT32, shape, periods), at);
    occ_expr *next =
        occ_add(occ_load(places, at),
                occ_cast(has_fixed_block(self) ? occ_size(node, 1) : self->strides, OCC_INT32));
    add_assignment(node, at, places, at,
                   occ_select(occ_less(next, period), next, occ_sub(next, period)));
}

void keep_histories(streamer *self) {
    keeper all = {.self = self};
    EACH (x, self->signals)
        map_put_pointer(self->ctx, &all.by_recent, (*x)->recent, *x);
    step_list steps = all_steps(self->owner);
    visitor walk = {see_recent, &all, 0};
    EACH (each, steps)
        visit_step(&walk, *each);
    EACH (load, all.loads) {
        signal *x = map_get_pointer(&all.by_recent, (*load)->value);
        occ_expr *time = (*load)->operands[x->axis];
        int64_t back = mentions(time, self->position) ? x->look_back : -time->low;
        x->history = back > x->history ? back : x->history;
    }
    EACH (x, self->signals)
        if ((*x)->history > 0 || (*x)->is_recurrent || ((*x)->fill && (*x)->lag > 0))
            keep_history(&all, *x);
    if (all.cursors.count > 0)
        keep_cursors(&all);
    steps = all_steps(self->owner);
    EACH (each, steps)
        rewrite_step(&(rewriter){see_load, HAS_LOAD, &all, 0}, *each);
}
