/* A tensor that starts as a copy of the past state, as a Concat's does, is that state. */
#include "resolve/growing.h"

static bool is_float_cast(const occ_expr *x) {
    return x->kind == EXPR_CAST && occ_is_float(x->type) && occ_is_float(x->operands[0]->type);
}

/* The tensor that an assignment copies whole to the same indices, or NULL. */
static occ_value *copied_by(const step *writer) {
    if (writer->kind != STEP_ASSIGN)
        return NULL;
    const occ_expr *load = writer->expr;
    while (is_float_cast(load))
        load = load->operands[0];
    bool is_copy = load->kind == EXPR_LOAD && load->count == writer->loop_count &&
                   load->count == writer->target.rank;
    for (int axis = 0; is_copy && axis < load->count; axis++)
        is_copy = load->operands[axis] == writer->loops[axis] &&
                  writer->target.at[axis] == writer->loops[axis] &&
                  extent_of(writer->loops[axis]) == load->value->dims[axis];
    return is_copy ? load->value : NULL;
}

occ_value *original_of(occ_value *x) {
    for (occ_value *source; x->formula && (source = copied_by(x->formula));) {
        if (source->storage == STORED_IN_STATE)
            break;
        x = source;
    }
    return x;
}

void read_from_state(occ_node *node, occ_value *x, occ_value *stored, region *within, step *place) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    x->writers.count = 0;
    x->formula = add_assignment(node, at, x, at, occ_cast(occ_load(stored, at), x->type));
    remove_step(x->formula);
    insert_step(within, x->formula, place);
    x->formula->rank_in_order = x->formula->previous ? x->formula->previous->rank_in_order : 0;
}

typedef struct {
    const occ_value *from;
    occ_value *to;
} relocation;

static occ_expr *relocate_load(rewriter *with, occ_expr *x) {
    const relocation *change = with->state;
    if (x->kind != EXPR_LOAD || x->value != change->from)
        return NULL;
    occ_expr *index[OCC_MAX_RANK];
    for (int axis = 0; axis < x->count; axis++)
        index[axis] = rewrite(with, x->operands[axis]);
    return occ_cast(load_at(change->to, index), x->type);
}

/* Whether any step but `copy` reads the elements of the past, in whatever type. */
static bool is_read_elsewhere(const growing_pair *pair, const step *copy) {
    step_list steps = all_steps(pair->past->program);
    value_list read = {0};
    EACH (each, steps) {
        if (*each == copy ||
            ((*each)->kind == STEP_ASSIGN && original_of((*each)->target.value) == pair->past))
            continue;
        read.count = 0;
        add_read(*each, &read);
        EACH (x, read)
            if (original_of(*x) == pair->past)
                return true;
    }
    return false;
}

static bool extends_past(const growing_pair *pair, const occ_value *next) {
    occ_value *copied = next->writers.count > 1 ? copied_by(next->writers.at[0]) : NULL;
    if (!pair->length || next->is_variable || !copied || original_of(copied) != pair->past ||
        !is_static(next->dims[pair->axis]))
        return false;
    bool keeps_past = true;
    for (size_t i = 1; i < next->writers.count; i++) {
        const step *writer = next->writers.at[i];
        if (writer->kind != STEP_ASSIGN)
            return false;
        keeps_past &= proves_at_most(pair->length->expr, writer->target.at[pair->axis]);
    }
    return keeps_past || !is_read_elsewhere(pair, next->writers.at[0]);
}

bool append_in_place(const growing_pair *pair, occ_value *next) {
    if (!extends_past(pair, next))
        return false;
    context *ctx = next->program->ctx;
    step *last = next->writers.at[next->writers.count - 1];
    remove_step(next->writers.at[0]);
    for (size_t i = 1; i < next->writers.count; i++) {
        step *writer = next->writers.at[i];
        rewrite_step(&(rewriter){relocate_load, HAS_LOAD, &(relocation){next, pair->stored}, 0},
                     writer);
        writer->target.value = pair->stored;
        writer->expr = occ_cast(writer->expr, pair->stored->type);
        PUSH(ctx, pair->stored->writers, writer);
    }
    read_from_state(last->node, next, pair->stored, last->region, last->next);
    return true;
}
