/* Shapes that the model declares are never trusted, for graph editors leave stale ones behind. */
#include <ctype.h>
#include <string.h>

#include "resolve/resolver.h"

/* Exporters number the dimensions and the tensors that no person has named. */
static bool is_made_up(const char *name) {
    return !name || !strncmp(name, "unk__", 5) || strstr(name, "_dim_") ||
           strstr(name, "_output_") || strstr(name, "::") || isdigit((unsigned char)*name);
}

/* A size that depends on data takes its name, and a likely capacity, from its declaration. */
static void learn_from(symbol *size, const source_tensor *tensor, int axis, declared_axis dim) {
    if (dim.size > size->default_capacity && dim.size <= LARGEST_DIM)
        size->default_capacity = dim.size;
    if (size->name)
        return;
    size->source = tensor->name;
    size->has_made_up_name = is_made_up(dim.label ? dim.label : tensor->name);
    size->name =
        dim.label ? dim.label : format(size->expr->program->ctx, "%s_%d", tensor->name, axis);
}

void compare_with_declared(occ_value *x, const source_tensor *tensor) {
    if (x->compound || x->has_own_rank)
        return;
    const tensor_declaration *declared = declared_tensor(tensor->declared);
    bool has_other_rank = declared && declared->has_shape && declared->rank != (size_t)x->rank;
    bool is_stale =
        has_other_rank || (declared && declared->type && declared->type != (int)x->type);
    for (int axis = 0; axis < x->rank; axis++) {
        declared_axis dim = declared_dim(tensor->declared, x->rank, axis);
        occ_expr *size = x->dims[axis];
        if (size->kind == EXPR_SYMBOL && size->symbol->kind == SYMBOL_DATA)
            learn_from(size->symbol, tensor, axis, dim);
        else if (is_static(size) && dim.size >= 0)
            is_stale |= size->estimate != (double)dim.size; /* min(n, 1) is as good as 1 */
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
