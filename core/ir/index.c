/* Shapes, index variables, and the arithmetic between them. */
#include "ir/program.h"

void occ_append(occ_shape *shape, occ_expr *axis) {
    if (shape->rank == OCC_MAX_RANK)
        refuse_current(axis->program, "a tensor passes the limit of %d axes", OCC_MAX_RANK);
    shape->at[shape->rank++] = axis;
}

occ_shape occ_axes(int rank, occ_expr *const at[]) {
    occ_shape shape = {0};
    for (int axis = 0; axis < rank; axis++)
        occ_append(&shape, at[axis]);
    return shape;
}

occ_shape occ_part(occ_shape shape, int first, int end) {
    first = first < 0 ? 0 : first;
    end = end > shape.rank ? shape.rank : end;
    return first < end ? occ_axes(end - first, shape.at + first) : (occ_shape){0};
}

occ_shape occ_join(occ_shape front, occ_shape back) {
    for (int axis = 0; axis < back.rank; axis++)
        occ_append(&front, back.at[axis]);
    return front;
}

occ_shape occ_with(occ_shape shape, int axis, occ_expr *replacement) {
    if (axis < -shape.rank || axis >= shape.rank)
        refuse_current(replacement->program, "a tensor of rank %d has no axis %d", shape.rank,
                       axis);
    shape.at[axis < 0 ? axis + shape.rank : axis] = replacement;
    return shape;
}

occ_index occ_index_over(occ_node *node, occ_shape shape) {
    occ_index index = settle_shape(node, shape);
    for (int axis = 0; axis < index.rank; axis++)
        index.at[axis] = new_index(index.at[axis]);
    return index;
}

occ_expr *product_of_sizes(program *owner, int count, occ_expr *const sizes[]) {
    occ_expr *product = size_expr(owner, 1);
    for (int i = 0; i < count; i++)
        if (occ_is(sizes[i], 0))
            return sizes[i];
    for (int i = 0; i < count; i++)
        product = occ_mul(product, sizes[i]);
    return product;
}

occ_expr *occ_product(occ_node *node, occ_shape shape) {
    return product_of_sizes(node->program, shape.rank, shape.at);
}

occ_expr *occ_ravel(occ_node *node, occ_index index, occ_shape shape) {
    occ_expr *position = occ_size(node, 0);
    for (int axis = 0; axis < shape.rank; axis++)
        position = occ_add(occ_mul(position, shape.at[axis]), index.at[axis]);
    return recombine(position);
}

occ_index occ_unravel(occ_expr *position, occ_shape shape) {
    occ_index index = shape;
    int outermost = 0;
    for (; outermost < shape.rank && occ_is(shape.at[outermost], 1); outermost++)
        index.at[outermost] = occ_like(position, 0);
    for (int axis = shape.rank - 1; axis >= outermost; axis--) {
        index.at[axis] = axis == outermost ? position : occ_mod(position, shape.at[axis]);
        position = occ_div(position, shape.at[axis]);
    }
    return index;
}

occ_expr *occ_ceil_div(occ_expr *a, occ_expr *b) {
    return occ_div(occ_plus(occ_add(a, b), -1), b);
}

occ_expr *occ_within(occ_expr *index, occ_expr *extent) {
    return occ_and(occ_less_equal(occ_like(index, 0), index), occ_less(index, extent));
}

occ_expr *occ_from_end(occ_expr *index, occ_expr *extent) {
    index = occ_cast(index, OCC_SIZE);
    return occ_select(occ_less(index, occ_like(index, 0)), occ_add(index, extent), index);
}

static occ_expr *pick_among(occ_expr *which, int first, int end, occ_expr *const items[]) {
    if (end - first == 1)
        return items[first];
    int middle = first + (end - first) / 2;
    occ_expr *in_front = occ_less(which, size_expr(which->program, middle));
    if (in_front->kind == EXPR_CONSTANT)
        return occ_is(in_front, 1) ? pick_among(which, first, middle, items)
                                   : pick_among(which, middle, end, items);
    return occ_select(in_front, pick_among(which, first, middle, items),
                      pick_among(which, middle, end, items));
}

occ_expr *occ_pick(occ_expr *which, int count, occ_expr *const items[]) {
    if (count < 1)
        refuse_current(which->program, "there is nothing to choose from");
    return pick_among(which, 0, count, items);
}
