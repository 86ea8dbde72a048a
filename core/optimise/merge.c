/* Has the readers of a duplicate node's result read the first such result instead. This runs after
 * the plugins' fusions, which often need a value's only reader: exporters repeat a
 * DequantizeLinear for each of its readers on purpose. */
#include "optimise/passes.h"

typedef struct {
    occ_value *kept;
    size_t from; /* the position of the last step that writes the duplicate */
} redirection;

typedef struct {
    context *ctx;
    step_list steps;
    map positions;    /* by step: its place in `steps` */
    map costly_nodes; /* those with a step that is dearer to repeat than its result is to store */
    map kept;         /* by the first of equal values: the live one that serves for them all */
    map redirections; /* by value */
    size_t position;  /* of the step that is being rewritten */
} merger;

static bool see_cost(visitor *self, occ_expr *x) {
    enum { DEAR = 6 }; /* a division, a root, or a function of libm */
    bool is_operation = (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY) && x->type != OCC_SIZE;
    *(bool *)self->state |= x->kind == EXPR_REDUCE || x->kind == EXPR_APPLY ||
                            (is_operation && facts_of_op(x->op)->cost >= DEAR);
    return x->flags & HAS_LOAD;
}

static void survey_steps(merger *self) {
    EACH (each, self->steps) {
        map_put_pointer(self->ctx, &self->positions, *each, each);
        bool is_costly = (*each)->kind == STEP_CALL;
        visit_step(&(visitor){see_cost, &is_costly, 0}, *each);
        for (occ_node *node = (*each)->node; is_costly && node; node = node->parent)
            map_put_pointer(self->ctx, &self->costly_nodes, node, node);
    }
}

/* NULL if no live step writes it. Otherwise it is an element of `steps`. */
static step **last_writer(const merger *self, const occ_value *x) {
    step **last = NULL;
    EACH (writer, x->writers) {
        step **found = map_get_pointer(&self->positions, *writer);
        last = found && (!last || found > last) ? found : last;
    }
    return last;
}

/* A cheap formula costs nothing where it fuses into its one reader, so sharing it would only add a
 * buffer. A move is free in any reader. */
static bool is_better_repeated(const occ_value *y, const occ_value *kept) {
    if (is_move(y))
        return true;
    const step *reader = y->formula && y->readers.count == 1 ? y->readers.at[0] : NULL;
    return reader && reader->kind == STEP_ASSIGN && !(reader->expr->flags & HAS_REDUCE) &&
           !(kept->readers.count == 1 && kept->readers.at[0] == reader);
}

static void consider_output(merger *self, const map *firsts, const occ_node *node,
                            occ_value *output) {
    occ_value *y = current_version(output);
    if (y->compound || y->is_constant || y->is_variable || y->storage != STORED_IN_WORKSPACE ||
        map_get_pointer(&self->redirections, y))
        return;
    step **written = last_writer(self, y);
    if (!written)
        return;
    const occ_value *first = first_equal(firsts, output);
    redirection *earlier = map_get_pointer(&self->kept, first);
    redirection own = {y, (size_t)(written - self->steps.at)};
    if (!earlier || earlier->from >= own.from ||
        self->steps.at[earlier->from]->region != (*written)->region) {
        map_put_pointer(self->ctx, &self->kept, first, duplicate(self->ctx, &own, sizeof own));
        return;
    }
    bool is_costly = y != output || map_get_pointer(&self->costly_nodes, node);
    if (!is_costly && is_better_repeated(y, earlier->kept))
        return;
    own.kept = earlier->kept;
    map_put_pointer(self->ctx, &self->redirections, y, duplicate(self->ctx, &own, sizeof own));
}

/* The duplicate's own writers go on reading it, for they may be live through another result. */
static occ_value *redirected(const merger *self, occ_value *x) {
    const redirection *found;
    while ((found = map_get_pointer(&self->redirections, x)) && self->position > found->from)
        x = found->kept;
    return x;
}

static occ_expr *redirect_load(rewriter *with, occ_expr *x) {
    if (x->kind != EXPR_LOAD && x->kind != EXPR_STRIDE)
        return NULL;
    occ_value *source = redirected(with->state, x->value);
    if (source == x->value)
        return NULL;
    if (x->kind == EXPR_STRIDE)
        return occ_stride(source, (int)x->constant.integer);
    occ_expr *index[OCC_MAX_RANK];
    for (int axis = 0; axis < x->count; axis++)
        index[axis] = rewrite(with, x->operands[axis]);
    return load_at(source, index);
}

static void redirect_steps(merger *self, program *owner) {
    for (self->position = 0; self->position < self->steps.count; self->position++) {
        step *each = self->steps.at[self->position];
        owner->current_node = each->node;
        rewrite_step(&(rewriter){redirect_load, HAS_LOAD | HAS_STRIDE, self, 0}, each);
        for (int i = 0; i < each->arg_count; i++)
            if (each->args[i] && each->args[i]->kind == ARG_READ)
                each->args[i]->place.value = redirected(self, each->args[i]->place.value);
    }
}

void merge_duplicates(program *owner, step_list steps) {
    if (owner->tensor_limit) /* streaming repeats work on purpose, to hold less */
        return;
    merger self = {.ctx = owner->ctx, .steps = steps};
    map firsts = number_values(owner);
    if (firsts.count > 0) {
        survey_steps(&self);
        EACH (node, owner->nodes)
            for (int i = 0; i < (*node)->output_count; i++)
                if ((*node)->outputs[i])
                    consider_output(&self, &firsts, *node, (*node)->outputs[i]);
    }
    if (self.redirections.count > 0)
        redirect_steps(&self, owner);
    map *tables[] = {&firsts, &self.positions, &self.costly_nodes, &self.kept, &self.redirections};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        map_free(self.ctx, tables[i]);
}
