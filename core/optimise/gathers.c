/* A formula that samples a tensor at positions from data, the same for every index of one axis,
 * can work out each position once and read that axis in vectors, if the axis is last in memory.
 * Where it is not, the formula is given a transposed copy to read. */
#include "optimise/passes.h"

/* A scalar sample costs at least as much as copying this many elements. */
enum { COPIES_PER_SAMPLE = 4 };
enum { SHORTEST_AXIS = 3, LEAST_SAMPLES = 2048 };

static bool is_sample(const occ_expr *x) {
    if (x->kind != EXPR_LOAD || x->type != OCC_FLOAT || x->value->is_constant)
        return false;
    for (int axis = 0; axis < x->count; axis++)
        if (x->operands[axis]->flags & HAS_LOAD)
            return true;
    return false;
}

static bool see_sample(visitor *self, occ_expr *x) {
    if (is_sample(x))
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_LOAD;
}

/* Whether all the samples are of one tensor, with `index` along this axis and along no other. */
static bool is_shared_axis(expr_list samples, int axis, const occ_expr *index) {
    EACH (sample, samples) {
        if ((*sample)->value != samples.at[0]->value || (*sample)->operands[axis] != index)
            return false;
        for (int other = 0; other < (*sample)->count; other++)
            if (other != axis && mentions((*sample)->operands[other], index))
                return false;
    }
    return true;
}

/* The longest such axis whose loop can become the innermost, or -1. */
static int shared_axis(const step *formula, expr_list samples) {
    const occ_value *x = samples.at[0]->value;
    int best = -1, first = formula->target.value->need == LAYOUT_ANY ? 0 : formula->loop_count - 1;
    for (int axis = 0; axis < x->rank; axis++)
        for (int i = first; i < formula->loop_count; i++)
            if (x->dims[axis]->estimate >= (best < 0 ? SHORTEST_AXIS : x->dims[best]->estimate) &&
                is_shared_axis(samples, axis, formula->loops[i]))
                best = axis;
    return best;
}

static bool repays_copy(step *formula, expr_list samples) {
    enum { LIKELY_TERMS = 4 }; /* of a reduction, whose length may come from data too */
    double each = (double)samples.count * (formula->expr->flags & HAS_REDUCE ? LIKELY_TERMS : 1);
    double reads = each * occ_count(formula->target.value)->estimate;
    const occ_expr *copied = occ_count(samples.at[0]->value);
    /* An open size is only a guess. Outside a loop, the copy costs no more than making the tensor
     * did, so that is the safer choice. */
    bool is_safe = copied->kind != EXPR_CONSTANT && !formula->region->parent;
    return each > 1 && reads >= LEAST_SAMPLES &&
           (is_safe || reads * COPIES_PER_SAMPLE >= copied->estimate);
}

static occ_expr *read_copy(rewriter *self, occ_expr *x) {
    occ_value *const *values = self->state; /* the original, then the copy */
    if (x->kind != EXPR_LOAD || x->value != values[0])
        return NULL;
    x = rewrite_operands(self, x);
    return x->kind == EXPR_LOAD ? load_at(values[1], x->operands) : x;
}

static occ_value *copy_for(step *reader, occ_value *x, int last_axis) {
    occ_value *copy = snapshot_of(reader->node, x);
    remove_step(copy->formula);
    insert_step(reader->region, copy->formula, reader);
    int order[OCC_MAX_RANK];
    for (int i = 0; i < x->rank; i++)
        order[i] = i == x->rank - 1 ? last_axis : i + (i >= last_axis);
    set_axis_order(copy, order);
    return copy;
}

step *transpose_sampled_tensor(step *assignment) {
    program *owner = assignment->node->program;
    occ_value *y = assignment->target.value;
    if (!owner->target->is_large || owner->tensor_limit || !is_formula(assignment) ||
        y->rank == 0 || y->storage != STORED_IN_WORKSPACE)
        return NULL;
    expr_list samples = {0};
    visit(&(visitor){see_sample, &samples, 0}, assignment->expr);
    int axis = samples.count > 0 ? shared_axis(assignment, samples) : -1;
    if (axis < 0 || !repays_copy(assignment, samples))
        return NULL;
    y->is_snapshot = true; /* Fused into a reader, it would take that reader's order of loops. */
    occ_value *x = samples.at[0]->value;
    if (occ_is(x->strides ? x->strides[axis] : dense_stride(x, axis), 1))
        return NULL;
    occ_value *values[] = {x, copy_for(assignment, x, axis)};
    rewrite_step(&(rewriter){read_copy, HAS_LOAD, values, 0}, assignment);
    return values[1]->formula;
}
