/* A kernel whose result is only copied into one stretch of a larger tensor, as by a Concat, writes
 * it there itself. Formulas need no such pass, for they fuse into the copy. */
#include "optimise/passes.h"

/* Where the copy puts element 0, if it keeps all the elements in their order; else NULL. */
static occ_expr *start_of_part(const step *copy) {
    if (copy->kind != STEP_ASSIGN || copy->expr->kind != EXPR_ELEMENT)
        return NULL;
    occ_expr *from = copy->expr->operands[0], *start = occ_sub(copy->target.at[0], from);
    bool is_whole = from == turn_number(copy) &&
                    occ_product(copy->node, loop_extents(copy)) == occ_count(copy->expr->value);
    return is_whole && !(start->flags & (HAS_INDEX | HAS_LOAD)) ? start : NULL;
}

/* The call moves to where the copy was, so it must give nothing else that is needed before. */
static bool can_move(step *call, const occ_value *part, const occ_value *whole) {
    for (int i = 0; i < call->arg_count; i++) {
        const occ_arg *arg = call->args[i];
        if (arg && (arg->place.value == whole ||
                    (arg->kind == ARG_WRITE && !arg->is_scratch && arg->place.value != part)))
            return false;
    }
    return !call->epilogue;
}

static void try_in_place(step *copy, occ_expr *start) {
    occ_value *part = copy->expr->value, *whole = copy->target.value;
    step *call = part->writers.count == 1 ? part->writers.at[0] : NULL;
    if (!call || call->kind != STEP_CALL || call->region != copy->region ||
        part->storage != STORED_IN_WORKSPACE || part->readers.count != 1 || whole->is_variable ||
        whole->formula || !can_move(call, part, whole))
        return;
    for (int i = 0; i < call->arg_count; i++) {
        occ_arg *arg = call->args[i];
        if (arg && arg->kind == ARG_WRITE && arg->place.value == part) {
            occ_expr *at = occ_add(arg->place.at[0], start);
            arg->place = (place){whole, 1, keep_exprs(whole->program, 1, &at)};
        }
    }
    EACH (writer, whole->writers)
        *writer = *writer == copy ? call : *writer;
    remove_step(call);
    insert_step(copy->region, call, copy);
    remove_step(copy);
}

void write_parts_in_place(program *owner, step_list steps) {
    EACH (each, steps) {
        owner->current_node = (*each)->node;
        occ_expr *start = start_of_part(*each);
        if (start)
            try_in_place(*each, start);
    }
}
