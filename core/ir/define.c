/* Defining values by formulas and assignments. */
#include "ir/verify.h"

static occ_value *produced_by(occ_node *node, occ_type type, occ_shape shape) {
    if (!is_tensor_type(type))
        occ_refuse(node, "a tensor cannot have the type %s", occ_type_name(type));
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.at[axis]->flags & HAS_INDEX)
            occ_refuse(node, "its plugin gives a tensor a size that depends on an index");
    occ_value *y = new_value(node->program, type, shape);
    y->producer = node;
    return y;
}

step *add_assignment(occ_node *node, occ_index loops, occ_value *y, occ_index at,
                     occ_expr *element) {
    if (element->type != y->type)
        occ_refuse(node, "%s cannot hold a %s", occ_describe(y), occ_type_name(element->type));
    step *assignment = add_step(node, STEP_ASSIGN);
    set_loops(assignment, loops);
    assignment->target = place_at(y, at);
    assignment->expr = occ_cast(element, y->type);
    PUSH(node->program->ctx, y->writers, assignment);
    verify_new_step(assignment);
    return assignment;
}

occ_value *occ_formula(occ_node *node, occ_index index, occ_expr *element) {
    occ_shape shape = index;
    for (int axis = 0; axis < index.rank; axis++)
        shape.at[axis] = extent_of(index.at[axis]);
    if (element->type == OCC_SIZE)
        element = occ_cast(element, OCC_INT64);
    occ_value *y = produced_by(node, element->type, shape);
    y->formula = add_assignment(node, index, y, index, element);
    settle_value(y);
    return y;
}

occ_value *occ_tensor(occ_node *node, occ_type type, occ_shape shape) {
    occ_value *y = produced_by(node, type, settle_shape(node, shape));
    y->is_open = true;
    PUSH(node->program->ctx, node->program->open_values, y);
    return y;
}

void occ_assign(occ_node *node, occ_index loops, occ_value *y, occ_index at, occ_expr *element) {
    if (!y->is_open)
        occ_refuse(node, "its plugin writes to %s, which is not from occ_tensor", occ_describe(y));
    add_assignment(node, loops, y, at,
                   element->type == OCC_SIZE ? occ_cast(element, y->type) : element);
}

occ_value *occ_constant(occ_node *node, occ_type type, occ_shape shape, const void *data) {
    occ_value *y = stored_constant(node->program, type, shape, NULL);
    if (fixed_count(y) < 0)
        occ_refuse(node, "a constant cannot have the shape %s", occ_show_shape(node, shape));
    y->data = duplicate(node->program->ctx, data, (size_t)fixed_count(y) * element_bytes(type));
    return y;
}

occ_value *occ_vector(occ_node *node, occ_type type, int count, occ_expr *const elements[]) {
    occ_index at = occ_index_over(node, OCC_AXES(occ_size(node, count)));
    occ_expr **items = keep_exprs(node->program, count, elements);
    for (int i = 0; i < count; i++)
        items[i] = occ_cast(items[i], type);
    return occ_formula(node, at,
                       count ? occ_pick(at.at[0], count, items) : occ_integer(node, type, 0));
}

occ_value *occ_fill(occ_node *node, occ_shape shape, occ_expr *element) {
    return occ_formula(node, occ_index_over(node, shape), element);
}

occ_value *snapshot_of(occ_node *node, occ_value *x) {
    return snapshot_as(node, x, occ_shape_of(x));
}

occ_value *snapshot_as(occ_node *node, occ_value *x, occ_shape shape) {
    occ_index at = occ_index_over(node, shape);
    occ_value *y = produced_by(node, x->type, shape);
    y->formula = add_assignment(node, at, y, at, occ_load(x, at));
    y->is_snapshot = true;
    return y;
}

/* After a reshape by data, the new sizes have no bounds of their own, but their product has. */
static void bound_product(program *owner, occ_expr *product, occ_expr *count, uint32_t newer_than) {
    term only = term_at(product, 0);
    if (term_count(product) != 1 || constant_term(product) != 0 || has_bound(product))
        return;
    if (atom_at(only.monomial, atom_count(only.monomial) - 1)->id > newer_than) {
        product_bound known = {only.monomial, occ_div(count, size_expr(owner, only.factor))};
        PUSH(owner->ctx, owner->product_bounds, known);
    }
}

occ_value *occ_reshaped(occ_node *node, occ_value *x, occ_shape shape) {
    uint32_t newest_before = (uint32_t)node->program->interned_count;
    shape = settle_shape(node, shape);
    occ_expr *count = occ_checked_product(node, shape);
    occ_require(node, occ_equal(count, occ_count(x)),
                "%s has %s elements, but the shape %s holds %s", occ_describe(x),
                occ_show(occ_count(x)), occ_show_shape(node, shape), occ_show(count));
    bound_product(node->program, count, occ_count(x), newest_before);
    occ_index at = occ_index_over(node, shape);
    occ_index from = occ_unravel(occ_ravel(node, at, shape), occ_shape_of(x));
    return occ_formula(node, at, occ_load(x, from));
}

occ_value *occ_transposed(occ_node *node, occ_value *x, const int order[]) {
    occ_shape shape = {0};
    for (int axis = 0; axis < x->rank; axis++)
        occ_append(&shape, occ_dim(x, order[axis]));
    occ_index at = occ_index_over(node, shape), from = at;
    for (int axis = 0; axis < x->rank; axis++)
        from = occ_with(from, order[axis], at.at[axis]);
    return occ_formula(node, at, occ_load(x, from));
}

occ_value *occ_converted(occ_node *node, occ_value *x, occ_type type) {
    if (!x || x->type == type)
        return x;
    occ_index at = occ_index_over(node, occ_shape_of(x));
    return occ_formula(node, at, occ_cast(occ_load(x, at), type));
}
