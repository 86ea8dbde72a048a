/* What a value's steps say of a signal that never ends: its length, and all that happens at its
 * end, drop out of them. */
#include <math.h>

#include "optimise/blocks/streamer.h"

occ_expr *new_time(const streamer *self) {
    return new_index(size_expr(self->owner, INT64_C(1) << 30));
}

void refuse_whole_signal(occ_node *node) {
    program *owner = node->program;
    occ_refuse(node,
               "it needs all of '%s' at once, so the model cannot stream\n"
               "hint: --outputs-only can cut the model off before this node",
               printable(owner->ctx, owner->options->stream.name));
}

void require_endless(streamer *self, occ_node *node, occ_expr *x) {
    if (grows_with_signal(x))
        refuse_whole_signal(self->culprit ? self->culprit : node);
}

/* How fast a size grows with the signal's length; NaN if not evenly. */
static double growth_of(occ_expr *x) {
    if (!(x->flags & HAS_SYMBOL))
        return 0;
    if (x == x->program->stream.length->expr)
        return 1;
    if (x->type == OCC_SIZE && is_op(x, OCC_DIV) && x->operands[1]->kind == EXPR_CONSTANT)
        return growth_of(x->operands[0]) / (double)x->operands[1]->low;
    double total = 0;
    for (int i = 0; i < x->count; i++) {
        double part = growth_of(x->operands[i]);
        total += x->kind == EXPR_SUM ? part * (double)x->factors[i] : part == 0 ? 0 : NAN;
    }
    return total;
}

/* A mirror at each end folds an index by a period that grows, which leaves the first mirror. */
static occ_expr *reflection(occ_expr *phase, occ_expr *other) {
    if (!is_op(phase, OCC_MOD) || !(growth_of(phase->operands[1]) > 0) ||
        occ_add(phase, other) != phase->operands[1])
        return NULL;
    return occ_abs(phase->operands[0]);
}

static occ_expr *decided(occ_expr *x) {
    if (x->kind == EXPR_CHECK && growth_of(x->operands[1]) > 0 && x->operands[0]->low >= 0)
        return x->operands[0];
    if (x->kind != EXPR_BINARY || x->operands[0]->type != OCC_SIZE)
        return x;
    occ_expr *a = x->operands[0], *b = x->operands[1];
    occ_expr *mirrored = x->op != OCC_MIN   ? NULL
                         : reflection(a, b) ? reflection(a, b)
                                            : reflection(b, a);
    double gap = growth_of(a) - growth_of(b);
    if (mirrored || gap == 0 || isnan(gap))
        return mirrored ? mirrored : x;
    switch (x->op) {
    case OCC_MIN: return gap < 0 ? a : b;
    case OCC_MAX: return gap < 0 ? b : a;
    case OCC_LESS:
    case OCC_LESS_EQUAL: return bool_expr(x->program, gap < 0);
    case OCC_DIV:
    case OCC_MOD:
        if (growth_of(a) != 0 || gap > 0 || a->low < 0)
            return x;
        return x->op == OCC_MOD ? a : occ_like(a, 0);
    case OCC_EQUAL: return bool_expr(x->program, false);
    default: return x;
    }
}

static occ_expr *see_part(rewriter *with, occ_expr *x) {
    streamer *self = with->state;
    x = rewrite_operands(with, x);
    const piece *inlined = x->kind == EXPR_LOAD ? map_get_pointer(&self->inlined, x->value) : NULL;
    if (!inlined)
        return decided(x);
    /* The piece holds only far from the end, so an index from the end must stay, and be refused. */
    for (int axis = 0; axis < x->count; axis++)
        if (growth_of(x->operands[axis]) != 0)
            return x;
    self->culprit = self->culprit ? self->culprit : inlined->culprit;
    return substitute(inlined->element, x->count, inlined->at.at, x->operands);
}

occ_expr *without_end(streamer *self, occ_expr *x) {
    return rewrite(&(rewriter){see_part, HAS_SYMBOL | HAS_LOAD, self, 0}, x);
}

typedef struct {
    const streamer *self;
    bool found;
} search;

static bool see_signal(visitor *walk, occ_expr *x) {
    search *hunt = walk->state;
    hunt->found |= x->kind == EXPR_LOAD && (signal_of(hunt->self, x->value) ||
                                            map_get_pointer(&hunt->self->inlined, x->value));
    return x->flags & HAS_LOAD;
}

bool reads_signal(const streamer *self, occ_expr *x) {
    search hunt = {self, false};
    visit(&(visitor){see_signal, &hunt, 0}, x);
    return hunt.found;
}

