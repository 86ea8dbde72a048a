/* Runs an assignment on constants. One loop goes a block at a time, to spread the cost of walking
 * the expression, and a part is only evaluated again when a variable in it has changed. */
#include <string.h>

#include "ir/program.h"

enum { BLOCK = 256, MOST_VARIABLES = 64, TARGET_VARIABLE = 0 };

typedef struct cell {
    const occ_expr *x;
    struct cell **in;
    uint64_t variables; /* one bit for each that it depends on */
    uint64_t computed_at;
    bool varies; /* from lane to lane; otherwise it has only lanes[0] */
    scalar *lanes;
} cell;

typedef struct {
    program *owner;
    context *scratch;
    step *assignment;
    map cells;
    cell *loops[OCC_MAX_RANK], *offset, *element;
    occ_expr *lane_index;
    int variable_count, lane_count;
    uint64_t clock, changed_at[MOST_VARIABLES];
    bool failed;
} machine;

static occ_expr *flatten_load(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_LOAD)
        return NULL;
    occ_index index = occ_axes(x->count, x->operands);
    for (int axis = 0; axis < index.rank; axis++)
        index.at[axis] = rewrite(self, index.at[axis]);
    return element_at(x->value, occ_ravel(self->state, index, occ_shape_of(x->value)), true);
}

static cell *cell_for(machine *self, occ_expr *x) {
    context *ctx = self->scratch;
    cell *made = map_get_pointer(&self->cells, x);
    if (made)
        return made;
    made = NEW(ctx, cell);
    *made = (cell){.x = x, .in = NEW_ARRAY(ctx, cell *, (size_t)x->count)};
    for (int i = 0; i < x->count; i++) {
        made->in[i] = cell_for(self, x->operands[i]);
        made->variables |= made->in[i]->variables;
        made->varies |= made->in[i]->varies;
    }
    if (x->kind == EXPR_INDEX) {
        if (self->variable_count == MOST_VARIABLES)
            refuse_current(self->owner, "a formula passes the limit of %d loops", MOST_VARIABLES);
        made->variables = UINT64_C(1) << self->variable_count++;
        made->varies = x == self->lane_index;
    } else if (x->kind == EXPR_REDUCE) {
        made->variables =
            (made->variables & ~made->in[0]->variables) | made->in[0]->in[0]->variables;
        made->varies |= made->in[0]->in[0]->varies;
    } else if (x->kind == EXPR_ELEMENT && x->value == self->assignment->target.value) {
        made->variables |= UINT64_C(1) << TARGET_VARIABLE;
    }
    made->lanes = NEW_ARRAY(ctx, scalar, made->varies ? BLOCK : 1);
    made->lanes[0] = x->constant;
    map_put_pointer(ctx, &self->cells, x, made);
    return made;
}

static scalar lane(const cell *from, int i) {
    return from->lanes[from->varies ? i : 0];
}

static void set_variable(machine *self, cell *variable, int64_t first, int count) {
    for (int i = 0; i < count; i++)
        variable->lanes[i].integer = first + i;
    self->changed_at[__builtin_ctzll(variable->variables)] = ++self->clock;
}

static cell *compute(machine *self, cell *each);

static void compute_sum(cell *sum, int count) {
    uint64_t *total = (uint64_t *)sum->lanes, shared = (uint64_t)sum->x->constant.integer;
    for (int k = 0; k < sum->x->count; k++)
        if (!sum->in[k]->varies)
            shared += (uint64_t)sum->x->factors[k] * (uint64_t)sum->in[k]->lanes[0].integer;
    for (int i = 0; i < count; i++)
        total[i] = shared;
    for (int k = 0; k < sum->x->count; k++) {
        const uint64_t *part = (const uint64_t *)sum->in[k]->lanes,
                       factor = (uint64_t)sum->x->factors[k];
        for (int i = 0; sum->in[k]->varies && i < count; i++)
            total[i] += factor * part[i];
    }
}

