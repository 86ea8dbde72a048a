/* Branches whose condition is only known at run time. */
#include <onnxcc/plugin.h>

#include "resolve/resolver.h"

typedef struct {
    occ_node *node;
    const two_ways *ways;
    bool holds; /* the condition */
    region *steps;
    occ_value **outputs;
    value_list parts;  /* the outputs as tensors */
    const char *fault; /* why it can never be taken, or NULL */
} side;

static void expand_side(void *argument) {
    side *self = argument;
    self->node->program->current_region = self->steps;
    self->ways->define(self->ways->argument, self->holds, self->outputs);
}

static const char *first_error(context *ctx, size_t from) {
    while (!diagnostic_at(ctx, from).is_error)
        from++;
    return diagnostic_at(ctx, from).message;
}

static side resolve_side(occ_node *node, const two_ways *ways, bool holds) {
    context *ctx = node->program->ctx;
    side self = {.node = node,
                 .ways = ways,
                 .holds = holds,
                 .steps = new_region(node->program),
                 .outputs = NEW_ARRAY(ctx, occ_value *, (size_t)ways->count)};
    size_t earlier = diagnostic_count(ctx);
    if (!run_for_node(node, expand_side, &self)) {
        if (ways->needs_both)
            give_up(ctx);
        self.fault = first_error(ctx, earlier);
        keep_diagnostics(ctx, earlier);
    }
    return self;
}

static void take_apart(occ_node *node, side sides[2], int count, structure results[]) {
    region *outer = node->program->current_region;
    for (int i = 0; i < count; i++) {
        results[i] = join_structures(node, structure_of(node, sides[0].outputs[i]),
                                     structure_of(node, sides[1].outputs[i]));
        for (side *each = sides; each < sides + 2; each++) {
            node->program->current_region = each->steps;
            add_parts(node, each->outputs[i], results[i], &each->parts);
        }
    }
    node->program->current_region = outer;
}

/* The ranks that a part may have, a bit for each. */
static unsigned ranks_of(const side sides[2], size_t position) {
    unsigned ranks = 0;
    for (int i = 0; i < 2; i++) {
        const occ_value *x = sides[i].parts.at[position];
        ranks |= 1U << x->rank | (x->has_own_rank ? 1U << x->other_rank : 0);
    }
    return ranks;
}

static bool can_keep_both_ranks(const side sides[2], size_t position) {
    return fixed_count(sides[0].parts.at[position]) == 1 &&
           fixed_count(sides[1].parts.at[position]) == 1 &&
           __builtin_popcount(ranks_of(sides, position)) == 2;
}

static void fix_own_ranks(occ_node *node, side sides[2], size_t position) {
    region *outer = node->program->current_region;
    for (side *each = sides; each < sides + 2; each++) {
        node->program->current_region = each->steps;
        each->parts.at[position] = with_one_rank(node, each->parts.at[position]);
    }
    node->program->current_region = outer;
}

/* A tensor has one rank. Where the sides disagree, one is kept; should the rest of the model not
 * accept that rank, resolve_model comes back for the other. */
static void reconcile_ranks(occ_node *node, side sides[2], bool has_only_tensors) {
    for (size_t i = 0; i < sides[0].parts.count; i++) {
        if (sides[0].parts.at[i]->type != sides[1].parts.at[i]->type)
            occ_refuse(node, "its branches give %s and %s, which differ in type",
                       occ_describe(sides[0].parts.at[i]), occ_describe(sides[1].parts.at[i]));
        if (has_only_tensors && can_keep_both_ranks(sides, i))
            continue;
        fix_own_ranks(node, sides, i);
        if (sides[0].parts.at[i]->rank == sides[1].parts.at[i]->rank)
            continue;
        int dropped = takes_second_choice(node) ? 0 : 1;
        sides[dropped].fault = occ_format(node, "it gives %s, where the other gives %s",
                                          occ_describe(sides[dropped].parts.at[i]),
                                          occ_describe(sides[!dropped].parts.at[i]));
        return;
    }
}

/* Only one side can run, so it needs no branch: just the check that it is the one taken. */
static void keep_only(occ_node *node, occ_expr *taken, const side *kept, const side *dropped,
                      occ_value *outputs[]) {
    program *owner = node->program;
    const char *label = dropped->ways->labels[!dropped->holds];
    if (dropped->ways->needs_both)
        occ_refuse(node, "when the run %s, %s", label, dropped->fault);
    occ_warn(node, "the run will end with a status if it %s: %s", label, dropped->fault);
    add_requirement(node, taken, OCC_BAD_BRANCH);
    EACH_STEP (each, kept->steps) {
        remove_step(each);
        insert_step(owner->current_region, each, NULL);
        if (each->kind == STEP_REQUIRE && is_static(each->expr)) {
            remove_step(each);
            add_requirement(node, each->expr, each->status);
        }
        for (int i = 0; i < 2 && each->regions[i]; i++)
            each->regions[i]->parent = owner->current_region;
    }
    for (int i = 0; i < kept->ways->count; i++)
        outputs[i] = kept->outputs[i];
}

static occ_expr *merge_size(occ_node *node, occ_expr *condition, const side sides[2],
                            occ_expr *const sizes[2]) {
    program *owner = node->program;
    if (sizes[0] == sizes[1])
        return sizes[0];
    if (is_static(condition) && is_static(sizes[0]) && is_static(sizes[1]))
        return occ_select(condition, sizes[0], sizes[1]);
    occ_expr *larger = occ_max(sizes[0], sizes[1]);
    symbol *merged = new_symbol(owner, SYMBOL_DATA, NULL, 0, larger->high);
    merged->bound = larger;
    region *outer = owner->current_region;
    for (int i = 0; i < 2; i++) {
        owner->current_region = sides[i].steps;
        assign_symbol(node, merged, sizes[i]);
    }
    owner->current_region = outer;
    return merged->expr;
}

