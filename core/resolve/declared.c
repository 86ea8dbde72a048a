/* Shapes that the model declares are never trusted, for graph editors leave stale ones behind. */
#include <string.h>

#include "resolve/resolver.h"

/* A size that depends on data takes its name, and a likely capacity, from its declaration. */
static void learn_from(symbol *size, const Onnx__TensorShapeProto__Dimension *dim,
                       const char *fallback) {
    context *ctx = size->expr->program->ctx;
    if (dim && dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE &&
        dim->dim_value > size->default_capacity && dim->dim_value <= LARGEST_DIM)
        size->default_capacity = dim->dim_value;
    if (!size->name)
        size->name = dim_label(ctx, dim) ? dim_label(ctx, dim) : fallback;
}

bool is_blank_label(const char *label) {
    return !*label || !strcmp(label, "?") || !strcmp(label, "-1") || !strcmp(label, "None");
}

const char *dim_label(context *ctx, const Onnx__TensorShapeProto__Dimension *dim) {
    if (!dim || dim->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
        return NULL;
    const char *label = import_string(ctx, dim->dim_param);
    return is_blank_label(label) ? NULL : label;
}

int64_t fixed_dim(const Onnx__TensorShapeProto__Dimension *dim) {
    bool has_value = dim && dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
    return has_value && dim->dim_value >= 0 ? dim->dim_value : -1;
}

const Onnx__TypeProto__Tensor *declared_tensor(const Onnx__TypeProto *type) {
    return type && type->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE ? type->tensor_type
                                                                           : NULL;
}

const Onnx__TensorShapeProto__Dimension *declared_dim(const Onnx__TypeProto *type, int rank,
                                                      int axis) {
    const Onnx__TypeProto__Tensor *tensor = declared_tensor(type);
    return tensor && tensor->shape && tensor->shape->n_dim == (size_t)rank
               ? tensor->shape->dim[axis]
               : NULL;
}

void compare_with_declared(occ_value *x, const source_tensor *tensor) {
    if (x->compound || x->has_own_rank)
        return;
    const Onnx__TypeProto__Tensor *declared = declared_tensor(tensor->declared);
    bool has_other_rank = declared && declared->shape && declared->shape->n_dim != (size_t)x->rank;
    bool is_stale =
        has_other_rank || (declared && declared->elem_type && declared->elem_type != (int)x->type);
    for (int axis = 0; axis < x->rank; axis++) {
        const Onnx__TensorShapeProto__Dimension *dim =
            declared_dim(tensor->declared, x->rank, axis);
        occ_expr *size = x->dims[axis];
        if (size->kind == EXPR_SYMBOL && size->symbol->kind == SYMBOL_DATA)
            learn_from(size->symbol, dim,
                       size->symbol->name ? NULL
                                          : format(x->program->ctx, "%s_%d", tensor->name, axis));
        else if (is_static(size) && fixed_dim(dim) >= 0)
            is_stale |= size->estimate != (double)fixed_dim(dim); /* min(n, 1) is as good as 1 */
    }
    resolver *state = x->program->resolver;
    state->stale_ranks += has_other_rank;
    if (is_stale && state->stale_count++ == 0)
        state->first_stale = format(x->program->ctx, "'%s', which is %s",
                                    printable(x->program->ctx, tensor->name), show_type(x));
}

void warn_of_stale_shapes(program *owner) {
    const resolver *state = owner->resolver;
    if (state->stale_count > 0)
        warn(owner->ctx,
             "the model declares a stale type or shape for %s, %s%s; what its nodes give is used "
             "instead",
             plural(owner->ctx, state->stale_count, "tensor", "tensors"),
             state->stale_count > 1 ? "first " : "", state->first_stale);
}
