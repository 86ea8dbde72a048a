/* Lists of steps, and walks over all that a step touches. */
#include "ir/program.h"

void insert_step(region *into, step *moved, step *before) {
    moved->region = into;
    moved->next = before;
    moved->previous = before ? before->previous : into->last;
    *(moved->previous ? &moved->previous->next : &into->first) = moved;
    *(before ? &before->previous : &into->last) = moved;
}

void remove_step(step *gone) {
    *(gone->previous ? &gone->previous->next : &gone->region->first) = gone->next;
    *(gone->next ? &gone->next->previous : &gone->region->last) = gone->previous;
}

step *add_step(occ_node *node, step_kind kind) {
    program *owner = node->program;
    step *fresh = NEW(owner->ctx, step);
    *fresh = (step){.kind = kind, .id = ++owner->serial, .node = node};
    fresh->rank_in_order = fresh->id;
    insert_step(owner->current_region, fresh, NULL);
    return fresh;
}

region *new_region(program *owner) {
    region *fresh = NEW(owner->ctx, region);
    fresh->parent = owner->current_region;
    return fresh;
}

occ_expr **keep_exprs(program *owner, int count, occ_expr *const exprs[]) {
    occ_expr **kept = NEW_ARRAY(owner->ctx, occ_expr *, (size_t)count);
    for (int i = 0; i < count; i++)
        kept[i] = exprs[i];
    return kept;
}

step *copy_step(const step *assignment) {
    program *owner = assignment->node->program;
    step *copy = duplicate(owner->ctx, assignment, sizeof *copy);
    copy->loops = keep_exprs(owner, copy->loop_count, copy->loops);
    copy->target.at = keep_exprs(owner, copy->target.rank, copy->target.at);
    return copy;
}

void set_loops(step *each, occ_index loops) {
    for (int i = 0; i < loops.rank; i++)
        (void)extent_of(loops.at[i]);
    each->loop_count = loops.rank;
    each->loops = keep_exprs(each->node->program, loops.rank, loops.at);
}

occ_shape loop_extents(const step *each) {
    occ_shape extents = {0};
    for (int i = 0; i < each->loop_count; i++)
        occ_append(&extents, extent_of(each->loops[i]));
    return extents;
}

occ_expr *turn_number(const step *each) {
    return occ_ravel(each->node, occ_axes(each->loop_count, each->loops), loop_extents(each));
}

place place_at(occ_value *x, occ_index at) {
    if (at.rank > x->rank)
        refuse_current(x->program, "%s has fewer than %d axes", occ_describe(x), at.rank);
    while (at.rank < x->rank)
        occ_append(&at, size_expr(x->program, 0));
    return (place){x, at.rank, keep_exprs(x->program, at.rank, at.at)};
}

typedef void slot_action(void *with, occ_expr **slot);

static void each_of(int count, occ_expr **slots, slot_action *act, void *with) {
    for (int i = 0; i < count; i++)
        act(with, &slots[i]);
}

static void each_slot(step *each, slot_action *act, void *with) {
    each_of(each->loop_count, each->loops, act, with);
    each_of(each->target.rank, each->target.at, act, with);
    each_of(each->expr != NULL, &each->expr, act, with);
    for (int i = 0; i < each->arg_count; i++) {
        occ_arg *arg = each->args[i];
        if (arg) {
            each_of(arg->place.rank, arg->place.at, act, with);
            each_of(arg->count, arg->numbers, act, with);
        }
    }
    if (each->epilogue)
        each_slot(each->epilogue, act, with);
}

static void rewrite_slot(void *with, occ_expr **slot) {
    *slot = rewrite(with, *slot);
}

static void visit_slot(void *with, occ_expr **slot) {
    visit(with, *slot);
}

void rewrite_step(rewriter *with, step *each) {
    each_slot(each, rewrite_slot, with);
}

void visit_step(visitor *with, step *each) {
    each_slot(each, visit_slot, with);
}

static bool see_load(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_LOAD || x->kind == EXPR_ELEMENT)
        PUSH(x->program->ctx, *(value_list *)self->state, x->value);
    return x->flags & HAS_LOAD;
}