/* A condition that holds after the branch if that of the side that ran does. */
static occ_expr *merge_condition(occ_node *node, occ_expr *condition, const side sides[2],
                                 occ_expr *const own[2]) {
    if (is_static(own[0]) && is_static(own[1]))
        return occ_select(condition, own[0], own[1]);
    occ_value *merged = new_variable(node, OCC_BOOL, OCC_NO_AXES);
    region *outer = node->program->current_region;
    for (int i = 0; i < 2; i++) {
        node->program->current_region = sides[i].steps;
        add_assignment(node, OCC_NO_AXES, merged, OCC_NO_AXES, own[i]);
    }
    node->program->current_region = outer;
    return occ_element(merged, 0);
}

static occ_value *merge_two_ranks(occ_node *node, occ_expr *condition, const side sides[2],
                                  size_t position) {
    const occ_value *first = sides[0].parts.at[position];
    occ_value *merged = new_variable(node, first->type, occ_shape_of(first));
    occ_expr *has_first_rank[2];
    region *outer = node->program->current_region;
    for (int i = 0; i < 2; i++) {
        occ_value *x = sides[i].parts.at[position];
        occ_expr *has_own = x->has_own_rank ? x->has_own_rank : bool_expr(node->program, true);
        has_first_rank[i] = x->rank == first->rank ? has_own : occ_not(has_own);
        node->program->current_region = sides[i].steps;
        store_variable(node, merged, OCC_NO_AXES, with_rank(node, x, first->rank));
    }
    node->program->current_region = outer;
    allow_other_rank(merged, merge_condition(node, condition, sides, has_first_rank),
                     __builtin_ctz(ranks_of(sides, position) & ~(1U << first->rank)));
    return merged;
}

static occ_value *merge_part(occ_node *node, occ_expr *condition, const side sides[2],
                             size_t position) {
    program *owner = node->program;
    occ_value *first = sides[0].parts.at[position], *second = sides[1].parts.at[position];
    if (first == second)
        return first;
    if (can_keep_both_ranks(sides, position))
        return merge_two_ranks(node, condition, sides, position);
    occ_shape shape = {0};
    for (int axis = 0; axis < first->rank; axis++)
        occ_append(&shape, merge_size(node, condition, sides,
                                      (occ_expr *[]){first->dims[axis], second->dims[axis]}));
    occ_value *merged = new_variable(node, first->type, shape);
    region *outer = owner->current_region;
    for (int i = 0; i < 2; i++) {
        owner->current_region = sides[i].steps;
        store_variable(node, merged, (occ_index){0}, sides[i].parts.at[position]);
    }
    owner->current_region = outer;
    return merged;
}

void define_both_ways(occ_node *node, const two_ways *ways, occ_value *outputs[]) {
    occ_expr *condition = under_facts(ways->condition);
    int count = ways->count;
    bool holds = occ_is(condition, 1) || is_required(condition);
    if (holds || occ_is(condition, 0) || is_required(occ_not(condition))) {
        ways->define(ways->argument, holds, outputs);
        return;
    }
    side sides[2] = {resolve_side(node, ways, true)};
    sides[1] = resolve_side(node, ways, false);
    if (sides[0].fault && sides[1].fault)
        occ_refuse(node, "neither branch is valid: %s; and %s", sides[0].fault, sides[1].fault);
    structure *results = occ_allocate(node, (size_t)count, sizeof(structure));
    if (!sides[0].fault && !sides[1].fault) {
        take_apart(node, sides, count, results);
        reconcile_ranks(node, sides, sides[0].parts.count == (size_t)count);
    }
    for (int kept = 0; kept < 2; kept++) {
        if (sides[!kept].fault) {
            keep_only(node, kept ? occ_not(condition) : condition, &sides[kept], &sides[!kept],
                      outputs);
            return;
        }
    }
    step *branch = add_step(node, STEP_BRANCH);
    branch->expr = condition;
    branch->regions[0] = sides[0].steps;
    branch->regions[1] = sides[1].steps;
    value_list merged = {0};
    for (size_t i = 0; i < sides[0].parts.count; i++)
        PUSH(node->program->ctx, merged, merge_part(node, condition, sides, i));
    occ_value *const *parts = merged.at;
    for (int i = 0; i < count; i++)
        outputs[i] = from_parts(node, results[i], &parts);
}

typedef struct {
    occ_node *node;
    const occ_graph *yes, *no;
} subgraphs;

static void expand_subgraph(void *argument, bool holds, occ_value *outputs[]) {
    const subgraphs *self = argument;
    expand_graph(self->node, holds ? self->yes : self->no, NULL, outputs);
}

void occ_branch(occ_node *node, occ_expr *condition, const occ_graph *yes, const occ_graph *no,
                occ_value *outputs[]) {
    two_ways ways = {
        condition, occ_graph_output_count(yes), expand_subgraph, &(subgraphs){node, yes, no}, {0},
        false};
    if (yes->inputs.count || no->inputs.count || ways.count != occ_graph_output_count(no))
        occ_refuse(node, "its branches must have no inputs, and the same number of outputs");
    for (int i = 0; i < 2; i++)
        ways.labels[i] = occ_format(node, "takes the branch '%s'",
                                    printable(node->program->ctx, (i ? no : yes)->name));
    define_both_ways(node, &ways, outputs);
    /* Only the model's own nodes know what to do with two ranks. */
    for (int i = 0; !node->output_names && i < ways.count; i++)
        outputs[i] = with_one_rank(node, outputs[i]);
}