static occ_expr *see_padding(rewriter *with, occ_expr *x) {
    x = rewrite_operands(with, x);
    if (x->kind != EXPR_SELECT)
        return x;
    bool is_fill_first = x->operands[1]->kind == EXPR_CONSTANT;
    occ_expr *fill = x->operands[2 - is_fill_first], *load = x->operands[1 + is_fill_first];
    occ_expr *is_outside = is_fill_first ? x->operands[0] : occ_not(x->operands[0]);
    signal *source = load->kind == EXPR_LOAD ? signal_of(with->state, load->value) : NULL;
    if (!source || !source->block || fill->kind != EXPR_CONSTANT ||
        (source->fill && source->fill != fill) ||
        !(is_op(is_outside, OCC_LESS) || is_op(is_outside, OCC_LESS_EQUAL)) ||
        is_outside->operands[0]->type != OCC_SIZE)
        return x;
    occ_expr *margin = occ_plus(occ_sub(is_outside->operands[0], is_outside->operands[1]),
                                is_outside->op == OCC_LESS ? 0 : -1);
    if (!proves_at_most(load->operands[source->axis], margin))
        return x;
    source->fill = fill;
    return load;
}

occ_expr *without_padding(streamer *self, occ_expr *x) {
    return rewrite(&(rewriter){see_padding, HAS_LOAD, self, 0}, x);
}

/* The position of the loop that runs along all of an axis, or -1. */
static int loop_along(const step *writer, int axis) {
    for (int i = 0; i < writer->loop_count; i++)
        if (writer->loops[i] == writer->target.at[axis] &&
            extent_of(writer->loops[i]) == writer->target.value->dims[axis])
            return i;
    return -1;
}

static piece piece_of_writer(streamer *self, step *writer) {
    piece made = {.loops = occ_axes(writer->loop_count, writer->loops),
                  .at = occ_axes(writer->target.rank, writer->target.at),
                  .element = writer->expr};
    for (int axis = 0; axis < made.at.rank; axis++) {
        int loop = loop_along(writer, axis);
        if (loop < 0 || !grows_with_signal(writer->target.value->dims[axis]))
            continue;
        made.time = made.loops.at[loop] = made.at.at[axis] = new_time(self);
        made.element = substitute(made.element, 1, &writer->loops[loop], &made.time);
    }
    made.element = without_end(self, made.element);
    return made;
}

/* Where a writer fills a box of the tensor: its element at `at`, and whether that lies in it. */
static occ_expr *element_in_box(const step *writer, occ_index at, occ_expr **is_inside) {
    occ_index turn = occ_axes(writer->loop_count, writer->loops);
    *is_inside = bool_expr(writer->node->program, true);
    for (int axis = 0; axis < at.rank; axis++) {
        occ_expr *corner = writer->target.at[axis], *extent = occ_like(corner, 1);
        int loop = 0;
        while (loop < turn.rank && (writer->loops[loop]->kind != EXPR_INDEX ||
                                    !is_static(occ_sub(corner, writer->loops[loop]))))
            loop++;
        if (loop < turn.rank) {
            corner = occ_sub(corner, writer->loops[loop]);
            extent = extent_of(writer->loops[loop]);
            turn.at[loop] = occ_sub(at.at[axis], corner);
        }
        if (!is_static(corner) || !is_static(extent))
            refuse_whole_signal(writer->node);
        *is_inside = occ_and(*is_inside, occ_within(occ_sub(at.at[axis], corner), extent));
    }
    for (int loop = 0; loop < turn.rank; loop++)
        if (turn.at[loop] == writer->loops[loop] && turn.at[loop]->kind == EXPR_INDEX)
            refuse_whole_signal(writer->node);
    return substitute(writer->expr, turn.rank, writer->loops, turn.at);
}

static piece joined_piece(streamer *self, occ_value *y, int time_axis) {
    piece made = {.at = occ_shape_of(y), .time = new_time(self)};
    for (int axis = 0; axis < y->rank; axis++)
        made.at.at[axis] = axis == time_axis ? made.time : new_index(y->dims[axis]);
    made.loops = made.at;
    EACH (writer, y->writers) {
        if (has_no_turns(*writer))
            continue;
        occ_expr *is_inside, *element = element_in_box(*writer, made.at, &is_inside);
        is_inside = without_end(self, is_inside);
        if (occ_is(is_inside, 0) &&
            growth_of(occ_product((*writer)->node, loop_extents(*writer))) > 0)
            refuse_whole_signal((*writer)->node); /* it lies after all of another signal */
        if (occ_is(is_inside, 0))
            continue;
        element = without_end(self, element);
        made.element = made.element ? occ_select(is_inside, element, made.element) : element;
    }
    if (!made.element)
        refuse_whole_signal(y->writers.at[0]->node);
    return made;
}

piece_list pieces_of(streamer *self, occ_value *y) {
    int axis = occ_time_axis(y);
    bool are_along_time = true;
    EACH (writer, y->writers) {
        if ((*writer)->kind != STEP_ASSIGN || (*writer)->region != &self->owner->top)
            refuse_whole_signal((*writer)->node);
        are_along_time &= axis < 0 || has_no_turns(*writer) || loop_along(*writer, axis) >= 0;
    }
    piece_list pieces = {0};
    if (!are_along_time)
        PUSH(self->ctx, pieces, joined_piece(self, y, axis));
    for (size_t i = 0; are_along_time && i < y->writers.count; i++)
        if (!has_no_turns(y->writers.at[i]))
            PUSH(self->ctx, pieces, piece_of_writer(self, y->writers.at[i]));
    return pieces;
}
