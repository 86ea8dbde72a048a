/* Walks a graph's nodes in order, expanding the model's own functions. */
#include <onnxcc/plugin.h>

#include "resolve/resolver.h"

enum { MOST_ERRORS = 20 };

scope *new_scope(program *owner, const occ_graph *graph, scope *parent) {
    scope *fresh = NEW(owner->ctx, scope);
    *fresh = parent ? *parent : (scope){0};
    fresh->graph = graph;
    fresh->parent = parent;
    fresh->only_nodes = NULL;
    fresh->values = NEW_ARRAY(owner->ctx, occ_value *, graph->tensors.count);
    fresh->failed = NEW_ARRAY(owner->ctx, bool, graph->tensors.count);
    return fresh;
}

static scope *scope_of(scope *within, const source_tensor *tensor) {
    while (within->graph != tensor->graph)
        within = within->parent;
    return within;
}

static occ_value *initializer_value(program *owner, const source_tensor *tensor) {
    occ_value *x = map_get_pointer(&owner->resolver->weights, tensor);
    if (x)
        return x;
    const char *label =
        format(owner->ctx, "the initializer '%s'", printable(owner->ctx, tensor->name));
    x = weight_value(stand_in_node(owner, label),
                     read_stored_tensor(owner->file, tensor->initializer, tensor->name));
    x->name = tensor->name;
    /* One that is unpacked by a formula belongs to the region that it was made in. */
    if (x->writers.count == 0)
        map_put_pointer(owner->ctx, &owner->resolver->weights, tensor, x);
    return x;
}

static occ_value *value_of(program *owner, scope *within, const source_tensor *tensor) {
    if (!tensor)
        return NULL;
    occ_value *x = scope_of(within, tensor)->values[tensor->slot];
    if (!x && tensor->initializer)
        return initializer_value(owner, tensor);
    return x;
}

static bool any_failed(scope *within, const tensor_list *tensors) {
    EACH (tensor, *tensors)
        if (*tensor && scope_of(within, *tensor)->failed[(*tensor)->slot])
            return true;
    return false;
}

/* In a function's body, an attribute may stand for one of the call's. If the call has none and
 * there is no default, the node goes without. */
static attribute_list bind_attributes(program *owner, const scope *within,
                                      const source_node *source) {
    attribute_list bound = {0};
    EACH (each, source->attributes) {
        const attribute *actual = each;
        if (each->reference && within->call &&
            !(actual = find_attribute(&within->call->attributes, each->reference)))
            actual = find_attribute(&within->callee->defaults, each->reference);
        if (!actual)
            continue;
        PUSH(owner->ctx, bound, *actual);
        bound.at[bound.count - 1].name = each->name;
    }
    return bound;
}

static void expand_function(occ_node *node, const function *callee) {
    const occ_graph *body = callee->body;
    if ((size_t)node->input_count > body->inputs.count ||
        (size_t)node->output_count > body->outputs.count)
        occ_refuse(node, "has %d inputs and %d outputs, but the function has %zu and %zu",
                   node->input_count, node->output_count, body->inputs.count, body->outputs.count);
    scope *inside = new_scope(node->program, body, node->scope);
    inside->call = node;
    inside->callee = callee;
    for (int i = 0; i < node->input_count; i++)
        inside->values[body->inputs.at[i]->slot] = node->inputs[i];
    occ_value **outputs = occ_allocate(node, body->outputs.count, sizeof(occ_value *));
    enter_node(node);
    resolve_scope(node->program, inside, outputs);
    leave_node(node);
    for (int i = 0; i < node->output_count; i++)
        occ_set_output(node, i, outputs[i]);
}

typedef struct {
    occ_node *node;
    const source_node *source;
} job;

static void resolve_node(void *argument) {
    occ_node *node = ((job *)argument)->node;
    const source_node *source = ((job *)argument)->source;
    for (int i = 0; i < node->input_count; i++)
        node->inputs[i] = value_of(node->program, node->scope, source->inputs.at[i]);
    if (source->callee)
        expand_function(node, source->callee);
    else
        define_for_each_rank(node, source);
    for (int i = 0; i < node->output_count; i++) {
        const source_tensor *tensor = source->outputs.at[i];
        occ_value *y = node->outputs[i];
        if (!tensor || !y || node->scope->values[tensor->slot])
            continue;
        node->scope->values[tensor->slot] = y;
        y->name = y->name ? y->name : tensor->name;
        compare_with_declared(y, tensor);
    }
}

