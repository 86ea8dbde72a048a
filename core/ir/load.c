/* Reading the elements of values. */
#include "ir/program.h"

static occ_expr *formula_at(const occ_value *x, occ_expr *const index[]) {
    return substitute(x->formula->expr, x->rank, x->formula->target.at, index);
}

occ_expr *inline_load(rewriter *self, occ_expr *load) {
    occ_expr *x = rewrite_operands(self, load);
    return x->kind == EXPR_LOAD ? formula_at(x->value, x->operands) : x;
}

bool is_move(const occ_value *x) {
    const occ_expr *element = x->formula ? x->formula->expr : NULL;
    if (!element || element->kind != EXPR_LOAD || x->is_snapshot)
        return false;
    for (int axis = 0; axis < element->count; axis++)
        if (element->operands[axis]->flags & (HAS_LOAD | HAS_CHECK))
            return false;
    return true;
}

int64_t fixed_position(const occ_value *x, occ_expr *const index[]) {
    int64_t position = 0;
    for (int axis = 0; axis < x->rank; axis++) {
        if (index[axis]->kind != EXPR_CONSTANT || x->dims[axis]->kind != EXPR_CONSTANT ||
            index[axis]->low < 0 || index[axis]->low >= x->dims[axis]->low)
            return -1;
        position = position * x->dims[axis]->low + index[axis]->low;
    }
    return position;
}

/* A fill or a ramp is cheaper to work out than to store, however large it is. */
static bool is_generated(const occ_value *x) {
    enum { DEEPEST = 6 };
    return x->formula && !x->is_snapshot &&
           !(x->formula->expr->flags & (HAS_LOAD | HAS_REDUCE | HAS_CHECK)) &&
           (x->formula->expr->depth <= DEEPEST || !(x->formula->expr->flags & HAS_INDEX));
}

occ_expr *load_at(occ_value *x, occ_expr *const index[]) {
    program *owner = x->program;
    int64_t position = fixed_position(x, index);
    if (position >= 0 && x->data && !is_swappable(x))
        return constant_expr(owner, x->type, scalar_load(x->type, x->data, (size_t)position));
    if (position >= 0 && x->elements && x->elements[position] &&
        !occ_reads_data(x->elements[position]))
        return x->elements[position];
    if (is_generated(x))
        return formula_at(x, index);
    bool is_hazard = false;
    for (int axis = 0; axis < x->rank; axis++) {
        if (occ_is(x->dims[axis], 0)) /* never reached */
            return constant_expr(owner, x->type, (scalar){0});
        is_hazard = is_hazard || !proves_within(index[axis], x->dims[axis]);
    }
    occ_expr draft = {.kind = EXPR_LOAD,
                      .type = x->type,
                      .constant.integer = is_hazard,
                      .value = x,
                      .count = x->rank,
                      .operands = index};
    return intern(owner, &draft);
}

occ_expr *element_at(occ_value *base, occ_expr *offset, bool is_hazard) {
    occ_expr draft = {.kind = EXPR_ELEMENT,
                      .type = base->type,
                      .constant.integer = is_hazard,
                      .value = base,
                      .count = 1,
                      .operands = &offset};
    return intern(base->program, &draft);
}

occ_expr *occ_load(occ_value *x, occ_index index) {
    if (x->compound)
        refuse_current(x->program, "%s is not a tensor", occ_describe(x));
    if (index.rank != x->rank)
        refuse_current(x->program, "%s should have rank %d", occ_describe(x), index.rank);
    for (int axis = 0; axis < index.rank; axis++)
        index.at[axis] = occ_cast(index.at[axis], OCC_SIZE);
    return load_at(x, index.at);
}

/* Whether a size is 1 only where the loop that it serves has a single turn. */
static bool never_stretches(occ_expr *size, occ_expr *index) {
    occ_expr *is_one = occ_equals(size, 1);
    if (index->kind != EXPR_INDEX)
        return occ_is(is_one, 0);
    return occ_is(is_one, 0) || is_one == occ_equals(extent_of(index), 1);
}

occ_index occ_stretched(occ_shape shape, occ_index index) {
    index = occ_part(index, index.rank - shape.rank, index.rank);
    for (int axis = 0; axis < index.rank; axis++)
        if (!never_stretches(shape.at[axis], index.at[axis]))
            index.at[axis] =
                occ_mul(index.at[axis], occ_cast(occ_not(occ_equals(shape.at[axis], 1)), OCC_SIZE));
    return index;
}

occ_expr *occ_load_broadcast(occ_value *x, occ_index index) {
    return occ_load(x, occ_stretched(occ_shape_of(x), index));
}

occ_expr *occ_element(occ_value *x, int64_t position) {
    int64_t count = fixed_count(x);
    if (position < 0 || (count >= 0 && position >= count))
        refuse_current(x->program, "%s has no element %lld", occ_describe(x), (long long)position);
    if (x->elements && x->elements[position])
        return x->elements[position];
    if (x->data)
        return constant_expr(x->program, x->type, scalar_load(x->type, x->data, (size_t)position));
    return occ_load(x, occ_unravel(size_expr(x->program, position), occ_shape_of(x)));
}
