/* For --last: a value that is only read at one index along an axis is only computed there. Formulas
 * tell that from their loads, and layers are offered to the fusions of OCC_NARROW. */
#include "optimise/passes.h"

/* For each axis, the one index that all readers so far need, or NULL. */
typedef struct {
    occ_expr *only[OCC_MAX_RANK];
} need;

/* `index` is NULL for the whole of `x`. */
static void add_need(map *needs, const occ_value *x, occ_expr *const index[]) {
    need *known = map_get_pointer(needs, x);
    bool is_first = !known;
    if (is_first)
        map_put_pointer(x->program->ctx, needs, x, known = NEW(x->program->ctx, need));
    for (int axis = 0; axis < x->rank; axis++) {
        occ_expr *own = index && is_static(index[axis]) && !occ_is(x->dims[axis], 1) &&
                                proves_within(index[axis], x->dims[axis])
                            ? index[axis]
                            : NULL;
        known->only[axis] = is_first || known->only[axis] == own ? own : NULL;
    }
}

static bool see_load(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_LOAD)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_LOAD;
}

static void add_needs_of(map *needs, step *each) {
    expr_list loads = {0};
    visit_step(&(visitor){see_load, &loads, 0}, each);
    EACH (load, loads)
        add_need(needs, (*load)->value, (*load)->operands);
    for (int i = 0; i < each->arg_count; i++)
        if (each->args[i] && each->args[i]->kind == ARG_READ)
            add_need(needs, each->args[i]->place.value, NULL);
}

occ_expr *occ_only_index_read(const occ_value *y, int axis) {
    const map *needs = y->program->needs;
    const need *found = needs ? map_get_pointer(needs, y) : NULL;
    (void)occ_dim(y, axis);
    return found ? found->only[axis < 0 ? axis + y->rank : axis] : NULL;
}

/* `y` becomes a move that repeats a smaller value, which its readers see through. */
static void narrow_formula(occ_value *y, const need *wanted) {
    step *whole = y->formula;
    occ_shape shape = occ_shape_of(y);
    for (int axis = 0; axis < y->rank; axis++)
        shape.at[axis] = wanted->only[axis] ? size_expr(y->program, 1) : shape.at[axis];
    occ_index at = occ_index_over(whole->node, shape), from = at;
    occ_index repeated = occ_axes(y->rank, whole->target.at);
    for (int axis = 0; axis < y->rank; axis++)
        if (wanted->only[axis])
            from.at[axis] = wanted->only[axis], repeated.at[axis] = at.at[axis];
    occ_value *part = new_value(y->program, y->type, shape);
    part->producer = y->producer;
    part->name = y->name;
    part->formula = add_assignment(whole->node, at, part, at,
                                   substitute(whole->expr, y->rank, whole->target.at, from.at));
    remove_step(part->formula);
    insert_step(whole->region, part->formula, whole);
    part->formula->rank_in_order = whole->rank_in_order;
    whole->expr = occ_load(part, repeated);
    y->is_narrowed = true;
}

static bool is_within_layer(const occ_node *node) {
    while (node && !node->description)
        node = node->parent;
    return node != NULL;
}

/* Gives the step that then defines `y`. */
static step *narrow(occ_value *y, const need *wanted) {
    bool is_narrow = false;
    for (int axis = 0; axis < y->rank; axis++)
        is_narrow |= wanted->only[axis] != NULL;
    if (!is_narrow || y->is_constant || y->is_snapshot)
        return y->formula;
    if (!y->replacement && is_within_layer(y->producer))
        offer_to_fusions(y->producer, OCC_NARROW);
    else
        narrow_formula(y, wanted);
    return y->formula;
}

/* A side of a branch stores only that index of its result. */
static void narrow_store(step *store, const need *wanted) {
    const step *branch = store->region->owner;
    occ_value *y = store->target.value;
    if (!wanted || !branch || branch->kind != STEP_BRANCH || y->producer != branch->node ||
        store->loop_count != y->rank)
        return;
    for (int axis = 0; axis < y->rank; axis++) {
        occ_expr *index = store->loops[axis], *only = wanted->only[axis];
        if (!only || store->target.at[axis] != index || extent_of(index) != y->dims[axis])
            continue;
        store->expr = substitute(store->expr, 1, &index, &only);
        store->target.at[axis] = only;
        store->loops[axis] = size_expr(y->program, 0);
    }
}

static void narrow_region(map *needs, const region *within) {
    for (step *each = within->last; each; each = each->previous) {
        for (int i = 2; i-- > 0;)
            if (each->regions[i])
                narrow_region(needs, each->regions[i]);
        occ_value *written = each->kind == STEP_ASSIGN ? each->target.value : NULL;
        occ_value *y = written && written->formula == each ? written : NULL;
        const need *wanted = y ? map_get_pointer(needs, y) : NULL;
        if (wanted)
            each = narrow(y, wanted);
        else if (written && written->is_variable)
            narrow_store(each, map_get_pointer(needs, written));
        /* A fusion leaves behind the steps that it has replaced. */
        bool is_writer = !written;
        for (size_t i = 0; !is_writer && i < written->writers.count; i++)
            is_writer = written->writers.at[i] == each;
        if (is_writer && (y ? wanted != NULL : each->live_in == each->node->program->liveness))
            add_needs_of(needs, each);
    }
}

void narrow_values(program *owner) {
    if (owner->options->lasts.count == 0)
        return;
    map needs = {0};
    mark_live(owner);
    EACH (output, owner->outputs)
        add_need(&needs, output->value, NULL);
    owner->needs = &needs;
    narrow_region(&needs, &owner->top);
    owner->needs = NULL;
    map_free(owner->ctx, &needs);
}
