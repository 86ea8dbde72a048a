/* Hands a node to the plugins that provide its operator, until one defines it. */
#include <string.h>

#include "front/survey/survey.h"
#include "resolve/resolver.h"

enum { DEEPEST_DEFINITION = 128 };

typedef struct {
    occ_node *node;
    void (*action)(void *);
    void *argument;
} errand;

static void run_and_settle(void *argument) {
    const errand *work = argument;
    size_t open = work->node->program->open_values.count;
    work->action(work->argument);
    settle_open_values(work->node->program, open);
}

bool run_for_node(occ_node *node, void (*action)(void *), void *argument) {
    program *owner = node->program;
    occ_node *outer_node = owner->current_node;
    region *outer_region = owner->current_region;
    size_t open = owner->open_values.count;
    int depth = owner->resolver->depth;
    owner->current_node = node;
    node->declined = false;
    bool succeeded = attempt(owner->ctx, run_and_settle, &(errand){node, action, argument});
    owner->current_node = outer_node;
    owner->current_region = outer_region;
    owner->open_values.count = open;
    owner->resolver->depth = depth;
    return succeeded;
}

void enter_node(occ_node *node) {
    resolver *state = node->program->resolver;
    if (++state->nodes_defined > 4 * (int64_t)MOST_NODES)
        fail_for_good(
            node->program->ctx,
            "%s: the model's loops, branches and functions expand past the limit of %d nodes",
            node_label(node), 4 * MOST_NODES);
    if (++state->depth > DEEPEST_DEFINITION)
        fail_for_good(node->program->ctx, "%s: definitions nest deeper than the limit of %d",
                      node_label(node), DEEPEST_DEFINITION);
}

void leave_node(occ_node *node) {
    node->program->resolver->depth--;
}

static void define_elementwise(occ_node *node, const occ_operator *entry) {
    enum { OPTIONAL_ROOM = 8 }; /* so that a plugin may look at inputs that are left off the end */
    occ_index at = occ_index_over(node, occ_broadcast(node, node->input_count, node->inputs));
    occ_expr **in =
        occ_allocate(node, (size_t)node->input_count + OPTIONAL_ROOM, sizeof(occ_expr *));
    for (int i = 0; i < node->input_count; i++)
        in[i] = node->inputs[i] ? occ_load_broadcast(node->inputs[i], at) : NULL;
    occ_set_output(node, 0, occ_formula(node, at, entry->elementwise(node, in)));
}

typedef struct {
    occ_node *node;
    const implementation *chosen;
} job;

static void run_definition(void *argument) {
    const job *work = argument;
    if (work->chosen->entry->define)
        work->chosen->entry->define(work->node);
    else
        define_elementwise(work->node, work->chosen->entry);
}

static void define_with(void *argument) {
    occ_node *node = ((job *)argument)->node;
    const implementation *chosen = ((job *)argument)->chosen;
    node->provider = chosen->from->path;
    node->is_elementwise = !chosen->entry->define;
    node->is_third_party = !chosen->from->is_built_in;
    node->overriding_folder = chosen->next ? chosen->from->folder : 0;
    /* An override's signature may cover only the nodes that it wants. */
    node->declined = chosen->next && chosen->next->from->folder != chosen->from->folder;
    check_against(node, chosen->signature);
    node->declined = false;
    call_plugin(node->program->ctx, chosen->from->plugin, node, run_definition, argument);
    check_outputs(node, chosen->signature);
}

static const implementation *implementations_of(occ_node *node) {
    const implementation *first =
        find_operator(node->program->plugins, node->domain, node->op_type, node->opset);
    if (!first)
        occ_refuse(node, "it is defined through %s%s%s opset %d, which no plugin provides",
                   node->domain, *node->domain ? "::" : "", node->op_type, node->opset);
    return first;
}

void define_node(occ_node *node) {
    context *ctx = node->program->ctx;
    size_t earlier = diagnostic_count(ctx), given_attributes = node->attributes.count;
    enter_node(node);
    for (job work = {node, implementations_of(node)}; !run_for_node(node, define_with, &work);) {
        if (!node->declined || !(work.chosen = work.chosen->next))
            give_up(ctx);
        keep_diagnostics(ctx, earlier);
        node->attributes.count = given_attributes;
        memset(node->outputs, 0, (size_t)node->output_count * sizeof(occ_value *));
    }
    leave_node(node);
    PUSH(ctx, node->program->nodes, node);
}

/* `model` gives the operator, the number of outputs, and the attributes that `settings` does not.
 */
static occ_node *build_like(occ_node *parent, const occ_node *model, const char *settings,
                            int input_count, occ_value *const inputs[]) {
    context *ctx = parent->program->ctx;
    occ_node *built = NEW(ctx, occ_node);
    *built = (occ_node){.program = parent->program,
                        .domain = model->domain,
                        .op_type = model->op_type,
                        .opset = model->opset,
                        .input_count = input_count,
                        .output_count = model->output_count,
                        .inputs = NEW_ARRAY(ctx, occ_value *, (size_t)input_count),
                        .outputs = NEW_ARRAY(ctx, occ_value *, (size_t)model->output_count),
                        .description = model->description,
                        .description_size = model->description_size,
                        .is_unique = model->description != NULL,
                        .parent = parent,
                        .scope = parent->scope};
    for (int i = 0; i < input_count; i++) {
        built->inputs[i] = inputs[i];
        if (inputs[i] && inputs[i]->is_open)
            settle_value(inputs[i]);
    }
    if (*settings)
        built->attributes =
            parse_attributes(ctx, built->op_type, implementations_of(built)->signature, settings);
    EACH (inherited, model->attributes)
        if (!find_attribute(&built->attributes, inherited->name))
            PUSH(ctx, built->attributes, *inherited);
    define_node(built);
    return built;
}

static occ_node node_named(context *ctx, const char *op, int opset, int output_count) {
    const char *name = duplicate(ctx, op, strcspn(op, "< ")), *separator = strstr(name, "::");
    return (occ_node){.domain = separator ? duplicate(ctx, name, (size_t)(separator - name)) : "",
                      .op_type = separator ? separator + 2 : name,
                      .opset = opset,
                      .output_count = output_count};
}

occ_node *occ_build_node(occ_node *node, const char *op, int opset, int output_count,
                         int input_count, occ_value *const inputs[]) {
    occ_node model = node_named(node->program->ctx, op, opset, output_count);
    return build_like(node, &model, op + strcspn(op, "<"), input_count, inputs);
}

occ_value *occ_build_described(occ_node *node, const char *op, const void *description, size_t size,
                               int input_count, occ_value *const inputs[]) {
    occ_node model = node_named(node->program->ctx, op, 1, 1);
    model.description = duplicate(node->program->ctx, description, size);
    model.description_size = size;
    return occ_output(build_like(node, &model, "", input_count, inputs), 0);
}

void occ_read_description(const occ_node *node, void *description, size_t size) {
    if (!node->description)
        refuse_current(node->program, "%s was built without a description", node->op_type);
    memset(description, 0, size);
    memcpy(description, node->description,
           size < node->description_size ? size : node->description_size);
}

occ_node *occ_rebuild_node(occ_node *model, const char *changes, int input_count,
                           occ_value *const inputs[]) {
    return build_like(model, model, changes, input_count, inputs);
}
