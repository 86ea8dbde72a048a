/* Loops. The body is resolved with the sizes that the carried values start with, and again with a
 * symbol for each size that it turns out to change. If the first turn changes a rank, that turn
 * gets a body of its own. Weights that are only passed along end up read directly, as constants. */
#include <onnxcc/plugin.h>

#include "resolve/resolver.h"

typedef struct {
    occ_node *node;
    const occ_loop *loop;
    occ_expr *turns;
    symbol *counter;
    occ_shape *shapes;   /* of the carried values */
    uint32_t *varying;   /* for each of those, a bit for each axis whose size is a symbol of ours */
    occ_value **carried; /* the variables */
    bool *is_invariant;  /* a constant that each turn passes on, and that so needs no variable */
    occ_value **results;
    region *body;
    bool changes_ranks; /* in the first turn */
} builder;

static symbol *new_size(occ_node *node) {
    return new_symbol(node->program, SYMBOL_DATA, NULL, 0, LARGEST_DIM);
}

static bool changes_rank(const builder *self, int position) {
    return self->shapes[position].rank != self->loop->values[position]->rank;
}

static void define_turn(void *argument, bool is_first, occ_value *results[]) {
    const builder *self = argument;
    const occ_loop *loop = self->loop;
    occ_value **before = occ_allocate(self->node, (size_t)loop->carried_count, sizeof(occ_value *));
    for (int i = 0; i < loop->carried_count; i++)
        before[i] = is_first && changes_rank(self, i) ? loop->values[i] : self->carried[i];
    loop->body(self->node, loop, self->counter->expr, before, results);
    for (int i = 0; i < loop->carried_count; i++) {
        if (results[i]->type != before[i]->type)
            occ_refuse(self->node, "carried value %d starts as %s, but a turn makes it %s", i,
                       show_type(loop->values[i]), show_type(results[i]));
        if (self->changes_ranks && results[i]->rank != self->shapes[i].rank)
            occ_refuse(self->node,
                       "carried value %d is %s after the first turn, but a later one makes it %s; "
                       "only the first may change a rank",
                       i, show_type(self->carried[i]), show_type(results[i]));
    }
}

static void resolve_body(builder *self) {
    occ_node *node = self->node;
    const occ_loop *loop = self->loop;
    for (int i = 0; i < loop->carried_count; i++)
        self->carried[i] = self->is_invariant[i]
                               ? loop->values[i]
                               : new_variable(node, loop->values[i]->type, self->shapes[i]);
    region *outer = node->program->current_region;
    self->body = node->program->current_region = new_region(node->program);
    self->body->counter = self->counter;
    occ_expr *going =
        self->turns ? occ_less(self->counter->expr, self->turns) : bool_expr(node->program, true);
    step *test = add_step(node, STEP_EXIT);
    test->expr = loop->has_condition ? occ_and(going, occ_element(self->carried[0], 0)) : going;
    two_ways turns = {.condition = self->changes_ranks ? occ_equals(self->counter->expr, 0)
                                                       : bool_expr(node->program, false),
                      .count = loop->carried_count + loop->gathered_count,
                      .define = define_turn,
                      .argument = self,
                      .labels = {"takes the first turn", "takes a later turn"},
                      .needs_both = true};
    define_both_ways(node, &turns, self->results);
    for (int i = 0; i < turns.count; i++)
        self->results[i] = i < loop->carried_count && self->is_invariant[i]
                               ? self->carried[i]
                               : with_one_rank(node, self->results[i]);
    node->program->current_region = outer;
}

/* False unless it has just found that the first turn changes a rank. */
static bool adopt_ranks(builder *self) {
    bool changed = false;
    for (int i = 0; i < self->loop->carried_count; i++) {
        if (self->results[i]->rank == self->shapes[i].rank)
            continue;
        occ_shape *shape = &self->shapes[i];
        *shape = occ_shape_of(self->results[i]);
        for (int axis = 0; axis < shape->rank; axis++) {
            self->varying[i] |= (uint32_t)!is_static(shape->at[axis]) << axis;
            shape->at[axis] =
                is_static(shape->at[axis]) ? shape->at[axis] : new_size(self->node)->expr;
        }
        changed = self->changes_ranks = true;
    }
    return changed;
}

