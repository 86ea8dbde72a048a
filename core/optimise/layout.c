/* The order of each value's axes in memory. Kernels and the interface have theirs fixed. Any other
 * value follows the largest one that it reads, so a layout spreads without being converted. */
#include <math.h>

#include "optimise/passes.h"

occ_expr *offset_of(const occ_value *x, occ_expr *const index[]) {
    occ_expr *offset = x->offset ? x->offset : size_expr(x->program, 0);
    for (int axis = 0; axis < x->rank; axis++)
        offset = occ_add(
            offset, occ_mul(index[axis], x->strides ? x->strides[axis] : dense_stride(x, axis)));
    return recombine(offset);
}

/* Prefers the largest source, and among equals one that is not row-major. */
static double pull_of(const occ_expr *load) {
    const occ_value *x = load->value;
    return occ_count(x)->estimate * (x->is_constant ? 0.5 : x->strides ? 1.5 : 1);
}

static bool see_largest_load(visitor *self, occ_expr *x) {
    occ_expr **best = self->state;
    if (x->kind == EXPR_LOAD && (!*best || pull_of(x) > pull_of(*best)))
        *best = x;
    return x->flags & HAS_LOAD;
}

/* Roughly how far `offset` moves with each turn of a loop; 0 if it does not. */
static double pace_of(occ_expr *offset, const occ_expr *index) {
    double pace = 0;
    for (int i = 0; index->kind == EXPR_INDEX && i < term_count(offset); i++) {
        term each = term_at(offset, i);
        double scale = fabs((double)each.factor);
        bool moves = false;
        for (int j = 0; j < atom_count(each.monomial); j++) {
            occ_expr *atom = atom_at(each.monomial, j);
            /* A window's variable is not the loop's, though its extent may depend on that. */
            moves |= atom == index || (atom->kind != EXPR_INDEX && mentions(atom, index));
            scale *= atom->flags & HAS_INDEX ? 1 : fmax(atom->estimate, 1);
        }
        if (moves && (pace == 0 || scale < pace))
            pace = scale;
    }
    return pace;
}

/* Sorts the items that have a pace, fastest last, among the places that they hold. */
static void sort_by_pace(int count, int order[], const double paces[]) {
    for (int i = 0; i < count; i++)
        order[i] = i;
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; paces[i] > 0 && j < count; j++) {
            if (paces[order[j]] > paces[order[i]]) {
                int slower = order[j];
                order[j] = order[i];
                order[i] = slower;
            }
        }
    }
}

/* False if that gives the row-major order. */
static bool follow_source(const occ_value *y, int order[]) {
    const step *writer = y->writers.at[0];
    occ_expr *source = NULL;
    visit(&(visitor){see_largest_load, &source, 0}, writer->expr);
    double paces[OCC_MAX_RANK] = {0};
    occ_expr *offset = source ? offset_of(source->value, source->operands) : NULL;
    for (int axis = 0; offset && axis < y->rank - (y->need == LAYOUT_ROWS); axis++)
        for (int i = 0; i < writer->loop_count; i++)
            if (mentions(writer->target.at[axis], writer->loops[i]))
                paces[axis] = fmax(paces[axis], pace_of(offset, writer->loops[i]));
    sort_by_pace(y->rank, order, paces);
    for (int axis = 0; axis < y->rank; axis++)
        if (order[axis] != axis)
            return true;
    return false;
}

void set_axis_order(occ_value *y, const int order[]) {
    y->strides = keep_exprs(y->program, y->rank, y->dims);
    occ_expr *stride = size_expr(y->program, 1);
    for (int i = y->rank - 1; i >= 0; i--) {
        y->strides[order[i]] = stride;
        stride = occ_mul(stride, y->dims[order[i]]);
    }
}

static void choose_strides(occ_value *y) {
    int order[OCC_MAX_RANK];
    bool is_free = y->need != LAYOUT_DENSE && y->storage == STORED_IN_WORKSPACE && !y->is_variable;
    if (is_free && follow_source(y, order))
        set_axis_order(y, order);
}

/* Loops can only change places if no turn depends on another, and each writes its own element. */
static bool turns_are_independent(step *assignment) {
    if (is_formula(assignment))
        return true;
    value_list sources = {0};
    add_loaded(assignment, &sources);
    EACH (source, sources)
        if (*source == assignment->target.value)
            return false;
    int moving = 0, looping = 0;
    for (int axis = 0; axis < assignment->target.rank; axis++) {
        occ_expr *at = assignment->target.at[axis];
        expr_list indices = free_indices(at);
        if (at->flags & (HAS_LOAD | HAS_DIVISION) || indices.count > 1)
            return false;
        moving += indices.count == 1 && at->kind != EXPR_SELECT && at->kind != EXPR_BINARY;
    }
    for (int i = 0; i < assignment->loop_count; i++) {
        if (extent_of(assignment->loops[i])->flags & HAS_INDEX)
            return false;
        looping += assignment->loops[i]->kind == EXPR_INDEX;
    }
    return moving == looping;
}

static void order_loops(step *assignment) {
    occ_value *y = assignment->target.value;
    if (!y->strides || !turns_are_independent(assignment))
        return;
    occ_index loops = occ_axes(assignment->loop_count, assignment->loops);
    occ_expr *offset = offset_of(y, assignment->target.at);
    double paces[OCC_MAX_RANK] = {0};
    int order[OCC_MAX_RANK];
    for (int i = 0; i < loops.rank; i++)
        paces[i] = pace_of(offset, loops.at[i]);
    sort_by_pace(loops.rank, order, paces);
    for (int i = 0; i < loops.rank; i++)
        assignment->loops[i] = loops.at[order[i]];
}

static void lay_out(step *assignment) {
    if (!assignment)
        return;
    occ_value *y = assignment->target.value;
    if (y->writers.at[0] == assignment && !y->strides && !y->program->options->unoptimised)
        choose_strides(y);
    order_loops(assignment);
}

void choose_layouts(program *owner, step_list steps) {
    EACH (each, steps) {
        for (int i = 0; i < (*each)->arg_count; i++) {
            const occ_arg *arg = (*each)->args[i];
            if (arg && arg->place.value && arg->need > arg->place.value->need)
                arg->place.value->need = arg->need;
        }
    }
    EACH (each, steps) {
        if ((*each)->kind != STEP_ASSIGN)
            continue;
        owner->current_node = (*each)->node;
        if (!owner->options->unoptimised) {
            lay_out(transpose_sampled_tensor(*each));
            lay_out(stage_reduction(*each));
        }
        lay_out(*each);
    }
}
