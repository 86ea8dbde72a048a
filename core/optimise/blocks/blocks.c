/* The pass that turns a program for whole signals into one for a block of them. */
#include <math.h>

#include "optimise/blocks/streamer.h"
#include "resolve/resolve.h"

/* The position stops where steps are still counted safely in 32 bits. */
enum { MOST_STEPS = 1 << 29 };

static void require_fixed_dimensions(const program *owner) {
    EACH (each, owner->symbols)
        if ((*each)->kind == SYMBOL_INPUT && *each != owner->stream.length &&
            !is_fixed_by_model(*each))
            fail(owner->ctx,
                 "--stream needs all other dimensions fixed, but '%1$s' is not\nhint: add --dim "
                 "%1$s=1, or give it the streamed one's name with --input-shape",
                 printable(owner->ctx, (*each)->name));
}

/* A rule on the length must hold for a long signal, and then says nothing of a block. */
static void drop_rules_on_length(streamer *self) {
    program *owner = self->owner;
    size_t count = 0;
    EACH (condition, owner->conditions) {
        if (!grows_with_signal(*condition)) {
            owner->conditions.at[count++] = *condition;
            continue;
        }
        for (int64_t more = 0; more < 2; more++) {
            occ_expr *length = size_expr(owner, owner->stream.length->low + more);
            if (occ_is(substitute(*condition, 1, &owner->stream.length->expr, &length), 0))
                fail(self->ctx,
                     "the model does not allow a signal of any length along '%s', so it "
                     "cannot stream",
                     printable(self->ctx, owner->options->stream.name));
        }
    }
    owner->conditions.count = count;
}

static occ_expr *declare_block(streamer *self) {
    program *owner = self->owner;
    dim_option given = owner->options->stream;
    int64_t stride = owner->stream.stride, least = (given.low + stride - 1) / stride * stride;
    occ_expr *steps = given.low == given.high
                          ? size_expr(owner, given.low)
                          : new_symbol(owner, SYMBOL_INPUT, given.name, least, given.high)->expr;
    add_requirement(self->node, occ_equals(occ_mod(steps, size_expr(owner, stride)), 0),
                    OCC_BAD_DIMS);
    self->strides = occ_div(steps, size_expr(owner, stride));
    return steps;
}

/* The outermost, or NULL. */
static occ_node *node_with_window(const step *each) {
    occ_node *found = NULL;
    for (occ_node *node = each->node; node; node = node->parent)
        found = node->window_span ? node : found;
    return found;
}

static int64_t highest_rate(const streamer *self, step_list steps) {
    int64_t highest = self->owner->stream.stride;
    value_list written = {0};
    EACH (each, steps)
        add_written(*each, &written);
    EACH (x, written) {
        int axis = occ_time_axis(*x);
        int64_t rate = axis < 0 ? 0 : signal_rate((*x)->dims[axis]);
        highest = rate > highest ? rate : highest;
    }
    return highest;
}

/* Along time no lane is wasted on a narrow layer, if blocks fill the vectors. Strides, loops and
 * kernels all want the channels adjacent. */
static bool suits_time_last(const streamer *self, step_list steps) {
    const occ_target *target = self->owner->target;
    int64_t least = self->strides->low;
    bool suits = target->vector_formulas && highest_rate(self, steps) == 1 &&
                 (least >= 4 * (int64_t)target->lanes ||
                  (least == self->strides->high && least % target->lanes == 0));
    EACH (each, steps)
        suits = suits && (*each)->kind != STEP_REPEAT && !node_with_window(*each);
    return suits;
}

static occ_value *begin_run(streamer *self, int64_t last_position) {
    program *owner = self->owner;
    occ_value *stored = new_value(owner, OCC_INT32, OCC_NO_AXES);
    stored->name = "position";
    stored->storage = STORED_IN_STATE;
    symbol *position = new_symbol(owner, SYMBOL_DATA, "position", 0, last_position);
    assign_symbol(self->node, position,
                  occ_clamp(occ_cast(occ_element(stored, 0), OCC_SIZE), size_expr(owner, 0),
                            size_expr(owner, last_position)));
    self->position = position->expr;
    self->first_step = owner->top.last;
    step *branch = add_step(self->node, STEP_BRANCH);
    branch->expr = occ_equals(self->position, 0);
    self->first_run = branch->regions[0] = new_region(owner);
    branch->regions[1] = new_region(owner);
    return stored;
}

static void end_run(streamer *self, occ_value *position) {
    occ_expr *next = occ_min(occ_add(self->position, self->strides),
                             size_expr(self->owner, self->position->high));
    put_in_state(self->owner, position);
    add_assignment(self->node, OCC_NO_AXES, position, OCC_NO_AXES, occ_cast(next, OCC_INT32));
}

static void replace_port(streamer *self, port *each, const signal *x, occ_value *block,
                         occ_expr *steps) {
    if (each->role != ROLE_TENSOR || is_packed(each->type))
        fail(self->ctx, "--stream is for tensors of whole bytes, and '%s' is not one",
             printable(self->ctx, each->name));
    block->name = x->whole->name;
    block->storage = x->whole->storage;
    block->port = x->whole->port;
    x->whole->storage = STORED_IN_WORKSPACE;
    each->value = block;
    each->shape = occ_shape_of(block);
    if (x->rate == self->owner->stream.stride)
        each->shape.at[x->axis] = steps;
    each->signal = (port_signal){x->axis, x->rate, x->lag, fmax(ceil(x->before + x->after) + 1, 0)};
}

