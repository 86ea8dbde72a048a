/* Defines part of a graph a second time, from other values. */
#include <onnxcc/derivative.h>

#include "resolve/resolver.h"

static const source_tensor *tensor_named(occ_node *node, const char *name) {
    const source_tensor *tensor = map_get(&node->scope->graph->tensors, name);
    if (!tensor)
        occ_refuse(node, "its graph has no tensor '%s'", printable(node->program->ctx, name));
    return tensor;
}

static void need_tensor(occ_node *node, scope *again, const source_tensor *tensor) {
    if (!tensor || tensor->graph != again->graph || again->values[tensor->slot])
        return;
    if (!tensor->producer)
        again->values[tensor->slot] = node->scope->values[tensor->slot];
    else if (tensor->producer->output_names == node->output_names)
        occ_refuse(node, "it needs '%s', which is its own result",
                   printable(node->program->ctx, tensor->name));
    else
        map_put_pointer(node->program->ctx, again->only_nodes, tensor->producer, tensor->producer);
}

occ_value *occ_define_again(occ_node *node, const char *wanted, occ_strings names,
                            occ_value *const values[]) {
    const occ_graph *graph = node->scope->graph;
    scope *again = new_scope(node->program, graph, node->scope);
    again->only_nodes = NEW(node->program->ctx, map);
    for (int i = 0; i < names.count; i++)
        again->values[tensor_named(node, names.at[i])->slot] = values[i];
    const source_tensor *result = tensor_named(node, wanted);
    need_tensor(node, again, result);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const source_node *each = graph->nodes.at[i];
        if (!map_get_pointer(again->only_nodes, each))
            continue;
        EACH (tensor, each->inputs)
            need_tensor(node, again, *tensor);
        EACH (tensor, each->captures)
            need_tensor(node, again, *tensor);
    }
    resolve_scope(node->program, again,
                  occ_allocate(node, graph->outputs.count, sizeof(occ_value *)));
    if (!again->values[result->slot])
        occ_refuse(node, "nothing computes '%s'", printable(node->program->ctx, wanted));
    return again->values[result->slot];
}
