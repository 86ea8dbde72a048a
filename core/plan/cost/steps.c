/* A multiply-add is one term of a sum of products. A kernel is credited with those of the formulas
 * that it replaced, so no operator has to state its own. */
#include "plan/cost/cost.h"

typedef struct {
    const sizing *sizes;
    context *ctx;
    map credited; /* steps that a kernel already stands for */
} counter;

static bool is_product(const occ_expr *x) {
    if (x->kind == EXPR_SELECT)
        return is_product(x->operands[1]) || is_product(x->operands[2]);
    return x->kind == EXPR_CAST ? is_product(x->operands[0]) : is_op(x, OCC_MUL);
}

static bool see_sum_of_products(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_REDUCE && x->op == OCC_ADD && is_product(x->operands[1]))
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_REDUCE;
}

/* A sum is worked out once for each value of the indices that it depends on. */
static double own_multiply_adds(const counter *self, step *each) {
    expr_list sums = {0};
    visit_step(&(visitor){see_sum_of_products, &sums, 0}, each);
    double total = 0;
    EACH (sum, sums) {
        double terms = size_at(self->sizes, extent_of((*sum)->operands[0]));
        expr_list outer = free_indices(*sum);
        EACH (index, outer)
            terms *= size_at(self->sizes, extent_of(*index));
        total += terms;
    }
    return total;
}

/* Follows what `last` read, as far as the steps whose work is still done. */
static double replaced_multiply_adds(counter *self, step *last) {
    step_list pending = {0};
    value_list sources = {0};
    double total = 0;
    PUSH(self->ctx, pending, last);
    while (pending.count > 0) {
        step *each = pending.at[--pending.count];
        if (each->live_in == self->sizes->owner->liveness || each->merged_into ||
            map_get_pointer(&self->credited, each))
            continue;
        map_put_pointer(self->ctx, &self->credited, each, each);
        total += own_multiply_adds(self, each);
        if (each->replaces)
            PUSH(self->ctx, pending, each->replaces);
        sources.count = 0;
        add_read(each, &sources);
        EACH (x, sources)
            for (size_t i = 0; !(*x)->is_constant && i < (*x)->writers.count; i++)
                PUSH(self->ctx, pending, (*x)->writers.at[i]);
    }
    return total;
}

static const char *result_of(step *each) {
    const occ_value *result = each->target.value;
    for (int i = 0; !result && i < each->arg_count; i++)
        if (each->args[i] && each->args[i]->kind == ARG_WRITE && !each->args[i]->is_scratch)
            result = each->args[i]->place.value;
    return result ? show_type(result) : "";
}

static void name_step(context *ctx, step_cost *cost) {
    enum { MOST_OPERATORS = 5 };
    node_list nodes = nodes_of(ctx, cost->step);
    text operators = {.ctx = ctx};
    for (size_t i = 0; i < nodes.count; i++) {
        const occ_node *node = nodes.at[i];
        if (i <= MOST_OPERATORS)
            text_printf(&operators, "%s%s", i ? "+" : "",
                        i < MOST_OPERATORS ? printable(ctx, node->op_type) : "...");
        if (node->name || (node->output_names && node->output_count > 0))
            PUSH(ctx, cost->node_names, node->name ? node->name : node->output_names[0]);
    }
    cost->operators = nodes.count ? text_finish(&operators) : "Copy";
}

cost_list find_costs(const sizing *sizes, const plan *layout) {
    counter self = {.sizes = sizes, .ctx = sizes->owner->ctx};
    cost_list costs = {0};
    EACH (each, layout->steps) {
        if ((*each)->kind != STEP_ASSIGN && (*each)->kind != STEP_CALL)
            continue;
        step_cost cost = {.step = *each, .result = result_of(*each)};
        name_step(self.ctx, &cost);
        cost.multiply_adds = own_multiply_adds(&self, *each);
        if ((*each)->replaces)
            cost.multiply_adds += replaced_multiply_adds(&self, (*each)->replaces);
        for (const region *within = (*each)->region; within; within = within->parent)
            cost.repeats |= within->counter != NULL;
        PUSH(self.ctx, costs, cost);
    }
    return costs;
}

const char *show_nodes(context *ctx, const step_cost *cost) {
    if (cost->node_names.count == 0)
        return "";
    const char *first = printable(ctx, cost->node_names.at[0]);
    if (cost->node_names.count == 1)
        return first;
    return format(ctx, "%s, and %zu more", first, cost->node_names.count - 1);
}

void add_json_of_step(context *ctx, json_t *object, const step_cost *cost) {
    json_put(ctx, object, "operators", json_text(ctx, cost->operators));
    json_put(ctx, object, "result", json_text(ctx, cost->result));
    json_t *nodes = json_put(ctx, object, "nodes", json_array());
    EACH (name, cost->node_names)
        json_push(ctx, nodes, json_text(ctx, *name));
}
