/* A node that has declared its window is defined again, on the steps that a block needs. */
#include <math.h>

#include "optimise/blocks/streamer.h"

typedef struct {
    streamer *self;
    occ_node *node;
    piece *operands; /* with no time for those that are not signals */
    reading_list readings;
    occ_node *for_prefix, *for_block;
} windowed;

/* A copy of the node with all the operands that it carries. */
static occ_node *with_carried_operands(const occ_node *node) {
    occ_node *model = duplicate(node->program->ctx, node, sizeof *node);
    EACH (each, node->carried) {
        model->input_count =
            each->input < model->input_count ? model->input_count : each->input + 1;
        model->output_count =
            each->output < model->output_count ? model->output_count : each->output + 1;
    }
    return model;
}

static occ_value *carried_input(const windowed *of, occ_node *stand_in,
                                const carried_operand *each) {
    program *owner = of->self->owner;
    occ_value *first = occ_input(of->node, each->input);
    occ_value *stored = new_value(owner, occ_input(of->node, 0)->type, each->shape);
    if (fixed_count(stored) < 0)
        refuse_whole_signal(of->node);
    keep_carried(owner, of->node, stored);
    if (first) {
        occ_index at = occ_index_over(stand_in, each->shape);
        start_with(of->self, add_assignment(stand_in, at, stored, at, occ_load(first, at)));
    }
    return stored;
}

/* For `count` results from the step `first` on, where NULL stands for the steps of a prefix. */
static occ_node *define_on_window(const windowed *of, occ_node *stand_in, occ_expr *first,
                                  occ_expr *count) {
    streamer *self = of->self;
    occ_node *node = of->node, *model = with_carried_operands(node);
    occ_value **inputs = NEW_ARRAY(self->ctx, occ_value *, (size_t)model->input_count);
    occ_expr *length =
        occ_plus(occ_times(occ_plus(count, -1), node->window_stride), node->window_span);
    for (int i = 0; i < node->input_count; i++) {
        piece each = of->operands[i];
        inputs[i] = occ_input(node, i);
        if (each.time && !first) {
            each = early_piece(self, each, length->low);
        } else if (each.time) {
            occ_expr *place = each.at.at[occ_time_axis(inputs[i])] = new_index(length);
            each.element = within_block(self, each.element, each.time,
                                        occ_add(occ_times(first, node->window_stride), place));
        }
        if (each.time)
            inputs[i] = occ_formula(stand_in, each.at, each.element);
    }
    EACH (each, node->carried)
        inputs[each->input] = carried_input(of, stand_in, each);
    occ_node *defined = occ_rebuild_node(model, "", model->input_count, inputs);
    defined->parent = node;
    EACH (each, node->carried) {
        occ_index at = occ_index_over(stand_in, each->shape);
        step *store = add_assignment(stand_in, at, inputs[each->input], at,
                                     flushed(occ_load(occ_output(defined, each->output), at)));
        PUSH(self->ctx, self->last_stores, store);
    }
    return defined;
}

static piece operand_of(streamer *self, occ_node *node, occ_value *x) {
    int axis = occ_time_axis(x);
    if (axis < 0 && x &&
        (map_get_pointer(&self->inlined, x) || map_get_pointer(&self->final_values, x)))
        refuse_whole_signal(node);
    if (axis < 0)
        return (piece){0};
    piece made = {.at = occ_shape_of(x), .time = new_time(self)};
    for (int i = 0; i < x->rank; i++) {
        if (i != axis && grows_with_signal(x->dims[i]))
            refuse_whole_signal(node);
        made.at.at[i] = i == axis ? made.time : new_index(x->dims[i]);
    }
    made.element = without_end(self, occ_load(x, made.at));
    require_endless(self, node, made.element);
    made.element = without_padding(self, made.element);
    return made;
}

static void stream_result(windowed *of, int position) {
    streamer *self = of->self;
    occ_node *node = of->node;
    signal *y = new_signal(self, node, occ_output(node, position));
    map_put_pointer(self->ctx, &self->by_whole, node->outputs[position], y);
    find_lag(self, y, of->readings, node->carried.count ? 0 : INT32_MIN);
    y->before = node->carried.count ? INFINITY : y->before;
    if (y->lag < 0) {
        self->owner->current_region = self->first_run;
        if (!of->for_prefix)
            of->for_prefix = define_on_window(of, y->node, NULL, occ_size(node, -y->lag));
        y->prefix = occ_output(of->for_prefix, position);
        self->owner->current_region = &self->owner->top;
    }
    if (!of->for_block)
        of->for_block = define_on_window(of, y->node, first_in_block(self, y->rate, y->lag),
                                         steps_in_block(self, y->rate));
    occ_value *block = occ_output(of->for_block, position);
    if (!could_be_alike(block, y->recent))
        occ_refuse(node, "the window that its plugin declares gives %s, where a block is %s",
                   show_type(block), show_type(y->recent));
    take_block(self, y, block);
}

/* What a node carries must not change before its inputs begin, and it cannot start within a block.
 */
static bool starts_late(const windowed *of) {
    const occ_value *x = occ_input(of->node, 0);
    int axis = occ_time_axis(x);
    signal timing = {.node = of->node, .rate = axis < 0 ? 0 : signal_rate(x->dims[axis])};
    if (timing.rate)
        find_lag(of->self, &timing, of->readings, 0);
    return !timing.rate || timing.lag > 0;
}

bool stream_window(streamer *self, occ_node *node) {
    windowed of = {self, node, .operands = NEW_ARRAY(self->ctx, piece, (size_t)node->input_count)};
    occ_expr *time = new_time(self);
    occ_expr *read =
        occ_add(occ_times(time, node->window_stride), new_index(occ_size(node, node->window_span)));
    self->culprit = NULL;
    for (int i = 0; i < node->input_count; i++) {
        piece each = of.operands[i] = operand_of(self, node, occ_input(node, i));
        if (each.time)
            add_readings(self, time, substitute(each.element, 1, &each.time, &read), &of.readings);
    }
    if (node->carried.count > 0 && starts_late(&of))
        return false;
    for (int i = 0; i < node->output_count; i++)
        if (occ_output(node, i) && occ_output(node, i)->live_in == self->owner->liveness)
            stream_result(&of, i);
    return true;
}
