/* The block of each value that formulas and assignments define. */
#include "optimise/blocks/streamer.h"

/* Kernels and vectors want the channels, which are axis 1 of a convolution's operand, adjacent. */
static void choose_order(const streamer *self, signal *x) {
    bool is_output = x->whole->storage == STORED_IN_OUTPUT;
    bool has_channels = !self->has_time_last && x->axis > 1;
    int count = 0;
    if (!is_output && !self->has_time_last)
        x->order[count++] = x->axis;
    for (int axis = 0; axis < x->whole->rank; axis++)
        if (is_output || (axis != x->axis && !(has_channels && axis == 1)))
            x->order[count++] = axis;
    if (count < x->whole->rank)
        x->order[count] = has_channels ? 1 : x->axis;
}

signal *new_signal(streamer *self, occ_node *node, occ_value *whole) {
    signal *x = NEW(self->ctx, signal);
    *x = (signal){.whole = whole, .axis = occ_time_axis(whole)};
    x->node = stand_in_node(self->owner, node_label(node));
    x->node->parent = node->op_type ? node : NULL;
    for (int axis = 0; axis < whole->rank; axis++)
        if (axis != x->axis && whole->dims[axis]->kind != EXPR_CONSTANT)
            refuse_whole_signal(node);
    if (x->axis < 0 || whole->type == OCC_STRING)
        refuse_whole_signal(node);
    if (!(x->rate = signal_rate(whole->dims[x->axis])))
        occ_refuse(node, "its result does not grow evenly with '%s', so the model cannot stream",
                   printable(self->ctx, self->owner->options->stream.name));
    choose_order(self, x);
    x->recent = new_value(self->owner, whole->type,
                          occ_with(occ_shape_of(whole), x->axis, steps_in_block(self, x->rate)));
    x->recent->storage = STORED_IN_STATE;
    map_put_pointer(self->ctx, &self->by_whole, whole, x);
    PUSH(self->ctx, self->signals, x);
    return x;
}

occ_index index_over_block(const signal *x) {
    return occ_index_over(x->node, occ_shape_of(x->recent));
}

/* An earlier position gives the same place in the block, and keeps the terms of an offset small. A
 * sum's variable must stay the one that it binds. */
static occ_expr *see_position(rewriter *with, occ_expr *x) {
    const streamer *self = with->state;
    if (x == self->position)
        return occ_min(x, size_expr(self->owner, self->settled + 1));
    return x->kind == EXPR_INDEX ? x : NULL;
}

/* An index in which the position has not cancelled is only sure to be right from step 0 on. Before
 * that the result means nothing, but it must still come from within the tensor. */
static occ_expr *see_load(rewriter *with, occ_expr *load) {
    const streamer *self = with->state;
    if (load->kind != EXPR_LOAD)
        return NULL;
    const signal *x = signal_of(self, load->value);
    occ_index at = occ_axes(load->count, load->operands);
    for (int axis = 0; axis < at.rank; axis++) {
        bool is_time = x && axis == x->axis;
        occ_expr *index = rewrite(with, at.at[axis]);
        occ_expr *last = occ_plus((x ? x->recent : load->value)->dims[axis], -1);
        if (is_time)
            index = rewrite(&(rewriter){see_position, HAS_SYMBOL, with->state, 0},
                            occ_sub(index, first_in_block(self, x->rate, x->lag)));
        if (mentions(index, self->position))
            index = occ_clamp(index, size_expr(self->owner, is_time ? -x->look_back : 0), last);
        else if (is_time && index->high > last->high)
            index = occ_min(index, last);
        at.at[axis] = index;
    }
    if (x && x->block && x->block->is_open)
        return load_at(x->block, in_stored_order(x, at).at);
    return load_at(x ? x->recent : load->value, at.at);
}

occ_expr *within_block(streamer *self, occ_expr *element, occ_expr *time, occ_expr *now) {
    return rewrite(&(rewriter){see_load, HAS_LOAD, self, 0}, substitute(element, 1, &time, &now));
}

occ_expr *early_element(const signal *x, occ_index at) {
    occ_expr *fill = x->fill ? x->fill : occ_integer(x->node, x->whole->type, 0);
    if (!x->prefix)
        return fill;
    return occ_select(occ_less(at.at[x->axis], occ_size(x->node, 0)), fill,
                      load_at(x->prefix, at.at));
}

static occ_expr *see_early_load(rewriter *with, occ_expr *x) {
    const signal *source = x->kind == EXPR_LOAD ? signal_of(with->state, x->value) : NULL;
    if (!source)
        return NULL;
    occ_index at = occ_axes(x->count, x->operands);
    for (int axis = 0; axis < at.rank; axis++)
        at.at[axis] = rewrite(with, at.at[axis]);
    return early_element(source, at);
}

piece early_piece(streamer *self, piece whole, int64_t count) {
    occ_expr *now = new_index(size_expr(self->owner, count));
    for (int i = 0; i < whole.loops.rank; i++)
        whole.loops.at[i] = whole.loops.at[i] == whole.time ? now : whole.loops.at[i];
    for (int i = 0; i < whole.at.rank; i++)
        whole.at.at[i] = whole.at.at[i] == whole.time ? now : whole.at.at[i];
    whole.element = rewrite(&(rewriter){see_early_load, HAS_LOAD, self, 0},
                            substitute(whole.element, 1, &whole.time, &now));
    return whole;
}

