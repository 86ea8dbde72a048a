#include "front/import/import.h"

#include <string.h>

#include "base/text.h"
#include "front/import/messages.h"

enum { MOST_ERRORS = 20, NEWEST_IMAGINABLE_OPSET = 1 << 20 };

typedef struct {
    context *ctx;
    map model_opsets, function_opsets; /* by domain, to the version */
    map functions;                     /* by function_key */
    LIST(function *) called;
    int errors;
    size_t repeated_initializers;
} importer;

static occ_graph *import_graph(importer *self, const Onnx__GraphProto *proto, occ_graph *parent);

static OCC_PRINTF(2, 3) void complain(importer *self, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, self->ctx, pattern);
    report(self->ctx, "%s", message);
    if (++self->errors == MOST_ERRORS)
        give_up(self->ctx);
}

const char *source_label(context *ctx, const source_node *node) {
    const char *op_type = printable(ctx, node->op_type);
    if (node->name)
        return format(ctx, "node '%s' (%s)", printable(ctx, node->name), op_type);
    if (node->outputs.count > 0)
        return format(ctx, "the node that makes '%s' (%s)", printable(ctx, node->output_names[0]),
                      op_type);
    return format(ctx, "a node (%s)", op_type);
}

static const char *import_domain(context *ctx, ProtobufCBinaryData bytes) {
    const char *domain = import_string(ctx, bytes);
    return strcmp(domain, "ai.onnx") ? domain : "";
}

/* Where a domain is imported twice, ONNX's rule is that the highest version counts. */
static void import_opsets(importer *self, map *opsets, size_t count,
                          Onnx__OperatorSetIdProto **each) {
    for (size_t i = 0; i < count; i++) {
        const char *domain = import_domain(self->ctx, each[i]->domain);
        const int64_t *earlier = map_get(opsets, domain);
        if (!earlier || *earlier < each[i]->version)
            map_put(self->ctx, opsets, domain, &each[i]->version);
    }
}

static int opset_of(importer *self, source_node *node) {
    const int64_t *version = map_get(&self->function_opsets, node->domain);
    const char *domain = *node->domain ? printable(self->ctx, node->domain) : "ai.onnx";
    if (!version && !(version = map_get(&self->model_opsets, node->domain)))
        node->lacks_opset = true;
    else if (*version < 0 || *version > NEWEST_IMAGINABLE_OPSET)
        fail(self->ctx, "the model imports opset %lld of the domain '%s', which is no version",
             (long long)*version, domain);
    return version ? (int)*version : 1;
}

static const char *function_key(context *ctx, ProtobufCBinaryData domain, ProtobufCBinaryData name,
                                ProtobufCBinaryData overload) {
    return format(ctx, "%zu %zu %s%s%s", name.len, overload.len, import_domain(ctx, domain),
                  import_string(ctx, name), import_string(ctx, overload));
}

static source_tensor *add_tensor(importer *self, occ_graph *graph, const char *name) {
    source_tensor *tensor = NEW(self->ctx, source_tensor);
    *tensor = (source_tensor){.name = name, .graph = graph, .slot = graph->tensors.count};
    map_put(self->ctx, &graph->tensors, name, tensor);
    return tensor;
}

/* `origin` is NULL for a node's output. */
static source_tensor *define_tensor(importer *self, occ_graph *graph, const char *name,
                                    source_node *node, const char *origin) {
    context *ctx = self->ctx;
    source_tensor *tensor = map_get(&graph->tensors, name);
    if (!tensor) {
        tensor = add_tensor(self, graph, name);
        tensor->producer = node;
        return tensor;
    }
    complain(self, "the tensor '%s' is produced twice: by %s and by %s", printable(ctx, name),
             tensor->producer      ? source_label(ctx, tensor->producer)
             : tensor->initializer ? "an initializer"
                                   : "an input",
             node ? source_label(ctx, node) : origin);
    return tensor;
}

