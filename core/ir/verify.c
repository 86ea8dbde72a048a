#include "ir/verify.h"

enum { MOST_VARIABLES = 64 };

typedef struct {
    program *owner;
    const char *pass; /* NULL while a plugin is at work */
    map written;      /* after a pass: the values and symbols that the steps so far have given */
    step *current;
    uint64_t walk;
    int variable_count;
    int64_t variables[MOST_VARIABLES]; /* the serial numbers of the current step's indices */
} verifier;

/* A branch that is refused would only end the run with a status, so this leaves every attempt. */
static OCC_NORETURN OCC_PRINTF(3, 4) void reject(const verifier *self, const occ_node *node,
                                                 const char *pattern, ...) {
    context *ctx = self->owner->ctx;
    const char *fault, *label = node ? node_label(node) : "the model";
    FORMAT_ARGUMENTS(fault, ctx, pattern);
    if (self->pass)
        fail_for_good(ctx, "%s: after the pass '%s', %s\nhint: --dump %s shows the program", label,
                      self->pass, fault, self->pass);
    const char *plugin = node ? node->provider : NULL;
    if (node && node->fused_by)
        plugin = node->fused_by;
    fail_for_good(ctx, "%s: %s\nhint: this is a mistake in %s", label, fault,
                  plugin ? printable(ctx, plugin) : "a plugin");
}

static void require(const verifier *self, bool holds, const char *fault) {
    if (!holds)
        reject(self, self->current->node, "%s", fault);
}

static bool is_given(const occ_value *x) {
    return x->data || (x->storage != STORED_IN_WORKSPACE && x->storage != STORED_IN_OUTPUT);
}

static bool is_empty(const occ_value *x) {
    for (int axis = 0; axis < x->rank; axis++)
        if (x->dims[axis]->high <= 0)
            return true;
    return false;
}

/* Liveness drops a step whose loops never run, so nothing is left to write such a value. */
static bool has_only_idle_writers(const occ_value *x) {
    EACH (writer, x->writers)
        if (!has_no_turns(*writer))
            return false;
    return x->writers.count > 0;
}

/* A loop's variable may be read in one iteration and written only at the end of the one before. */
static void require_written(const verifier *self, const occ_value *x, const occ_node *reader) {
    if (is_given(x) || x->is_variable || is_empty(x))
        return;
    if (self->pass && !map_get_pointer(&self->written, x) && !has_only_idle_writers(x))
        reject(self, reader, "%s is read before it is written", occ_describe(x));
    if (!self->pass && x->writers.count == 0)
        reject(self, x->producer ? x->producer : reader, "%s is read, but nothing has written it",
               occ_describe(x));
}

/* A step seldom has more variables than a word has bits, and any more go unchecked. */
static uint64_t bit_of(verifier *self, const occ_expr *index) {
    if (index->kind != EXPR_INDEX)
        return 0;
    int position = 0;
    while (position < self->variable_count && self->variables[position] != index->constant.integer)
        position++;
    if (position == MOST_VARIABLES)
        return 0;
    if (position == self->variable_count)
        self->variables[self->variable_count++] = index->constant.integer;
    return UINT64_C(1) << position;
}

static void check_load(const verifier *self, const occ_expr *load) {
    require(self, load->type == load->value->type, "a load has another type than its tensor");
    require(self, load->count == (load->kind == EXPR_LOAD ? load->value->rank : 1),
            "a load has another rank than its tensor");
    require_written(self, load->value, self->current->node);
}

/* Checks an expression, and gives the index variables that no reduction within it binds. */
static uint64_t check_expr(verifier *self, occ_expr *x) {
    if (!(x->flags & (HAS_INDEX | HAS_LOAD | (self->pass ? HAS_DATA_SYMBOL : 0))))
        return 0;
    if (x->visited == self->walk)
        return x->free_variables;
    uint64_t free_variables = bit_of(self, x);
    for (int i = 0; i < x->count; i++)
        free_variables |= check_expr(self, x->operands[i]);
    if (x->kind == EXPR_REDUCE)
        free_variables &= ~bit_of(self, x->operands[0]);
    if (x->kind == EXPR_LOAD || x->kind == EXPR_ELEMENT)
        check_load(self, x);
    if (x->kind == EXPR_SYMBOL && x->symbol->assignments.count > 0)
        require(self, map_get_pointer(&self->written, x->symbol),
                "a size is used before it is assigned");
    x->visited = self->walk;
    return x->free_variables = free_variables;
}