void add_loaded(step *each, value_list *found) {
    visit_step(&(visitor){see_load, found, 0}, each);
}

static void add_passed(step *each, arg_kind kind, value_list *found) {
    for (int i = 0; i < each->arg_count; i++)
        if (each->args[i] && each->args[i]->kind == kind)
            PUSH(each->node->program->ctx, *found, each->args[i]->place.value);
}

void add_read(step *each, value_list *found) {
    add_loaded(each, found);
    add_passed(each, ARG_READ, found);
}

void add_written(step *each, value_list *found) {
    if (each->kind == STEP_ASSIGN)
        PUSH(each->node->program->ctx, *found, each->target.value);
    add_passed(each, ARG_WRITE, found);
}

static void add_steps(context *ctx, const region *within, step_list *found) {
    EACH_STEP (each, within) {
        PUSH(ctx, *found, each);
        for (int i = 0; i < 2 && each->regions[i]; i++)
            add_steps(ctx, each->regions[i], found);
    }
}

step_list all_steps(program *owner) {
    step_list found = {0};
    add_steps(owner->ctx, &owner->top, &found);
    return found;
}

/* Lists the model's node behind `node`, and then those that its layer has taken in. */
static void credit(context *ctx, node_list *nodes, const occ_node *node, bool does_layer) {
    if (!node->output_names && node->parent) {
        credit(ctx, nodes, node->parent, does_layer);
    } else {
        bool is_listed = !node->op_type;
        EACH (earlier, *nodes)
            is_listed |= *earlier == node;
        if (!is_listed)
            PUSH(ctx, *nodes, node);
    }
    for (size_t i = node->absorbed.count; does_layer && i-- > 0;)
        credit(ctx, nodes, node->absorbed.at[i], true);
}

node_list nodes_of(context *ctx, const step *each) {
    enum { MOST_FOLLOWED = 256 };
    node_list nodes = {0};
    size_t count = each->absorbed.count;
    for (size_t i = 0; i <= count && nodes.count < MOST_FOLLOWED; i++) {
        bool is_own = i == (each->kind == STEP_CALL ? 0 : count);
        const occ_node *node =
            is_own ? each->node : each->absorbed.at[count - i - (each->kind != STEP_CALL)];
        credit(ctx, &nodes, node,
               each->kind == STEP_CALL || (each->expr && each->expr->flags & HAS_REDUCE));
    }
    return nodes;
}

bool has_no_turns(const step *each) {
    for (int i = 0; i < each->loop_count; i++)
        if (extent_of(each->loops[i])->high <= 0)
            return true;
    return false;
}

typedef struct {
    work_guess guess;
    double total;
} tally;

static double turns_of(occ_expr *index, work_guess guess) {
    const occ_expr *extent = extent_of(index);
    return guess == OPERATIONS_AT_WORST && occ_reads_data(extent) ? (double)extent->high
                                                                  : extent->estimate;
}

static int operations_in(const occ_expr *x) {
    enum { KERNEL_CALL = 32 };
    if (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY)
        return facts_of_op(x->op)->cost;
    return x->kind == EXPR_APPLY ? KERNEL_CALL : x->kind > EXPR_INDEX;
}

static bool see_work(visitor *self, occ_expr *x) {
    tally *work = self->state, inner = {work->guess, 1};
    if (x->kind != EXPR_REDUCE) {
        work->total += work->guess == OPERATIONS_AT_WORST ? operations_in(x) : 0;
        return work->guess == OPERATIONS_AT_WORST || x->flags & HAS_REDUCE;
    }
    visitor nested = {see_work, &inner, self->walk};
    visit(&nested, x->operands[1]);
    work->total += inner.total * turns_of(x->operands[0], work->guess);
    return false;
}

double estimate_work(step *each, work_guess guess) {
    tally work = {guess, 1};
    visit_step(&(visitor){see_work, &work, 0}, each);
    for (int i = 0; i < each->loop_count; i++)
        work.total *= turns_of(each->loops[i], guess);
    return work.total;
}
