/* The model's outputs. Each is a copy at first; later steps remove those that are not needed. */
#include "resolve/resolver.h"

static bool see_data_size(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_SYMBOL && x->symbol->kind == SYMBOL_DATA)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_DATA_SYMBOL;
}

/* The one inner size that an output's grows with, as audio does with its frames, is named after it.
 */
static void name_after_output(occ_expr *size, const source_tensor *tensor) {
    expr_list sizes = {0};
    visitor walk = {see_data_size, &sizes, 0};
    symbol *unbounded = NULL;
    visit(&walk, size);
    for (size_t i = 0; i < sizes.count; i++) {
        symbol *each = sizes.at[i]->symbol;
        if (each->bound)
            visit(&walk, each->bound);
        else if (unbounded)
            return;
        else
            unbounded = each;
    }
    if (unbounded && unbounded->expr != size && unbounded->has_made_up_name &&
        !unbounded->is_result) {
        unbounded->name = format(size->program->ctx, "%s_frames", tensor->name);
        unbounded->has_made_up_name = false;
    }
}

/* The caller gets back each size that depends on data or on the state, so each needs a symbol. */
static occ_expr *result_size(occ_node *node, occ_expr *size, const source_tensor *tensor, int rank,
                             int axis) {
    program *owner = node->program;
    if (is_static(size) && !depends_on_state(size))
        return size;
    name_after_output(size, tensor);
    symbol *result = size->kind == EXPR_SYMBOL && !is_static(size) ? size->symbol : NULL;
    if (!result) {
        result = new_symbol(owner, SYMBOL_DATA, NULL, 0, size->high);
        result->definition = result->bound = size;
        assign_symbol(node, result, size);
    }
    if (!result->is_result) {
        const char *label = declared_dim(tensor->declared, rank, axis).label;
        result->name = label ? label : format(owner->ctx, "%s_%d", tensor->name, axis);
    }
    result->is_result = true;
    return result->expr;
}

static void add_port(occ_node *node, const source_tensor *whole, port_role role, occ_value *y) {
    program *owner = node->program;
    source_tensor part = {.name = part_name(owner->ctx, whole->name, role),
                          .declared = role == ROLE_TENSOR ? whole->declared : NULL};
    port output = {
        .name = part.name, .type = y->type, .shape = occ_shape_of(y), .role = role, .real = y};
    for (int axis = 0; axis < y->rank; axis++)
        output.shape.at[axis] = result_size(node, y->dims[axis], &part, y->rank, axis);

    output.value = snapshot_of(node, is_packed(y->type) ? packed(node, y) : y);
    output.value->name = part.name;
    output.value->storage = STORED_IN_OUTPUT;
    output.value->port = (int)owner->outputs.count;
    PUSH(owner->ctx, owner->outputs, output);
}

static void resolve_output(program *owner, const source_tensor *tensor, occ_value *y) {
    occ_node *node = owner->current_node = stand_in_node(
        owner, format(owner->ctx, "the output '%s'", printable(owner->ctx, tensor->name)));
    const tensor_declaration *declared = declared_tensor(tensor->declared);
    int rank = declared && declared->has_shape ? (int)declared->rank : -1;
    /* The caller's one element is the same either way, so the model's word on its shape stands. */
    bool is_stated = y->has_own_rank && (rank == y->rank || rank == y->other_rank);
    y = is_stated ? with_rank(node, y, rank) : with_one_rank(node, y);
    if (occ_form_of(y) == OCC_LABELLED_ROWS) {
        add_port(node, tensor, ROLE_LABELLED_ROWS, y->compound->values);
        owner->outputs.at[owner->outputs.count - 1].labels = y->compound->keys;
        return;
    }
    if (occ_form_of(y) == OCC_MAP) {
        add_port(node, tensor, ROLE_KEYS, y->compound->keys);
        add_port(node, tensor, ROLE_VALUES, y->compound->values);
        return;
    }
    structure form = structure_of(node, y);
    if (tensor->declared)
        form.is_optional = tensor->declared->is_optional;
    value_list parts = {0};
    add_parts(node, y, form, &parts);
    occ_value **next = parts.at;
    if (form.is_optional)
        add_port(node, tensor, ROLE_PRESENCE, *next++);
    add_port(node, tensor, form.is_sequence ? ROLE_ELEMENTS : ROLE_TENSOR, *next++);
    if (form.is_sequence)
        add_port(node, tensor, ROLE_TABLE, *next);
}

void resolve_outputs(program *owner, const occ_graph *graph, occ_value *const outputs[]) {
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (outputs[i])
            resolve_output(owner, graph->outputs.at[i], outputs[i]);
    owner->current_node = NULL;
}
