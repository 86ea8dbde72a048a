/* What can be known of a value as soon as it is defined: whether it is constant and, if it is
 * small, its elements. This is how arithmetic on shapes resolves without leaving work behind. */
#include <math.h>

#include "ir/program.h"

enum {
    SMALL = 64,           /* elements in a tensor that is followed one element at a time */
    DEEPEST_ELEMENT = 100 /* levels in an expression that is worth following */
};
/* Operations that the compiler will run at once, and that it will run at all. A second of the
 * interpreter's time is about 2^28. */
#define QUICK_WORK 0x1p24
#define MOST_WORK 0x1p29
enum {
    MOST_LONG_FOLDS = 4, /* of MOST_WORK, in a whole model */
    WORK_PER_BYTE = 128, /* of weights, which is enough to unpack and rearrange them */
    MOST_PER_BYTE = 16,  /* elements from a byte of weights: four, which a transform spreads */
    MOST_MADE = 1 << 24  /* elements beyond those in a value that is held while folding */
};

static bool see_obstacle(visitor *self, occ_expr *x) {
    occ_value *value = self->state;
    value->is_constant &= !(x->flags & HAS_SYMBOL) && (x->kind != EXPR_APPLY || x->kernel->invoke);
    value->may_fail |= x->kind == EXPR_CHECK;
    return value->is_constant;
}

static void find_obstacles(occ_value *x, step *writer) {
    value_list others = {0};
    add_read(writer, &others);
    EACH (source, others) {
        if ((*source)->is_open && !(*source)->is_settling)
            settle_value(*source);
        x->is_constant &= *source == x || ((*source)->is_constant && !(*source)->is_settling);
        x->may_fail |= (*source)->may_fail;
    }
    if (writer->kernel) {
        x->is_constant &= writer->kernel->invoke != NULL;
        for (int i = 0; i < writer->arg_count; i++)
            x->is_constant &= !writer->args[i] || !(writer->args[i]->list || writer->args[i]->kept);
        x->may_fail |= kernel_can_fail(writer->kernel);
        others.count = 0;
        add_written(writer, &others);
        EACH (result, others)
            x->is_constant &=
                *result == x || ((*result)->writers.count == 1 && fixed_count(*result) >= 0 &&
                                 !(*result)->is_variable);
    }
    if (x->is_constant)
        visit_step(&(visitor){see_obstacle, x, 0}, writer);
}

static occ_expr *skip_move(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_LOAD || x->value->data || !is_move(x->value) || x->depth > DEEPEST_ELEMENT)
        return NULL;
    return inline_load(self, x);
}

/* A kernel does not say what it costs. Packing weights is in proportion to them; any elements
 * beyond those, as from a huge ConstantOfShape, are charged as a product of square matrices. */
static double kernel_work(const occ_value *x, step *call) {
    value_list operands = {0};
    add_read(call, &operands);
    add_written(call, &operands);
    double beyond = -MOST_PER_BYTE * x->source_bytes;
    EACH (operand, operands)
        beyond += (double)fixed_count(*operand);
    return estimate_bytes(x) + pow(fmax(beyond, 0), 1.5);
}

/* Gives the part of the work that is the writer's own. */
static double add_cost(occ_value *x, step *writer) {
    value_list sources = {0};
    rewrite_step(&(rewriter){skip_move, HAS_LOAD, NULL, 0}, writer);
    add_read(writer, &sources);
    EACH (source, sources) {
        if (*source != x) {
            x->source_bytes += (*source)->data ? estimate_bytes(*source) : (*source)->source_bytes;
            x->work += (*source)->data ? 0 : (*source)->work;
        }
    }
    double own =
        writer->kernel ? kernel_work(x, writer) : estimate_work(writer, OPERATIONS_AT_WORST);
    x->work += own;
    return own;
}

/* Work in proportion to the weights is always done, and so is the little that shapes need. */
static bool can_afford(const occ_value *x, double own_work) {
    program *owner = x->program;
    double most = owner->options->most_folding ? owner->options->most_folding : MOST_WORK;
    double allowance = WORK_PER_BYTE * x->source_bytes, excess = own_work - allowance;
    if (x->work >= most + allowance ||
        (double)fixed_count(x) > MOST_PER_BYTE * x->source_bytes + MOST_MADE)
        return false;
    if (excess <= SMALL * SMALL * 16)
        return true;
    if (owner->folding_work + excess > MOST_LONG_FOLDS * most)
        return false;
    owner->folding_work += excess;
    return true;
}

static void decide_constant(occ_value *x) {
    x->is_constant = fixed_count(x) >= 0 && !x->is_variable && x->writers.count > 0;
    x->work = x->source_bytes = 0;
    EACH (writer, x->writers)
        find_obstacles(x, *writer);
    double own_work = 0;
    for (size_t i = 0; x->is_constant && i < x->writers.count; i++)
        own_work += add_cost(x, x->writers.at[i]);
    x->is_constant = x->is_constant && can_afford(x, own_work);
}

typedef struct {
    occ_value *value;
    occ_expr *elements[SMALL];
    int turns_left;
} unrolling;

