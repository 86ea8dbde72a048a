/* Transposes, slices, reshapes and broadcasts become index arithmetic in the steps that read them.
 */
#include "optimise/passes.h"

enum { DEEPEST_INDEX = 40 };

/* One that needs a division for each element is left to fuse_formulas, which counts the cost. */
static bool is_free(const occ_value *x) {
    if (!is_move(x) || x->storage == STORED_IN_WEIGHTS || x->formula->expr->depth > DEEPEST_INDEX)
        return false;
    const occ_expr *load = x->formula->expr;
    occ_expr *position = occ_ravel(x->formula->node, occ_axes(load->count, load->operands),
                                   occ_shape_of(load->value));
    return !(position->flags & HAS_DIVISION);
}

static occ_expr *inline_move(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_LOAD || !map_get_pointer(self->state, x->value))
        return NULL;
    return inline_load(self, x);
}

void inline_moves(program *owner, step_list steps) {
    map free_values = {0};
    EACH (each, steps) {
        owner->current_node = (*each)->node;
        rewrite_step(&(rewriter){inline_move, HAS_LOAD, &free_values, 0}, *each);
        if (is_formula(*each) && is_free((*each)->target.value))
            map_put_pointer(owner->ctx, &free_values, (*each)->target.value, *each);
    }
    map_free(owner->ctx, &free_values);
}