static void check_exprs(verifier *self, int count, occ_expr *const exprs[], uint64_t bound) {
    for (int i = 0; i < count; i++)
        require(self, !(check_expr(self, exprs[i]) & ~bound),
                "an index variable is used outside the loops and reductions that run over it");
}

/* Gives the variables that the loops bind. */
static uint64_t check_loops(verifier *self, const step *each) {
    uint64_t bound = 0;
    for (int i = 0; i < each->loop_count; i++) {
        occ_expr *index = each->loops[i];
        require(self, index->kind == EXPR_INDEX || occ_is(index, 0),
                "a loop runs over something that is no index variable");
        require(self, !(bound & bit_of(self, index)), "two loops run over one index variable");
        check_exprs(self, index->count, index->operands, bound);
        bound |= bit_of(self, index);
    }
    return bound;
}

static void check_place(verifier *self, const place *where, uint64_t bound) {
    require(self, where->rank == where->value->rank || (self->pass && where->rank == 1),
            "an index has another rank than its tensor");
    for (int axis = 0; axis < where->rank; axis++)
        require(self, where->at[axis]->type == OCC_SIZE || occ_is_integer(where->at[axis]->type),
                "an index is not an integer");
    check_exprs(self, where->rank, where->at, bound);
}

static void check_assignment(verifier *self, const step *each, uint64_t bound) {
    check_place(self, &each->target, bound);
    require(self, each->expr->type == each->target.value->type,
            "a tensor is assigned an element of another type");
    check_exprs(self, 1, &each->expr, bound);
}

static void check_call(verifier *self, const step *call, uint64_t bound) {
    for (int i = 0; i < call->arg_count; i++) {
        const occ_arg *arg = call->args[i];
        if (!arg)
            continue;
        if (arg->kind == ARG_READ)
            require_written(self, arg->place.value, call->node);
        if (arg->kind == ARG_READ || arg->kind == ARG_WRITE)
            check_place(self, &arg->place, bound);
        check_exprs(self, arg->count, arg->numbers, bound);
    }
    if (call->epilogue)
        check_assignment(self, call->epilogue, check_loops(self, call->epilogue));
}

static void check_step(verifier *self, step *each) {
    self->current = each;
    self->walk = ++self->owner->walks;
    self->variable_count = 0;
    uint64_t bound = check_loops(self, each);
    if (each->kind == STEP_ASSIGN) {
        check_assignment(self, each, bound);
    } else if (each->kind == STEP_CALL) {
        check_call(self, each, bound);
    } else if (each->kind != STEP_REPEAT) {
        require(self, each->expr->type == (each->kind == STEP_SIZE ? OCC_SIZE : OCC_BOOL),
                each->kind == STEP_SIZE ? "a size has another type" : "a condition is not a bool");
        check_exprs(self, 1, &each->expr, bound);
    }
}

void verify_new_step(step *fresh) {
    check_step(&(verifier){.owner = fresh->node->program}, fresh);
}

static void check_links(verifier *self, const region *within) {
    const step *previous = NULL;
    for (step *each = within->first; each; previous = each, each = each->next) {
        self->current = each;
        require(self,
                each->region == within && each->previous == previous &&
                    (each->next || within->last == each),
                "a step is not linked to its neighbours");
        require(self, each->kind != STEP_EXIT || (within->counter && !previous),
                "an exit is not at the start of a loop");
        int regions = each->kind == STEP_BRANCH ? 2 : each->kind == STEP_REPEAT;
        for (int i = 0; i < 2; i++) {
            const region *inner = each->regions[i];
            require(self, i < regions ? inner && inner->parent == within : !inner,
                    "a branch or loop is not linked to its regions");
        }
        for (int i = 0; i < regions; i++)
            check_links(self, each->regions[i]);
    }
}

void verify_program(program *owner, step_list live, const char *pass) {
    verifier self = {.owner = owner, .pass = pass};
    value_list results = {0};
    check_links(&self, &owner->top);
    EACH (each, live) {
        /* A step may read what its own earlier iterations wrote, as a running sum does. */
        results.count = 0;
        add_written(*each, &results);
        EACH (result, results)
            map_put_pointer(owner->ctx, &self.written, *result, *each);
        check_step(&self, *each);
        if ((*each)->kind == STEP_SIZE)
            map_put_pointer(owner->ctx, &self.written, (*each)->symbol, *each);
    }
    EACH (output, owner->outputs)
        require_written(&self, output->value, NULL);
    map_free(owner->ctx, &self.written);
}
