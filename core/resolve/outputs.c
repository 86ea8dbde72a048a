/* The model's outputs. Each is a copy at first; later steps remove those that are not needed. */
#include "resolve/resolver.h"

/* The caller gets back each size that depends on data, so each needs a symbol of its own. */
static occ_expr *result_size(occ_node *node, occ_expr *size, const source_tensor *tensor, int rank,
                             int axis) {
    program *owner = node->program;
    if (is_static(size))
        return size;
    symbol *result = size->kind == EXPR_SYMBOL ? size->symbol : NULL;
    if (!result) {
        result = new_symbol(owner, SYMBOL_DATA, NULL, 0, size->high);
        result->definition = result->bound = size;
        assign_symbol(node, result, size);
    }
    if (!result->is_result) {
        const char *label = dim_label(owner->ctx, declared_dim(tensor->declared, rank, axis));
        result->name = label ? label : format(owner->ctx, "%s_%d", tensor->name, axis);
    }
    result->is_result = true;
    return result->expr;
}

static void resolve_output(program *owner, const source_tensor *tensor, occ_value *y) {
    occ_node *node = owner->current_node = stand_in_node(
        owner, format(owner->ctx, "the output '%s'", printable(owner->ctx, tensor->name)));
    port output = {tensor->name, y->type, occ_shape_of(y), NULL};
    for (int axis = 0; axis < y->rank; axis++)
        output.shape.at[axis] = result_size(node, y->dims[axis], tensor, y->rank, axis);

    output.value = snapshot_of(node, is_packed(y->type) ? packed(node, y) : y);
    output.value->name = tensor->name;
    output.value->storage = STORED_IN_OUTPUT;
    output.value->port = (int)owner->outputs.count;
    PUSH(owner->ctx, owner->outputs, output);
}

void resolve_outputs(program *owner, const occ_graph *graph, occ_value *const outputs[]) {
    for (size_t i = 0; i < graph->outputs.count; i++)
        resolve_output(owner, graph->outputs.at[i], outputs[i]);
    owner->current_node = NULL;
}