static source_tensor *find_tensor(importer *self, occ_graph *graph, const char *name) {
    for (occ_graph *owner = graph; owner; owner = owner->parent) {
        source_tensor *tensor = map_get(&owner->tensors, name);
        if (tensor && owner != graph)
            PUSH(self->ctx, owner->importing->captures, tensor);
        if (tensor)
            return tensor;
    }
    return NULL;
}

static source_node *declare_node(importer *self, occ_graph *graph, const Onnx__NodeProto *proto) {
    context *ctx = self->ctx;
    source_node *node = NEW(ctx, source_node);
    node->name = proto->name.len ? import_string(ctx, proto->name) : NULL;
    node->domain = import_domain(ctx, proto->domain);
    node->op_type = import_string(ctx, proto->op_type);
    node->output_names = NEW_ARRAY(ctx, const char *, proto->n_output);
    for (size_t i = 0; i < proto->n_output; i++) {
        const char *name = node->output_names[i] = import_string(ctx, proto->output[i]);
        PUSH(ctx, node->outputs, *name ? define_tensor(self, graph, name, node, NULL) : NULL);
    }
    node->opset = opset_of(self, node);
    if (self->functions.count > 0)
        node->callee = map_get(&self->functions,
                               function_key(ctx, proto->domain, proto->op_type, proto->overload));
    if (node->callee)
        PUSH(ctx, self->called, node->callee);
    return node;
}

static attribute import_any_attribute(importer *self, const Onnx__AttributeProto *proto,
                                      occ_graph *within) {
    attribute made = import_attribute(self->ctx, proto);
    if (made.kind == ATTRIBUTE_GRAPH && proto->g)
        made.graph = import_graph(self, proto->g, within);
    return made;
}

static void connect_node(importer *self, occ_graph *graph, source_node *node,
                         const Onnx__NodeProto *proto) {
    context *ctx = self->ctx;
    graph->importing = node;
    for (size_t i = 0; i < proto->n_input; i++) {
        const char *name = import_string(ctx, proto->input[i]);
        source_tensor *tensor = *name ? find_tensor(self, graph, name) : NULL;
        if (*name && !tensor)
            complain(
                self,
                "%s reads '%s', which is not an input, an initializer or the output of any node",
                source_label(ctx, node), printable(ctx, name));
        PUSH(ctx, node->inputs, tensor);
    }
    for (size_t i = 0; i < proto->n_attribute; i++)
        PUSH(ctx, node->attributes, import_any_attribute(self, proto->attribute[i], graph));
}

/* All outputs are declared before any input is looked up, so nodes may come in any order. */
static void import_nodes(importer *self, occ_graph *graph, size_t count, Onnx__NodeProto **protos) {
    for (size_t i = 0; i < count; i++)
        PUSH(self->ctx, graph->nodes, declare_node(self, graph, protos[i]));
    for (size_t i = 0; i < count; i++)
        connect_node(self, graph, graph->nodes.at[i], protos[i]);
    sort_nodes(self->ctx, graph);
}

static source_tensor *add_output(importer *self, occ_graph *graph, ProtobufCBinaryData bytes) {
    const char *name = import_string(self->ctx, bytes);
    source_tensor *tensor = find_tensor(self, graph, name);
    if (!tensor)
        complain(self, "nothing produces '%s', an output of '%s'", printable(self->ctx, name),
                 printable(self->ctx, graph->name));
    PUSH(self->ctx, graph->outputs, tensor);
    return tensor;
}

/* Where several have one name, the last counts, as in ONNX Runtime. */
static source_tensor *define_initializer(importer *self, occ_graph *graph, const char *name) {
    source_tensor *tensor = map_get(&graph->tensors, name);
    if (!tensor)
        return add_tensor(self, graph, name);
    if (self->repeated_initializers++ == 0)
        warn(self->ctx, "the initializer '%s' is listed twice; the last one counts",
             printable(self->ctx, name));
    return tensor;
}

