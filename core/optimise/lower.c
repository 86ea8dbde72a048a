/* From tensors to buffers: each index becomes an offset, and a value that only picks evenly spaced
 * elements from another becomes a view of it, with no step and no storage. */
#include "optimise/passes.h"

static occ_value *base_of(occ_value *x) {
    return x->base ? x->base : x;
}

static occ_expr *lower_load(rewriter *self, occ_expr *x) {
    if (x->kind == EXPR_STRIDE) {
        int axis = (int)x->constant.integer;
        return x->value->strides ? x->value->strides[axis] : dense_stride(x->value, axis);
    }
    if (x->kind != EXPR_LOAD)
        return NULL;
    occ_expr *index[OCC_MAX_RANK];
    for (int axis = 0; axis < x->count; axis++)
        index[axis] = rewrite(self, x->operands[axis]);
    return element_at(base_of(x->value), offset_of(x->value, index), x->constant.integer);
}

static void lower_place(place *where) {
    occ_expr *offset = offset_of(where->value, where->at);
    *where = (place){base_of(where->value), 1, keep_exprs(offset->program, 1, &offset)};
}

/* A lead only holds for a dense operand that starts its buffer. */
static void lower_argument(occ_arg *arg) {
    const occ_value *x = arg->place.value;
    for (int axis = 0; x->strides && axis < x->rank; axis++)
        arg->is_overwritable &=
            occ_is(x->dims[axis], 1) || x->strides[axis] == dense_stride(x, axis);
    lower_place(&arg->place);
    arg->is_overwritable &= occ_is(arg->place.at[0], 0);
}

typedef struct {
    occ_value *base;
    occ_expr *offset, *strides[OCC_MAX_RANK];
    layout_need meets;
} view;

static bool find_view(const occ_value *y, view *found) {
    const step *copy = y->formula;
    if (copy->expr->kind != EXPR_ELEMENT || copy->expr->operands[0]->flags & (HAS_LOAD | HAS_CHECK))
        return false;
    *found = (view){copy->expr->value, copy->expr->operands[0], {0}, LAYOUT_DENSE};
    for (int axis = 0; axis < y->rank; axis++) {
        occ_expr *index = copy->target.at[axis], *dense = dense_stride(y, axis),
                 **stride = &found->strides[axis];
        *stride = dense;
        if (index->kind == EXPR_INDEX &&
            (!split_linear(found->offset, index, stride, &found->offset) ||
             (*stride)->flags & HAS_INDEX))
            return false;
        if (*stride != dense)
            found->meets = axis == y->rank - 1 ? LAYOUT_ANY : LAYOUT_ROWS;
    }
    return !(found->offset->flags & HAS_INDEX);
}

/* An output that copies a whole buffer takes that buffer's place. */
static bool become_output(occ_value *output, const view *source) {
    occ_value *base = source->base;
    program *owner = base->program;
    if (source->meets != LAYOUT_DENSE || !occ_is(source->offset, 0) ||
        base->storage != STORED_IN_WORKSPACE || occ_count(base) != occ_count(output) ||
        count_bound(owner, occ_shape_of(base)) != count_bound(owner, occ_shape_of(output)))
        return false;
    base->storage = STORED_IN_OUTPUT;
    base->port = output->port;
    owner->outputs.at[output->port].value = base;
    return true;
}

static bool become_view(occ_value *y) {
    view source;
    if (!find_view(y, &source))
        return false;
    if (y->storage == STORED_IN_OUTPUT)
        return become_output(y, &source);
    if (y->is_snapshot || source.meets < y->need || y->program->options->unoptimised)
        return false;
    y->base = source.base;
    y->offset = source.offset;
    y->strides = keep_exprs(y->program, y->rank, source.strides);
    return true;
}

void lower_loads(program *owner, step_list steps) {
    EACH (next, steps) {
        step *each = *next;
        owner->current_node = each->node;
        rewrite_step(&(rewriter){lower_load, HAS_LOAD | HAS_STRIDE, NULL, 0}, each);
        if (is_formula(each) && become_view(each->target.value))
            continue;
        if (each->kind == STEP_ASSIGN)
            lower_place(&each->target);
        for (int i = 0; i < each->arg_count; i++)
            if (each->args[i] &&
                (each->args[i]->kind == ARG_READ || each->args[i]->kind == ARG_WRITE))
                lower_argument(each->args[i]);
    }
}