static occ_expr *unroll_reduction(rewriter *self, occ_expr *x) {
    unrolling *state = self->state;
    occ_expr *index = x->operands[0], *extent = extent_of(index);
    if (extent->kind != EXPR_CONSTANT || extent->low > state->turns_left)
        return x;
    state->turns_left -= (int)extent->low;
    occ_expr *total = reduction_identity(x->op, x);
    for (int64_t turn = 0; turn < extent->low && total->depth < DEEPEST_ELEMENT; turn++) {
        occ_expr *at = size_expr(x->program, turn);
        total = occ_binary(x->op, total, rewrite(self, substitute(x->operands[1], 1, &index, &at)));
    }
    return total->depth < DEEPEST_ELEMENT ? total : x;
}

static occ_expr *follow_element(rewriter *self, occ_expr *x) {
    unrolling *state = self->state;
    if (x->kind == EXPR_REDUCE)
        return unroll_reduction(self, x);
    if (x->kind != EXPR_LOAD)
        return NULL;
    x = rewrite_operands(self, x);
    int64_t position = x->kind == EXPR_LOAD ? fixed_position(x->value, x->operands) : -1;
    if (position < 0)
        return x;
    if (x->value->data) /* a swappable float in a shape */
        return occ_element(x->value, position);
    occ_expr **known = x->value == state->value ? state->elements : x->value->elements;
    return known && known[position] ? known[position] : x;
}

/* Whether later nodes may use an expression in place of loading it. */
static bool is_worth_following(const occ_value *x, const occ_expr *element) {
    if (element->kind == EXPR_LOAD)
        return element->value != x && element->depth <= 1;
    return !(element->flags & (HAS_LOAD | HAS_INDEX | HAS_CHECK)) &&
           element->depth < DEEPEST_ELEMENT;
}

static bool unroll(unrolling *state, step *writer, occ_index turn) {
    program *owner = state->value->program;
    if (turn.rank < writer->loop_count) {
        occ_expr *extent = extent_of(writer->loops[turn.rank]);
        bool going = extent->kind == EXPR_CONSTANT && extent->low <= SMALL;
        for (int64_t i = 0; going && i < extent->low; i++)
            going = unroll(state, writer, occ_join(turn, OCC_AXES(size_expr(owner, i))));
        return going;
    }
    rewriter follower = {follow_element, HAS_LOAD | HAS_REDUCE, state, 0};
    occ_expr *at[OCC_MAX_RANK];
    for (int axis = 0; axis < writer->target.rank; axis++)
        at[axis] = rewrite(&follower,
                           substitute(writer->target.at[axis], turn.rank, writer->loops, turn.at));
    int64_t position = fixed_position(state->value, at);
    if (position < 0 || state->turns_left-- <= 0)
        return false;
    occ_expr *element =
        rewrite(&follower, substitute(writer->expr, turn.rank, writer->loops, turn.at));
    state->elements[position] = is_worth_following(state->value, element) ? element : NULL;
    return true;
}

/* Ordinary data has nothing to follow, and trying would only take time. */
static bool may_hold_sizes(occ_value *x) {
    value_list sources = {0};
    bool promising = false, reads_only_constants = true;
    EACH (writer, x->writers) {
        if ((*writer)->kind != STEP_ASSIGN)
            return false;
        const occ_expr *element = (*writer)->expr;
        bool only_moves = element->kind == EXPR_LOAD && (x->type == OCC_INT64 || x->rank <= 1);
        promising |= only_moves || !occ_reads_data(element);
        add_loaded(*writer, &sources);
    }
    EACH (source, sources) {
        promising |= (*source)->has_known_elements;
        reads_only_constants &= (*source)->data != NULL;
    }
    return promising || reads_only_constants;
}

static void follow_elements(occ_value *x, int count) {
    program *owner = x->program;
    unrolling state = {.value = x, .turns_left = 8 * SMALL};
    EACH (writer, x->writers)
        if (!unroll(&state, *writer, (occ_index){0}))
            return;
    x->elements = keep_exprs(owner, count, state.elements);
    int known = 0;
    for (int i = 0; i < count; i++)
        known += x->elements[i] && !occ_reads_data(x->elements[i]);
    x->has_known_elements = known > 0;
    if (known < count)
        return;
    /* Its sources are no longer needed, even if the whole tensor is. */
    occ_index at = occ_index_over(x->producer, occ_shape_of(x));
    occ_expr *element = occ_pick(occ_ravel(x->producer, at, occ_shape_of(x)), count, x->elements);
    x->writers.count = 0;
    x->formula = add_assignment(x->producer, at, x, at, element);
    decide_constant(x);
}

void settle_value(occ_value *x) {
    x->is_settling = true;
    decide_constant(x);
    int64_t count = fixed_count(x);
    if (count > 0 && count <= SMALL && !x->is_constant && !x->is_variable && may_hold_sizes(x))
        follow_elements(x, (int)count);
    x->is_open = x->is_settling = false;
    if (x->is_constant && count <= SMALL && x->work < QUICK_WORK)
        materialise(x);
}

void settle_open_values(program *owner, size_t keep) {
    for (size_t i = keep; i < owner->open_values.count; i++)
        if (owner->open_values.at[i]->is_open)
            settle_value(owner->open_values.at[i]);
    owner->open_values.count = keep;
}
