/* Moves the element-wise work that follows a kernel into it. The kernel then writes the final
 * buffer, and has each tile finished in place. */
#include <stdlib.h>

#include "optimise/passes.h"

static occ_arg *epilogue_arg(const step *call, const occ_value *result) {
    occ_arg *found = NULL;
    for (int i = 0; i < call->arg_count; i++) {
        occ_arg *arg = call->args[i];
        if (arg && arg->kind == ARG_WRITE && !arg->is_scratch && arg->place.value != result)
            return NULL;
        if (arg && arg->kind == ARG_EPILOGUE && arg->place.value == result)
            found = arg;
    }
    return found;
}

typedef struct {
    const occ_value *from;
    occ_value *to;
    const occ_expr *offset;
    bool is_misplaced; /* something loads another element than the one being written */
} redirection;

static occ_expr *redirect_load(rewriter *self, occ_expr *x) {
    redirection *change = self->state;
    if (x->kind != EXPR_ELEMENT || x->value != change->from)
        return NULL;
    change->is_misplaced |= x->operands[0] != change->offset;
    return element_at(change->to, x->operands[0], false);
}

static bool see_column_division(visitor *self, occ_expr *x) {
    expr_list *divisions = self->state;
    if (x->type == OCC_SIZE && (is_op(x, OCC_DIV) || is_op(x, OCC_MOD)))
        PUSH(x->program->ctx, *divisions, x);
    return x->flags & HAS_DIVISION;
}

/* The same assignment over rows and columns, or NULL if its inner loop would have to divide. */
static step *over_rows_and_columns(const step *finish, occ_expr *element, occ_expr *columns) {
    occ_node *node = finish->node;
    program *owner = node->program;
    if (turn_number(finish) != finish->target.at[0])
        return NULL;
    occ_shape shape = loop_extents(finish);
    occ_expr *row = new_index(occ_div(occ_product(node, shape), columns));
    occ_expr *column = new_index(columns);
    occ_expr *position = occ_add(occ_mul(row, columns), column);
    element =
        substitute(element, finish->loop_count, finish->loops, occ_unravel(position, shape).at);

    expr_list divisions = {0};
    visit(&(visitor){see_column_division, &divisions, 0}, element);
    EACH (division, divisions)
        if (column->kind == EXPR_INDEX && mentions(*division, column))
            return NULL;
    step *epilogue = NEW(owner->ctx, step);
    *epilogue = (step){.kind = STEP_ASSIGN, .node = node, .expr = element};
    epilogue->target = (place){finish->target.value, 1, keep_exprs(owner, 1, &position)};
    set_loops(epilogue, OCC_AXES(row, column));
    return epilogue;
}

static bool try_epilogue(step *finish, occ_value *result) {
    occ_value *y = finish->target.value;
    step *call = result->writers.count == 1 ? result->writers.at[0] : NULL;
    if (!call || call->kind != STEP_CALL || call->epilogue || call->region != finish->region ||
        result->readers.count != 1 || result->storage != STORED_IN_WORKSPACE ||
        result->type != y->type || occ_count(result) != occ_count(y))
        return false;
    occ_arg *hook = epilogue_arg(call, result);
    if (!hook)
        return false;
    redirection change = {result, y, finish->target.at[0], false};
    occ_expr *element = rewrite(&(rewriter){redirect_load, HAS_LOAD, &change, 0}, finish->expr);
    if (change.is_misplaced ||
        !(call->epilogue = over_rows_and_columns(finish, element, hook->numbers[0])))
        return false;

    for (int i = 0; i < call->arg_count; i++)
        if (call->args[i] && call->args[i]->place.value == result)
            call->args[i]->place.value = y;
    y->writers.at[0] = call;
    y->formula = NULL;
    /* The epilogue's other operands are only ready by now. */
    remove_step(call);
    insert_step(finish->region, call, finish);
    __typeof__(call->absorbed) own = call->absorbed;
    call->absorbed = (__typeof__(own)){0};
    absorb_step(call, finish);
    EACH (node, own)
        PUSH(y->program->ctx, call->absorbed, *node);
    return true;
}

static int latest_first(const void *a, const void *b) {
    uint32_t first = (*(occ_value *const *)a)->id, second = (*(occ_value *const *)b)->id;
    return (first < second) - (first > second);
}

void fuse_epilogues(program *owner, step_list steps) {
    value_list sources = {0};
    EACH (each, steps) {
        if (!is_formula(*each) || (*each)->target.value->type != OCC_FLOAT ||
            (*each)->expr->flags & (HAS_REDUCE | HAS_CHECK))
            continue;
        owner->current_node = (*each)->node;
        sources.count = 0;
        add_loaded(*each, &sources);
        /* The latest kernel first, since moving an earlier one keeps its operands alive longer. */
        if (sources.count > 0)
            qsort(sources.at, sources.count, sizeof(occ_value *), latest_first);
        EACH (source, sources)
            if (try_epilogue(*each, *source))
                break;
    }
}