/* Both sides of a choice are evaluated, so a load may be out of range. */
static void compute_load(cell *load, int count) {
    const occ_value *source = load->x->value;
    const scalar *offsets = load->in[0]->lanes;
    uint64_t length = (uint64_t)fixed_count(source);
    for (int i = 0; i < count; i++) {
        size_t offset = (size_t)offsets[i].integer;
        float number;
        if (offset >= length)
            load->lanes[i] = (scalar){0};
        else if (source->type == OCC_INT8) /* these three are nearly all weights */
            load->lanes[i].integer = (int64_t)((const int8_t *)source->data)[offset];
        else if (source->type == OCC_UINT8)
            load->lanes[i].integer = ((const uint8_t *)source->data)[offset];
        else if (source->type == OCC_FLOAT)
            load->lanes[i].real =
                *(float *)memcpy(&number, (const char *)source->data + offset * 4, 4);
        else
            load->lanes[i] = scalar_load(source->type, source->data, offset);
    }
}

static void compute_reduction(machine *self, cell *total, int count) {
    const occ_expr *x = total->x;
    cell *index = total->in[0], *extent = compute(self, index->in[0]);
    scalar identity = reduction_identity(x->op, (occ_expr *)x)->constant;
    /* A sum runs in double, so that it stays accurate however long it is. */
    occ_type working = is_float_sum(x) ? OCC_DOUBLE : x->type;
    int64_t turns = 0;
    for (int i = 0; i < count; i++) {
        total->lanes[i] = identity;
        turns = lane(extent, i).integer > turns ? lane(extent, i).integer : turns;
    }
    for (int64_t turn = 0; turn < turns; turn++) {
        set_variable(self, index, turn, 1);
        cell *element = compute(self, total->in[1]);
        for (int i = 0; i < count; i++)
            if (turn < lane(extent, i).integer)
                total->lanes[i] = scalar_binary(x->op, working, total->lanes[i], lane(element, i));
    }
    for (int i = 0; working != x->type && i < count; i++)
        total->lanes[i] = scalar_cast(total->lanes[i], OCC_DOUBLE, OCC_FLOAT);
}

static scalar compute_lane(machine *self, const cell *each, int i) {
    const occ_expr *x = each->x;
    scalar in[MOST_KERNEL_OPERANDS] = {0};
    for (int k = 0; k < x->count; k++)
        in[k] = lane(each->in[k], i);
    occ_type from = x->operands[0]->type;
    switch (x->kind) {
    case EXPR_PRODUCT:
        for (int k = 1; k < x->count; k++)
            in[0] = scalar_binary(OCC_MUL, OCC_SIZE, in[0], in[k]);
        return in[0];
    case EXPR_UNARY: return scalar_unary(x->op, from, in[0]);
    case EXPR_SELECT: return in[in[0].integer ? 1 : 2];
    case EXPR_CAST: return scalar_cast(in[0], from, x->type);
    case EXPR_BITCAST: return scalar_bitcast(in[0], from, x->type);
    case EXPR_CHECK:
        self->failed |= in[0].integer < 0 || in[0].integer >= in[1].integer;
        return in[0];
    default: return apply_kernel(x, in);
    }
}

static bool is_current(const machine *self, const cell *each) {
    for (uint64_t rest = each->variables; rest; rest &= rest - 1)
        if (self->changed_at[__builtin_ctzll(rest)] > each->computed_at)
            return false;
    return each->computed_at > 0;
}