static occ_node *instantiate(program *owner, scope *within, const source_node *source) {
    occ_node *node = NEW(owner->ctx, occ_node);
    *node = (occ_node){.program = owner,
                       .name = source->name,
                       .domain = source->domain,
                       .op_type = source->op_type,
                       .opset = source->opset,
                       .attributes = bind_attributes(owner, within, source),
                       .input_count = (int)source->inputs.count,
                       .output_count = (int)source->outputs.count,
                       .inputs = NEW_ARRAY(owner->ctx, occ_value *, source->inputs.count),
                       .outputs = NEW_ARRAY(owner->ctx, occ_value *, source->outputs.count),
                       .output_names = source->output_names,
                       .parent = within->call,
                       .scope = within};
    return node;
}

void resolve_scope(program *owner, scope *within, occ_value *outputs[]) {
    const occ_graph *graph = within->graph;
    int errors = 0;
    EACH (each, graph->nodes) {
        const source_node *source = *each;
        if (!within->parent)
            note_progress(owner->ctx, "resolving nodes",
                          (double)(each - graph->nodes.at) / (double)graph->nodes.count);
        if (within->only_nodes && !map_get_pointer(within->only_nodes, source))
            continue;
        if (!errors ||
            !(any_failed(within, &source->inputs) || any_failed(within, &source->captures))) {
            job work = {instantiate(owner, within, source), source};
            if (run_for_node(work.node, resolve_node, &work))
                continue;
            if (++errors == MOST_ERRORS)
                break;
        }
        EACH (tensor, source->outputs)
            if (*tensor)
                within->failed[(*tensor)->slot] = true;
    }
    if (errors)
        give_up(owner->ctx);
    for (size_t i = 0; i < graph->outputs.count; i++)
        outputs[i] = value_of(owner, within, graph->outputs.at[i]);
}

int occ_graph_input_count(const occ_graph *graph) {
    return (int)graph->inputs.count;
}

int occ_graph_output_count(const occ_graph *graph) {
    return (int)graph->outputs.count;
}

int occ_graph_input_rank(const occ_graph *graph, int position) {
    const tensor_declaration *type = declared_tensor(graph->inputs.at[position]->declared);
    return type && type->has_shape && type->rank <= OCC_MAX_RANK ? (int)type->rank : -1;
}

occ_type occ_graph_output_type(const occ_graph *graph, int position) {
    const tensor_declaration *type = declared_tensor(graph->outputs.at[position]->declared);
    return type && is_tensor_type(type->type) ? (occ_type)type->type : OCC_NO_TYPE;
}

/* A graph that was passed to a function still belongs to the call in whose body it is written. */
static void enter_own_call(scope *inside) {
    const scope *home = inside->parent;
    while (home && home->graph != inside->graph->parent)
        home = home->parent;
    if (!home)
        return; /* it is the default of a function's attribute */
    inside->call = home->call;
    inside->callee = home->callee;
}

void expand_graph(occ_node *node, const occ_graph *graph, occ_value *const inputs[],
                  occ_value *outputs[]) {
    scope *inside = new_scope(node->program, graph, node->scope);
    enter_own_call(inside);
    for (size_t i = 0; i < graph->inputs.count; i++)
        inside->values[graph->inputs.at[i]->slot] = inputs[i];
    resolve_scope(node->program, inside, outputs);
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (!outputs[i])
            occ_refuse(node, "its subgraph's output '%s' is an input that was omitted",
                       printable(node->program->ctx, graph->outputs.at[i]->name));
}

void occ_expand(occ_node *node, const occ_graph *graph, occ_value *const inputs[],
                occ_value *outputs[]) {
    expand_graph(node, graph, inputs, outputs);
    for (size_t i = 0; i < graph->outputs.count; i++)
        outputs[i] = with_one_rank(node, outputs[i]);
}