static void import_initializers(importer *self, occ_graph *graph, const Onnx__GraphProto *proto) {
    for (size_t i = 0; i < proto->n_initializer; i++) {
        const char *name = import_string(self->ctx, proto->initializer[i]->name);
        define_initializer(self, graph, name)->initializer =
            import_tensor(self->ctx, proto->initializer[i], NULL);
    }
    for (size_t i = 0; i < proto->n_sparse_initializer; i++) {
        const Onnx__SparseTensorProto *sparse = proto->sparse_initializer[i];
        const char *name = sparse->values ? import_string(self->ctx, sparse->values->name) : "";
        define_initializer(self, graph, name)->initializer = import_tensor(self->ctx, NULL, sparse);
    }
}

static occ_graph *import_graph(importer *self, const Onnx__GraphProto *proto, occ_graph *parent) {
    context *ctx = self->ctx;
    occ_graph *graph = NEW(ctx, occ_graph);
    *graph = (occ_graph){.name = import_string(ctx, proto->name), .parent = parent};
    import_initializers(self, graph, proto);
    for (size_t i = 0; i < proto->n_input; i++) {
        const char *name = import_string(ctx, proto->input[i]->name);
        source_tensor *tensor = map_get(&graph->tensors, name);
        if (tensor && tensor->initializer)
            continue;
        tensor = define_tensor(self, graph, name, NULL, "another");
        tensor->declared = import_declaration(ctx, proto->input[i]->type);
        PUSH(ctx, graph->inputs, tensor);
    }
    import_nodes(self, graph, proto->n_node, proto->node);
    for (size_t i = 0; i < proto->n_value_info; i++) {
        source_tensor *tensor =
            map_get(&graph->tensors, import_string(ctx, proto->value_info[i]->name));
        if (tensor && tensor->producer)
            tensor->declared = import_declaration(ctx, proto->value_info[i]->type);
    }
    for (size_t i = 0; i < proto->n_output; i++) {
        source_tensor *tensor = add_output(self, graph, proto->output[i]->name);
        if (tensor && tensor->graph == graph && tensor->producer && proto->output[i]->type)
            tensor->declared = import_declaration(ctx, proto->output[i]->type);
    }
    return graph;
}

static void import_function(importer *self, function *callee, const Onnx__FunctionProto *proto) {
    context *ctx = self->ctx;
    occ_graph *body = callee->body = NEW(ctx, occ_graph);
    body->name = callee->name;
    map_free(ctx, &self->function_opsets);
    import_opsets(self, &self->function_opsets, proto->n_opset_import, proto->opset_import);
    for (size_t i = 0; i < proto->n_attribute_proto; i++)
        PUSH(ctx, callee->defaults, import_any_attribute(self, proto->attribute_proto[i], NULL));
    for (size_t i = 0; i < proto->n_input; i++)
        PUSH(ctx, body->inputs,
             define_tensor(self, body, import_string(ctx, proto->input[i]), NULL, "another"));
    import_nodes(self, body, proto->n_node, proto->node);
    for (size_t i = 0; i < proto->n_output; i++)
        add_output(self, body, proto->output[i]);
}

occ_graph *import_model(model_file *file) {
    const Onnx__ModelProto *model = file->proto;
    static const int64_t first_opset = 1;
    importer self = {.ctx = file->ctx};
    import_opsets(&self, &self.model_opsets, model->n_opset_import, model->opset_import);
    if (model->n_opset_import == 0) /* before IR version 3 there were none */
        map_put(self.ctx, &self.model_opsets, "", &first_opset);
    for (size_t i = 0; i < model->n_functions; i++) {
        const Onnx__FunctionProto *proto = model->functions[i];
        function *each = NEW(self.ctx, function);
        *each = (function){.name = import_string(self.ctx, proto->name), .position = i};
        map_put(self.ctx, &self.functions,
                function_key(self.ctx, proto->domain, proto->name, proto->overload), each);
    }
    occ_graph *graph = import_graph(&self, model->graph, NULL);
    for (size_t i = 0; i < self.called.count; i++)
        if (!self.called.at[i]->body)
            import_function(&self, self.called.at[i],
                            model->functions[self.called.at[i]->position]);
    if (self.errors)
        give_up(self.ctx);
    return graph;
}