static cell *compute(machine *self, cell *each) {
    const occ_expr *x = each->x;
    if (x->kind == EXPR_CONSTANT || x->kind == EXPR_INDEX || is_current(self, each))
        return each;
    int count = each->varies ? self->lane_count : 1;
    for (int k = 0; x->kind != EXPR_REDUCE && k < x->count; k++)
        compute(self, each->in[k]);
    if (x->kind == EXPR_REDUCE)
        compute_reduction(self, each, count);
    else if (x->kind == EXPR_SUM)
        compute_sum(each, count);
    else if (x->kind == EXPR_ELEMENT)
        compute_load(each, count);
    else if (x->kind == EXPR_BINARY)
        for (int i = 0; i < count; i++)
            each->lanes[i] = scalar_binary(x->op, x->operands[0]->type, lane(each->in[0], i),
                                           lane(each->in[1], i));
    else
        for (int i = 0; i < count; i++)
            each->lanes[i] = compute_lane(self, each, i);
    each->computed_at = self->clock;
    return each;
}

static void store_block(machine *self) {
    occ_value *target = self->assignment->target.value;
    cell *offset = compute(self, self->offset), *element = compute(self, self->element);
    uint64_t length = (uint64_t)fixed_count(target);
    for (int i = 0; i < self->lane_count && !self->failed; i++) {
        size_t at = (size_t)lane(offset, i).integer;
        if (at >= length)
            self->failed = true;
        else if (target->type == OCC_FLOAT)
            ((float *)target->data)[at] = (float)lane(element, i).real;
        else if (target->type == OCC_INT8 || target->type == OCC_UINT8)
            ((uint8_t *)target->data)[at] = (uint8_t)lane(element, i).integer;
        else
            scalar_store(target->type, (void *)target->data, at, lane(element, i));
    }
    self->changed_at[TARGET_VARIABLE] = ++self->clock;
}

static void run_loops(machine *self, int depth) {
    if (depth == self->assignment->loop_count) {
        store_block(self);
        return;
    }
    cell *variable = self->loops[depth];
    if (variable->x->kind != EXPR_INDEX) {
        run_loops(self, depth + 1);
        return;
    }
    int64_t turns = compute(self, variable->in[0])->lanes[0].integer;
    for (int64_t turn = 0; turn < turns && !self->failed; turn += variable->varies ? BLOCK : 1) {
        if (variable->varies)
            self->lane_count = turns - turn < BLOCK ? (int)(turns - turn) : BLOCK;
        set_variable(self, variable, turn, variable->varies ? self->lane_count : 1);
        run_loops(self, depth + 1);
    }
}

/* Any long loop of a formula will do. Other assignments must keep their order. */
static occ_expr *choose_lane_index(step *assignment) {
    enum { LONG = 32 };
    occ_value *target = assignment->target.value;
    value_list sources = {0};
    add_loaded(assignment, &sources);
    EACH (source, sources)
        if (*source == target)
            return NULL;
    occ_expr *best = NULL;
    for (int i = assignment->loop_count - 1; i >= 0; i--)
        if (!best ||
            (target->formula && best->high < LONG && assignment->loops[i]->high > best->high))
            best = assignment->loops[i];
    return best;
}

bool interpret(step *assignment) {
    occ_node *node = assignment->node;
    place target = assignment->target;
    machine self = {.owner = node->program,
                    .scratch = empty_scratch(node->program->ctx),
                    .assignment = assignment,
                    .variable_count = 1,
                    .lane_count = 1,
                    .clock = 1};
    rewriter flatten = {flatten_load, HAS_LOAD, node, 0};
    occ_expr *lane_index = choose_lane_index(assignment);
    self.lane_index = lane_index ? rewrite(&flatten, lane_index) : NULL;
    for (int i = 0; i < assignment->loop_count; i++)
        self.loops[i] = cell_for(&self, rewrite(&flatten, assignment->loops[i]));
    occ_expr *offset =
        occ_ravel(node, occ_axes(target.rank, target.at), occ_shape_of(target.value));
    self.offset = cell_for(&self, rewrite(&flatten, offset));
    self.element = cell_for(&self, rewrite(&flatten, assignment->expr));
    run_loops(&self, 0);
    map_free(self.scratch, &self.cells);
    return !self.failed;
}
