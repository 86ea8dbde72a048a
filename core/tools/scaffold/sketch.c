/* What a model's nodes show of their operator. */
#include <string.h>

#include "base/nearest.h"
#include "front/survey/survey.h"
#include "resolve/resolver.h"
#include "tools/scaffold/scaffold.h"

typedef struct {
    context *ctx;
    registry *plugins;
    const char *model_path;
    model_file *file;
    operator_sketch sketch;
    LIST(const source_node *) nodes;
    nearest match;
    map functions_seen;
    LIST(const occ_graph *) graphs;
} sketcher;

static void find_nodes(sketcher *self, const occ_graph *graph) {
    EACH (each, graph->nodes) {
        const source_node *node = *each;
        if (!strcmp(node->domain, self->sketch.op.domain) &&
            !strcmp(node->op_type, self->sketch.op.name))
            PUSH(self->ctx, self->nodes, node);
        else
            consider_name(&self->match, format(self->ctx, "%s%s%s", node->domain,
                                               *node->domain ? "::" : "", node->op_type));
        EACH (setting, node->attributes)
            if (setting->graph)
                PUSH(self->ctx, self->graphs, setting->graph);
        if (node->callee && !map_get_pointer(&self->functions_seen, node->callee)) {
            map_put_pointer(self->ctx, &self->functions_seen, node->callee, node);
            PUSH(self->ctx, self->graphs, node->callee->body);
        }
    }
}

static occ_type declared_type(const source_tensor *tensor) {
    const tensor_declaration *declared = declared_tensor(tensor->declared);
    if (tensor->initializer)
        return stored_type(tensor->initializer);
    return declared && is_tensor_type(declared->type) ? (occ_type)declared->type : OCC_NO_TYPE;
}

typedef struct {
    const sketcher *self;
    const char *name;
    occ_type type;
} type_search;

static void resolve_up_to(void *argument) {
    static const occ_target any = {.name = "generic", .lanes = 1};
    type_search *search = argument;
    const sketcher *self = search->self;
    compile_options options = {
        .model_path = self->model_path, .only_outputs = search->name, .threads = 1};
    occ_graph *graph = import_model(self->file);
    edit_graph(self->ctx, graph, &options);
    survey_model(self->plugins, &options, graph);
    program blank = {.ctx = self->ctx,
                     .options = &options,
                     .file = self->file,
                     .plugins = self->plugins,
                     .target = &any};
    search->type = resolve_model(&blank, graph)->outputs.at[0].type;
}

/* Few exporters declare inner tensors, but the nodes before one may show its type. */
static occ_type resolved_type(const sketcher *self, const source_tensor *tensor) {
    size_t earlier = diagnostic_count(self->ctx);
    type_search search = {self, tensor->name, OCC_NO_TYPE};
    if (tensor->graph == self->graphs.at[0])
        attempt(self->ctx, resolve_up_to, &search);
    keep_diagnostics(self->ctx, earlier);
    return search.type;
}

/* Each has its type in the first node that has it. */
static operand_sketches sketch_operands(const sketcher *self, bool are_inputs, occ_type fallback) {
    operand_sketches operands = {0};
    for (size_t i = 0;; i++) {
        const source_tensor *example = NULL;
        bool is_listed = false, is_optional = false;
        EACH (node, self->nodes) {
            const tensor_list *all = are_inputs ? &(*node)->inputs : &(*node)->outputs;
            const source_tensor *tensor = i < all->count ? all->at[i] : NULL;
            is_listed |= i < all->count;
            is_optional |= !tensor;
            example = example ? example : tensor;
        }
        if (!is_listed)
            return operands;
        occ_type type = example ? declared_type(example) : OCC_NO_TYPE;
        type = !type && example && are_inputs ? resolved_type(self, example) : type;
        PUSH(self->ctx, operands, ((operand_sketch){type ? type : fallback, is_optional}));
    }
}

static void note_attribute(sketcher *self, const attribute *found) {
    EACH (known, self->sketch.attributes) {
        if (!strcmp(known->example.name, found->name)) {
            known->uses++;
            return;
        }
    }
    PUSH(self->ctx, self->sketch.attributes, ((attribute_sketch){*found, 1}));
}

static void sketch_from_model(sketcher *self, const char *path) {
    context *ctx = self->ctx;
    operator_sketch *sketch = &self->sketch;
    self->model_path = path;
    self->file = read_model(ctx, path);
    PUSH(ctx, self->graphs, import_model(self->file));
    for (size_t i = 0; i < self->graphs.count; i++)
        find_nodes(self, self->graphs.at[i]);
    if (self->nodes.count == 0)
        fail(ctx, "%s has no node of %s%s", printable(ctx, path), printable(ctx, self->match.typed),
             suggestion(ctx, self->match.best));
    sketch->node_count = self->nodes.count;
    sketch->opset = self->nodes.at[0]->opset;
    sketch->inputs = sketch_operands(self, true, OCC_FLOAT);
    if (sketch->inputs.count == 0 || sketch->inputs.at[0].is_optional)
        fail(ctx,
             "a plugin's outputs start as copies of its first input, and a node of %s has none\n"
             "hint: leave out --from",
             printable(ctx, self->match.typed));
    sketch->outputs = sketch_operands(self, false, sketch->inputs.at[0].type);
    EACH (node, self->nodes)
        EACH (each, (*node)->attributes)
            note_attribute(self, each);
}

operator_sketch sketch_operator(registry *plugins, operator_name op, const char *model_path) {
    context *ctx = plugins->ctx;
    sketcher self = {.ctx = ctx, .plugins = plugins, .sketch = {op, .opset = 1, .node_count = 1}};
    self.match.typed = format(ctx, "%s%s%s", op.domain, *op.domain ? "::" : "", op.name);
    if (model_path) {
        sketch_from_model(&self, model_path);
        return self.sketch;
    }
    PUSH(ctx, self.sketch.inputs, ((operand_sketch){OCC_FLOAT, false}));
    PUSH(ctx, self.sketch.outputs, ((operand_sketch){OCC_FLOAT, false}));
    return self.sketch;
}