static void stream_inputs(streamer *self, occ_expr *steps) {
    EACH (input, self->owner->inputs) {
        if (occ_time_axis(input->value) < 0)
            continue;
        const char *label = format(self->ctx, "the input '%s'", printable(self->ctx, input->name));
        signal *x = new_signal(self, stand_in_node(self->owner, label), input->value);
        occ_value *block = new_value(self->owner, x->whole->type,
                                     occ_with(occ_shape_of(x->whole), x->axis, steps));
        replace_port(self, input, x, block, steps);
        take_block(self, x, block);
    }
}

static void stream_outputs(streamer *self, occ_expr *steps) {
    EACH (output, self->owner->outputs) {
        signal *y = signal_of(self, output->value);
        if (y) {
            y->block->is_snapshot = true;
            replace_port(self, output, y, y->block, steps);
        }
    }
}

typedef struct {
    const streamer *self;
    bool found;
} search;

static void note_value(search *hunt, const occ_value *x) {
    occ_node *loop = map_get_pointer(&hunt->self->final_values, x);
    if (loop)
        refuse_whole_signal(loop);
    hunt->found |= signal_of(hunt->self, x) || map_get_pointer(&hunt->self->inlined, x);
}

static bool see_time(visitor *walk, occ_expr *x) {
    search *hunt = walk->state;
    hunt->found |= x == x->program->stream.length->expr;
    if (x->kind == EXPR_LOAD)
        note_value(hunt, x->value);
    return x->flags & (HAS_LOAD | HAS_SYMBOL);
}

static bool involves_time(const streamer *self, step *each) {
    search hunt = {self, false};
    visit_step(&(visitor){see_time, &hunt, 0}, each);
    for (int i = 0; i < each->arg_count; i++)
        if (each->args[i] && each->args[i]->place.value)
            note_value(&hunt, each->args[i]->place.value);
    for (int i = 0; i < 2 && each->regions[i]; i++)
        EACH_STEP (inner, each->regions[i])
            hunt.found |= inner->live_in == self->owner->liveness && involves_time(self, inner);
    return hunt.found || (each->kind == STEP_ASSIGN && occ_time_axis(each->target.value) >= 0);
}

static bool is_last_writer(const step *each) {
    step_list writers = each->target.value->writers;
    while (writers.at[writers.count - 1]->live_in != each->live_in)
        writers.count--;
    return writers.at[writers.count - 1] == each;
}

static void stream_step(streamer *self, step *each) {
    self->owner->current_node = each->node;
    if (each->kind == STEP_ASSIGN) {
        bool has_time = occ_time_axis(each->target.value) >= 0;
        if (!has_time && !each->target.value->formula)
            refuse_whole_signal(each->node);
        if (is_last_writer(each))
            stream_value(self, each->node, each->target.value);
    } else if (each->kind == STEP_REPEAT) {
        stream_loop(self, each);
    } else if (each->kind == STEP_REQUIRE && !reads_signal(self, each->expr)) {
        each->expr = without_end(self, each->expr);
        require_endless(self, each->node, each->expr);
    } else {
        refuse_whole_signal(each->node);
    }
}

static void stream_steps(streamer *self, step_list steps) {
    map done = {0};
    EACH (each, steps) {
        occ_node *node;
        while ((node = node_with_window(*each)) && !map_get_pointer(&done, node)) {
            map_put_pointer(self->ctx, &done, node, node);
            if (!stream_window(self, self->owner->current_node = node))
                node->window_span = 0;
        }
        if (!node && involves_time(self, *each))
            stream_step(self, *each);
    }
    EACH (store, self->last_stores)
        move_to_end(*store, &self->owner->top);
}

static void forget_length(program *owner) {
    size_t count = 0;
    EACH (each, owner->symbols)
        if (*each != owner->stream.length &&
            !((*each)->kind == SYMBOL_DERIVED && grows_with_signal((*each)->definition)))
            owner->symbols.at[count++] = *each;
    owner->symbols.count = count;
    owner->stream.length = NULL;
}

void cut_into_blocks(program *owner) {
    if (!owner->stream.stride)
        return;
    require_fixed_dimensions(owner);
    run_fusions(owner, OCC_SIGNALS);
    step_list live = mark_live(owner), steps = {0};
    EACH (each, live)
        if ((*each)->region == &owner->top)
            PUSH(owner->ctx, steps, *each);

    streamer self = {.owner = owner, .ctx = owner->ctx, .node = stand_in_node(owner, "the stream")};
    occ_expr *block = declare_block(&self);
    self.has_time_last = suits_time_last(&self, steps);
    occ_value *position = begin_run(&self, MOST_STEPS / highest_rate(&self, steps));
    stream_inputs(&self, block);
    stream_steps(&self, steps);
    stream_outputs(&self, block);
    owner->current_node = NULL;
    drop_rules_on_length(&self);
    keep_histories(&self);
    end_run(&self, position);
    add_state_port(owner);
    forget_length(owner);
    /* These meet only the nodes that have just been defined on windows. */
    run_fusions(owner, OCC_TARGET);
    run_fusions(owner, OCC_LOWER);
    run_fusions(owner, OCC_SIGNALS);
}
