/* Rules on operands that many operators share. */
#include <limits.h>

#include "ir/program.h"

int occ_axis(occ_node *node, const char *what, int64_t axis, int rank) {
    if (rank == 0)
        occ_refuse(node, "%s is %lld, but a scalar has no axes", what, (long long)axis);
    if (axis < -rank || axis >= rank)
        occ_refuse(node, "%s is %lld, but must be from %d to %d", what, (long long)axis, -rank,
                   rank - 1);
    return (int)(axis < 0 ? axis + rank : axis);
}

int occ_length(occ_node *node, const occ_value *x) {
    int64_t count = fixed_count(x);
    if (count < 0 || count > INT_MAX)
        occ_refuse(node, "%s decides a rank, so its length must be fixed%s", occ_describe(x),
                   count < 0 ? "\nhint: fix its size with --dim or --input-shape" : " and small");
    return (int)count;
}

occ_expr *occ_scalar(occ_node *node, occ_value *x) {
    occ_require(node, occ_equals(occ_count(x), 1), "%s must have exactly one element",
                occ_describe(x));
    return occ_element(x, 0);
}

static bool is_never_one(occ_expr *size) {
    return occ_is(occ_equals(size, 1), 0);
}

/* The sizes that have been broadcast to give `size`; itself, if none. */
static expr_list origins_of(program *owner, occ_expr *size) {
    for (const region *each = owner->current_region; each; each = each->parent) {
        const expr_list *origins = map_get_pointer(&each->broadcasts, size);
        if (origins)
            return *origins;
    }
    return (expr_list){keep_exprs(owner, 1, &size), 1, 1};
}

static expr_list all_origins(program *owner, occ_expr *a, occ_expr *b) {
    expr_list all = origins_of(owner, a), others = origins_of(owner, b);
    all.capacity = all.count; /* so that growing it makes a copy */
    EACH (other, others) {
        bool is_new = true;
        EACH (known, all)
            is_new = is_new && *known != *other;
        if (is_new)
            PUSH(owner->ctx, all, *other);
    }
    return all;
}

/* NULL if the sizes can never agree. */
static occ_expr *broadcast_size(occ_node *node, occ_expr *a, occ_expr *b) {
    if (a == b || occ_is(b, 1) || occ_is(a, 1))
        return occ_is(a, 1) ? b : a;
    occ_expr *same = occ_equal(a, b), *a_is_one = occ_equals(a, 1), *b_is_one = occ_equals(b, 1);
    if (a_is_one == b_is_one)
        return occ_can_hold(node, same) ? occ_simpler(a, b) : NULL;
    program *owner = node->program;
    expr_list origins = all_origins(owner, a, b);
    if (origins.count == origins_of(owner, a).count)
        return a;
    if (origins.count == origins_of(owner, b).count)
        return b;
    if (!occ_can_hold(node, occ_or(same, occ_or(a_is_one, b_is_one))))
        return NULL;
    if (is_never_one(a) || is_never_one(b))
        return is_never_one(a) ? a : b;
    occ_expr *wide = a->id < b->id ? occ_select(a_is_one, b, a) : occ_select(b_is_one, a, b);
    if (wide != a && wide != b)
        map_put_pointer(owner->ctx, &owner->current_region->broadcasts, wide,
                        duplicate(owner->ctx, &origins, sizeof origins));
    return wide;
}

static bool broadcast_into(occ_node *node, occ_shape *result, occ_shape other) {
    if (other.rank > result->rank)
        *result = occ_join(occ_part(other, 0, other.rank - result->rank), *result);
    for (int axis = 0; axis < other.rank; axis++) {
        occ_expr **size = &result->at[result->rank - other.rank + axis];
        if (!(*size = broadcast_size(node, *size, other.at[axis])))
            return false;
    }
    return true;
}

occ_shape occ_broadcast_shapes(occ_node *node, occ_shape a, occ_shape b) {
    occ_shape result = a = settle_shape(node, a);
    if (!broadcast_into(node, &result, b = settle_shape(node, b)))
        occ_refuse(node, "the shapes %s and %s do not broadcast", occ_show_shape(node, a),
                   occ_show_shape(node, b));
    return result;
}

occ_shape occ_broadcast(occ_node *node, int count, occ_value *const operands[]) {
    occ_shape result = {0};
    for (int i = 0; i < count; i++) {
        occ_shape before = result;
        if (operands[i] && !broadcast_into(node, &result, occ_shape_of(operands[i])))
            occ_refuse(node, "%s does not broadcast with %s", occ_describe(operands[i]),
                       i == 1 ? occ_describe(operands[0]) : occ_show_shape(node, before));
    }
    return result;
}

void occ_require_broadcast(occ_node *node, occ_value *x, occ_shape shape) {
    bool fits = x->rank <= shape.rank;
    for (int axis = 0; fits && axis < x->rank; axis++) {
        occ_expr *size = x->dims[axis], *wanted = shape.at[shape.rank - x->rank + axis];
        fits = occ_can_hold(node, occ_or(occ_equal(size, wanted), occ_equals(size, 1)));
    }
    if (!fits)
        occ_refuse(node, "%s does not broadcast to %s", occ_describe(x),
                   occ_show_shape(node, shape));
}