/* False once every size either stays as it is or has its symbol. */
static bool generalise_sizes(builder *self) {
    bool changed = false;
    for (int i = 0; i < self->loop->carried_count; i++) {
        for (int axis = 0; axis < self->shapes[i].rank; axis++) {
            if (self->results[i]->dims[axis] == self->shapes[i].at[axis] ||
                self->varying[i] >> axis & 1)
                continue;
            self->shapes[i].at[axis] = new_size(self->node)->expr;
            self->varying[i] |= 1U << axis;
            changed = true;
        }
    }
    return changed;
}

/* Exporters pass weights through a loop as carried values, which would be packed in every turn.
 * This must wait until the sizes have settled, because a size may decide what a turn passes on. */
static bool find_invariants(builder *self) {
    bool changed = false;
    for (int i = 0; i < self->loop->carried_count; i++) {
        const occ_value *first = self->loop->values[i];
        if (self->is_invariant[i] || self->results[i] != self->carried[i] || self->varying[i] ||
            changes_rank(self, i) || !first->is_constant || fixed_count(first) < 2)
            continue;
        changed = self->is_invariant[i] = true;
    }
    return changed;
}

static void assign_sizes(const builder *self, int position, const occ_value *from) {
    for (int axis = 0; axis < from->rank; axis++)
        if (self->varying[position] >> axis & 1)
            assign_symbol(self->node, self->shapes[position].at[axis]->symbol, from->dims[axis]);
}

typedef struct {
    uint32_t first_id;
    bool found;
} search;

static bool see_inner_symbol(visitor *self, occ_expr *x) {
    search *hunt = self->state;
    hunt->found |= x->kind == EXPR_SYMBOL && x->id >= hunt->first_id;
    return x->flags & HAS_DATA_SYMBOL;
}

/* A copy whose elements and sizes stay as they are while the loop's variables change. */
static occ_value *hold(const builder *self, occ_value *x) {
    occ_shape shape = occ_shape_of(x);
    for (int axis = 0; axis < shape.rank; axis++) {
        search hunt = {self->counter->expr->id, false};
        visit(&(visitor){see_inner_symbol, &hunt, 0}, shape.at[axis]);
        if (!hunt.found)
            continue;
        symbol *held = new_size(self->node);
        held->bound = shape.at[axis];
        assign_symbol(self->node, held, shape.at[axis]);
        shape.at[axis] = held->expr;
    }
    return snapshot_as(self->node, x, shape);
}

/* Whether the loop always runs all its turns. */
static bool is_counted(const builder *self) {
    const occ_loop *loop = self->loop;
    if (!self->turns || !loop->has_condition)
        return self->turns != NULL;
    return occ_is(occ_element(loop->values[0], 0), 1) &&
           (self->results[0] == self->carried[0] || occ_is(occ_element(self->results[0], 0), 1));
}

static void end_turn(builder *self) {
    occ_node *node = self->node;
    const occ_loop *loop = self->loop;
    int count = loop->carried_count + loop->gathered_count;
    occ_expr *length = loop->gathered_count && is_counted(self) ? self->turns : self->counter->expr;
    if (occ_reads_data(length))
        length = self->counter->expr;
    for (int i = 0; i < count; i++)
        if (i >= loop->carried_count || self->results[i] != self->carried[i])
            self->results[i] = hold(self, self->results[i]);

    assign_symbol(node, self->counter, occ_plus(self->counter->expr, 1));
    for (int i = 0; i < count; i++) {
        occ_value *result = self->results[i];
        if (i >= loop->carried_count) {
            loop->values[i] =
                new_variable(node, result->type, occ_join(OCC_AXES(length), occ_shape_of(result)));
            store_variable(node, loop->values[i], OCC_AXES(occ_plus(self->counter->expr, -1)),
                           result);
        } else if (result != self->carried[i]) {
            assign_sizes(self, i, result);
            store_variable(node, self->carried[i], (occ_index){0}, result);
        }
    }
}

