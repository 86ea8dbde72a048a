/* Lets a kernel read a growing state where it lies, and choose the order in which it is stored. */
#include "optimise/passes.h"

bool occ_is_growing(const occ_value *x) {
    return x->is_state && fixed_count(x) < 0;
}

occ_value *occ_state_behind(occ_value *x, occ_index *at) {
    for (x = current_version(x); x->storage != STORED_IN_STATE; x = current_version(x)) {
        if (!x->formula || x->is_snapshot || x->program->growing.count == 0)
            return NULL;
        occ_expr *element = substitute(x->formula->expr, x->rank, x->formula->target.at, at->at);
        while (element->kind == EXPR_CAST && element->type == OCC_FLOAT &&
               is_narrow_float(element->operands[0]->type))
            element = element->operands[0];
        if (element->kind != EXPR_LOAD)
            return NULL;
        for (int axis = 0; axis < element->count; axis++)
            if (occ_reads_data(element->operands[axis]))
                return NULL;
        x = element->value;
        *at = occ_axes(element->count, element->operands);
    }
    return x;
}

static occ_index arranged_index(const growing_tensor *tensor, occ_expr *const index[]) {
    occ_index moved = tensor->place;
    for (int axis = 0; axis < moved.rank; axis++)
        moved.at[axis] = substitute(moved.at[axis], tensor->at.rank, tensor->at.at, index);
    return moved;
}

occ_value *occ_arrange_state(occ_value *state, occ_index at, occ_shape shape, occ_index place) {
    program *owner = state->program;
    if (state->storage != STORED_IN_STATE || at.rank != state->rank || place.rank != shape.rank)
        refuse_current(owner, "its plugin cannot arrange %s as a state", occ_describe(state));
    growing_tensor *tensor = &owner->growing.at[state->port];
    if (tensor->arranged) {
        occ_index earlier = arranged_index(tensor, at.at);
        bool is_same = shape.rank == earlier.rank;
        for (int axis = 0; is_same && axis < shape.rank; axis++)
            is_same = earlier.at[axis] == place.at[axis] &&
                      tensor->arranged->dims[axis] == shape.at[axis];
        return is_same ? tensor->arranged : NULL;
    }
    tensor->at = at;
    tensor->place = place;
    tensor->arranged = new_value(owner, state->type, shape);
    if (fixed_count(tensor->arranged) < 0)
        refuse_current(owner, "its plugin gives a state the open shape %s",
                       show_shape(owner, shape));
    tensor->arranged->name = state->name;
    tensor->arranged->storage = STORED_IN_STATE;
    tensor->arranged->port = state->port;
    return tensor->arranged;
}

/* NULL unless `x` is a state that is to be stored in another order. */
static const growing_tensor *rearranged(const occ_value *x) {
    const growing_tensor *tensor =
        x && x->storage == STORED_IN_STATE ? &x->program->growing.at[x->port] : NULL;
    return tensor && tensor->arranged && tensor->stored == x ? tensor : NULL;
}

static occ_expr *arrange_load(rewriter *with, occ_expr *x) {
    const growing_tensor *tensor = x->kind == EXPR_LOAD ? rearranged(x->value) : NULL;
    if (!tensor)
        return NULL;
    occ_expr *index[OCC_MAX_RANK];
    for (int axis = 0; axis < x->count; axis++)
        index[axis] = rewrite(with, x->operands[axis]);
    return load_at(tensor->arranged, arranged_index(tensor, index).at);
}

void arrange_states(program *owner, step_list steps) {
    if (owner->growing.count == 0)
        return;
    EACH (next, steps) {
        step *each = *next;
        owner->current_node = each->node;
        rewrite_step(&(rewriter){arrange_load, HAS_LOAD, NULL, 0}, each);
        const growing_tensor *tensor = rearranged(each->target.value);
        if (tensor) {
            each->target = place_at(tensor->arranged, arranged_index(tensor, each->target.at));
            PUSH(owner->ctx, tensor->arranged->writers, each);
        }
    }
    /* Enough for each tensor with any padding, and for a length of its own. */
    int64_t bytes = 0;
    EACH (tensor, owner->growing) {
        tensor->stored = tensor->arranged ? tensor->arranged : tensor->stored;
        bytes += room_in_state(tensor->stored) * (int64_t)element_bytes(tensor->stored->type) +
                 3 * (int64_t)sizeof(int64_t);
    }
    port *state = owner->inputs.at;
    state->value->dims[0] = state->value->count = state->shape.at[0] = size_expr(owner, bytes);
}
