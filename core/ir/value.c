/* Values, and their types and shapes. */
#include "ir/program.h"

/* Leaves room for the arithmetic on offsets and sizes in bytes. */
#define MOST_ELEMENTS 0x1p50

occ_value *new_value(program *owner, occ_type type, occ_shape shape) {
    double count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.at[axis]->low > 0 ? (double)shape.at[axis]->low : 1;
    if (count > MOST_ELEMENTS)
        refuse_current(owner, "the shape %s passes the limit of 2^50 elements",
                       show_shape(owner, shape));
    occ_value *x = NEW(owner->ctx, occ_value);
    *x = (occ_value){.program = owner, .id = ++owner->serial, .type = type, .rank = shape.rank};
    x->dims = keep_exprs(owner, shape.rank, shape.at);
    return x;
}

occ_value *stored_constant(program *owner, occ_type type, occ_shape shape, const void *data) {
    occ_value *x = new_value(owner, type, shape);
    x->is_constant = true;
    x->data = data;
    return x;
}

occ_value *current_version(const occ_value *x) {
    while (x && x->replacement)
        x = x->replacement;
    return (occ_value *)x;
}

int64_t fixed_count(const occ_value *x) {
    occ_expr *count = occ_count(x);
    return count->kind == EXPR_CONSTANT ? count->constant.integer : -1;
}

size_t fixed_bytes(const occ_value *x) {
    return (size_t)fixed_count(x) * element_bytes(x->type);
}

double estimate_bytes(const occ_value *x) {
    return occ_count(x)->estimate * (double)element_bytes(x->type);
}

occ_expr *dense_stride(const occ_value *x, int axis) {
    return product_of_sizes(x->program, x->rank - axis - 1, x->dims + axis + 1);
}

occ_type occ_type_of(const occ_value *x) {
    return x->type;
}

int occ_rank(const occ_value *x) {
    return x->rank;
}

occ_shape occ_shape_of(const occ_value *x) {
    return occ_axes(x->rank, x->dims);
}

occ_expr *occ_dim(const occ_value *x, int axis) {
    if (axis < -x->rank || axis >= x->rank)
        refuse_current(x->program, "%s has no axis %d", occ_describe(x), axis);
    return x->dims[axis < 0 ? axis + x->rank : axis];
}

occ_expr *occ_count(const occ_value *x) {
    if (!x->count)
        ((occ_value *)x)->count = product_of_sizes(x->program, x->rank, x->dims);
    return x->count;
}

bool occ_is_constant(const occ_value *x) {
    return x->is_constant;
}

const void *occ_constant_data(occ_value *x) {
    if (!materialise(x))
        return NULL;
    size_t size = element_bytes(x->type);
    if ((uintptr_t)x->data % size != 0)
        x->data = duplicate(x->program->ctx, x->data, fixed_bytes(x));
    return x->data;
}