/* Whether the loop takes a first turn. */
static occ_expr *starts(const builder *self) {
    occ_expr *truth = bool_expr(self->node->program, true);
    return occ_and(self->turns ? occ_less(occ_size(self->node, 0), self->turns) : truth,
                   self->loop->has_condition ? occ_element(self->loop->values[0], 0) : truth);
}

static void start_carrying(const builder *self, int position) {
    occ_value *first = self->loop->values[position], *carried = self->carried[position];
    if (!changes_rank(self, position)) {
        assign_sizes(self, position, first);
        store_variable(self->node, carried, OCC_NO_AXES, first);
    } else if (fixed_count(first) == 1 && fixed_count(carried) == 1) {
        store_variable(self->node, carried, OCC_NO_AXES,
                       with_rank(self->node, first, carried->rank));
    } else if (!occ_is(starts(self), 0)) { /* with no turn, the result would have the other rank */
        add_requirement(self->node, starts(self), OCC_BAD_BRANCH);
    }
}

static occ_value *last_carried(const builder *self, int position, occ_expr *has_started) {
    occ_value *first = self->loop->values[position], *last = self->carried[position];
    if (!changes_rank(self, position) || occ_is(has_started, 1))
        return last;
    if (occ_is(has_started, 0))
        return first;
    if (fixed_count(first) == 1 && fixed_count(last) == 1)
        allow_other_rank(last, occ_not(occ_equals(self->counter->expr, 0)), first->rank);
    return last;
}

occ_expr *occ_iteration(const occ_node *node, int depth) {
    make_unique(node->program->current_node); /* it draws new random numbers in each iteration */
    for (const region *each = node->program->current_region; each; each = each->parent)
        if (each->counter && depth-- == 0)
            return each->counter->expr;
    return NULL;
}

void repeat_tensors(occ_node *node, occ_loop *loop, bool *needs_another_pass) {
    program *owner = node->program;
    size_t carried = (size_t)loop->carried_count;
    builder self = {.node = node,
                    .loop = loop,
                    .shapes = NEW_ARRAY(owner->ctx, occ_shape, carried),
                    .varying = NEW_ARRAY(owner->ctx, uint32_t, carried),
                    .carried = NEW_ARRAY(owner->ctx, occ_value *, carried),
                    .is_invariant = NEW_ARRAY(owner->ctx, bool, carried),
                    .results =
                        NEW_ARRAY(owner->ctx, occ_value *, carried + (size_t)loop->gathered_count)};
    if (loop->turns)
        self.turns = occ_max(occ_cast(loop->turns, OCC_SIZE), occ_size(node, 0));
    if (self.turns && self.turns->low >= LARGEST_DIM) /* how exporters write a while loop */
        self.turns = NULL;
    self.counter = new_size(node);
    self.counter->bound = self.turns && has_bound(self.turns) ? self.turns : NULL;
    for (size_t i = 0; i < carried; i++)
        self.shapes[i] = occ_shape_of(loop->values[i]);
    size_t earlier = diagnostic_count(owner->ctx);
    do {
        keep_diagnostics(owner->ctx, earlier);
        *needs_another_pass = false;
        resolve_body(&self);
    } while (adopt_ranks(&self) || generalise_sizes(&self) || *needs_another_pass ||
             find_invariants(&self));

    assign_symbol(node, self.counter, occ_size(node, 0));
    for (int i = 0; i < loop->carried_count; i++)
        if (!self.is_invariant[i])
            start_carrying(&self, i);
    occ_expr *has_started = starts(&self);
    self.body->owner = add_step(node, STEP_REPEAT);
    self.body->owner->regions[0] = self.body;
    region *outer = owner->current_region;
    owner->current_region = self.body;
    end_turn(&self);
    owner->current_region = outer;
    for (int i = 0; i < loop->carried_count; i++) {
        loop->values[i] = last_carried(&self, i, has_started);
        if (!node->output_names) /* only the model's own nodes know what to do with two ranks */
            loop->values[i] = with_one_rank(node, loop->values[i]);
    }
}