static void define_prefix(streamer *self, signal *y, piece_list pieces) {
    self->owner->current_region = self->first_run;
    y->prefix = occ_tensor(y->node, y->whole->type,
                           occ_with(occ_shape_of(y->whole), y->axis, occ_size(y->node, -y->lag)));
    EACH (each, pieces) {
        piece early = early_piece(self, *each, -y->lag);
        occ_assign(y->node, early.loops, y->prefix, early.at, early.element);
    }
    settle_value(y->prefix);
    self->owner->current_region = &self->owner->top;
}

static void finish_block(streamer *self, signal *y, occ_value *block) {
    y->block = block;
    block->name = y->whole->name;
    y->last_step = self->owner->top.last;
}

void take_block(streamer *self, signal *x, occ_value *block) {
    occ_index at = index_over_block(x);
    finish_block(self, x, occ_formula(x->node, in_stored_order(x, at), occ_load(block, at)));
}

static piece piece_in_block(streamer *self, const signal *y, piece whole) {
    occ_expr *step_number = new_index(steps_in_block(self, y->rate));
    whole.element = within_block(self, whole.element, whole.time,
                                 occ_add(first_in_block(self, y->rate, y->lag), step_number));
    bool is_in_order = whole.loops.rank == whole.at.rank;
    for (int i = 0; i < whole.loops.rank; i++) {
        is_in_order = is_in_order && (whole.loops.at[i] == whole.time) == (i == y->axis);
        whole.loops.at[i] = whole.loops.at[i] == whole.time ? step_number : whole.loops.at[i];
    }
    whole.loops = is_in_order ? in_stored_order(y, whole.loops) : whole.loops;
    whole.at = in_stored_order(y, occ_with(whole.at, y->axis, step_number));
    return whole;
}

static void define_block(streamer *self, signal *y, piece_list pieces, bool is_formula) {
    occ_value *block;
    if (is_formula) {
        piece only = piece_in_block(self, y, pieces.at[0]);
        block =
            occ_formula(y->node, only.at, y->is_recurrent ? flushed(only.element) : only.element);
    } else {
        block = y->block =
            occ_tensor(y->node, y->whole->type, in_stored_order(y, occ_shape_of(y->recent)));
        EACH (each, pieces) {
            piece part = piece_in_block(self, y, *each);
            occ_assign(y->node, part.loops, block, part.at, part.element);
        }
        settle_value(block);
    }
    block->need = LAYOUT_DENSE;
    finish_block(self, y, block);
}

/* Whether it only chooses among elements and constants, by their places. */
static bool only_picks(const occ_expr *x) {
    if (x->kind == EXPR_SELECT)
        return !(x->operands[0]->flags & HAS_LOAD) && only_picks(x->operands[1]) &&
               only_picks(x->operands[2]);
    bool picks = x->kind == EXPR_CONSTANT || x->kind == EXPR_LOAD;
    for (int axis = 0; picks && axis < x->count; axis++)
        picks = !(x->operands[axis]->flags & (HAS_LOAD | HAS_CHECK));
    return picks;
}

static bool reads_itself(occ_value *y) {
    value_list sources = {0};
    EACH (writer, y->writers)
        add_read(*writer, &sources);
    EACH (source, sources)
        if (*source == y)
            return true;
    return false;
}

/* Moves and padding go into their readers, which then wait only for the steps that they use. So do
 * indices, and all that has no axis of time. */
static bool goes_into_readers(streamer *self, occ_value *y, const piece *only) {
    if (y->storage == STORED_IN_OUTPUT || only->element->flags & HAS_REDUCE || reads_itself(y))
        return false;
    return only_picks(only->element) ||
           (!reads_signal(self, only->element) && (!only->time || !occ_is_float(y->type)));
}

/* A formula that was fused into a sum or into an output would lose its own order of loops. */
static void keep_sources(reading_list readings) {
    EACH (each, readings)
        if (each->source->block && each->source->block->formula && !is_move(each->source->block))
            each->source->block->is_snapshot = true;
}

void stream_value(streamer *self, occ_node *node, occ_value *y) {
    self->culprit = NULL;
    piece_list pieces = pieces_of(self, y);
    bool is_joined = pieces.count == 1 && y->writers.count > 1 && pieces.at->time;
    for (int axis = 0; is_joined && axis < y->rank; axis++)
        is_joined =
            pieces.at->loops.rank == y->rank && pieces.at->at.at[axis] == pieces.at->loops.at[axis];
    bool is_formula = y->formula || is_joined;
    if (is_formula && goes_into_readers(self, y, pieces.at)) {
        if (grows_with_signal(pieces.at->element))
            pieces.at->culprit = self->culprit ? self->culprit : node;
        map_put_pointer(self->ctx, &self->inlined, y, pieces.at);
        return;
    }
    signal *result = new_signal(self, node, y);
    result->is_recurrent = is_formula && reads_itself(y);
    bool is_output = y->storage == STORED_IN_OUTPUT, has_sum = false;
    reading_list readings = {0};
    EACH (each, pieces) {
        require_endless(self, node, each->element);
        each->element = without_padding(self, each->element);
        add_readings(self, each->time, each->element, &readings);
        has_sum |= each->element->flags & HAS_REDUCE;
    }
    find_lag(self, result, readings, is_output || reads_itself(y) ? 0 : INT32_MIN);
    if (is_output || has_sum)
        keep_sources(readings);
    if (result->lag < 0)
        define_prefix(self, result, pieces);
    define_block(self, result, pieces, is_formula);
}
