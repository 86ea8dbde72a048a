/* Branches whose condition is only known at run time. */
#include <onnxcc/plugin.h>

#include "resolve/resolver.h"

typedef struct {
    occ_node *node;
    const occ_graph *graph;
    region *steps;
    occ_value **outputs;
    value_list parts;  /* the outputs as tensors */
    const char *fault; /* why it can never be taken, or NULL */
} side;

static void expand_side(void *argument) {
    side *self = argument;
    self->node->program->current_region = self->steps;
    occ_expand(self->node, self->graph, NULL, self->outputs);
}

static const char *first_error(context *ctx, size_t from) {
    while (!diagnostic_at(ctx, from).is_error)
        from++;
    return diagnostic_at(ctx, from).message;
}

static side resolve_side(occ_node *node, const occ_graph *graph) {
    context *ctx = node->program->ctx;
    side self = {
        node, graph, new_region(node->program), NEW_ARRAY(ctx, occ_value *, graph->outputs.count),
        {0},  NULL};
    size_t earlier = diagnostic_count(ctx);
    if (!run_for_node(node, expand_side, &self)) {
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

/* ONNX's own function bodies give a number as a scalar in one branch and as a list in the other. */
static void reshape_single_element(occ_node *node, side *changed, size_t position,
                                   const occ_value *model) {
    occ_value **part = &changed->parts.at[position];
    occ_warn(node, "its branches give %s and %s, so both are taken to have rank %d",
             occ_describe(*part), occ_describe(model), model->rank);
    region *outer = node->program->current_region;
    node->program->current_region = changed->steps;
    *part = occ_reshaped(node, *part, occ_shape_of(model));
    node->program->current_region = outer;
}

/* A tensor has one rank. Where the sides disagree, one is kept; should the rest of the model not
 * accept that rank, resolve_model comes back for the other. */
static void reconcile_ranks(occ_node *node, side sides[2]) {
    for (size_t i = 0; i < sides[0].parts.count; i++) {
        const occ_value *first = sides[0].parts.at[i], *second = sides[1].parts.at[i];
        if (first->type != second->type)
            occ_refuse(node, "its branches give %s and %s, which differ in type",
                       occ_describe(first), occ_describe(second));
        if (first->rank == second->rank)
            continue;
        int dropped = takes_second_choice(node) ? 0 : 1;
        if (fixed_count(first) == 1 && fixed_count(second) == 1) {
            reshape_single_element(node, &sides[dropped], i, sides[!dropped].parts.at[i]);
            continue;
        }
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
    occ_warn(node, "the run will end with a status if it takes the branch '%s': %s",
             printable(owner->ctx, dropped->graph->name), dropped->fault);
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
    for (size_t i = 0; i < kept->graph->outputs.count; i++)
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

static occ_value *merge_part(occ_node *node, occ_expr *condition, const side sides[2],
                             size_t position) {
    program *owner = node->program;
    occ_value *first = sides[0].parts.at[position], *second = sides[1].parts.at[position];
    if (first == second)
        return first;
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

void occ_branch(occ_node *node, occ_expr *condition, const occ_graph *yes, const occ_graph *no,
                occ_value *outputs[]) {
    int count = occ_graph_output_count(yes);
    if (yes->inputs.count || no->inputs.count || count != occ_graph_output_count(no))
        occ_refuse(node, "its branches must have no inputs, and the same number of outputs");
    if (condition->kind == EXPR_CONSTANT) {
        occ_expand(node, occ_is(condition, 1) ? yes : no, NULL, outputs);
        return;
    }
    side sides[2] = {resolve_side(node, yes)};
    sides[1] = resolve_side(node, no);
    if (sides[0].fault && sides[1].fault)
        occ_refuse(node, "neither branch is valid: %s; and %s", sides[0].fault, sides[1].fault);
    structure *results = occ_allocate(node, (size_t)count, sizeof(structure));
    if (!sides[0].fault && !sides[1].fault) {
        take_apart(node, sides, count, results);
        reconcile_ranks(node, sides);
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
