/* Whether a step can end the run with a status, and a test that tells beforehand. */
#include "optimise/passes.h"

static bool see_check(visitor *self, occ_expr *x) {
    *(bool *)self->state |= (x->flags & HAS_CHECK) != 0;
    return false;
}

bool can_fail(step *each) {
    bool fails = each->kind == STEP_REQUIRE || (each->kernel && kernel_can_fail(each->kernel)) ||
                 (each->kind == STEP_SIZE && !has_bound(each->symbol->expr));
    visit_step(&(visitor){see_check, &fails, 0}, each);
    return fails;
}

/* True if evaluating `x` would fail. The condition may hold some of the checks itself. */
static occ_expr *failure_of(occ_expr *x, map *known) {
    occ_expr *fails = map_get_pointer(known, x), *const *in = x->operands;
    if (fails || !(x->flags & HAS_CHECK))
        return fails ? fails : bool_expr(x->program, false);
    if (x->kind == EXPR_SELECT) {
        fails = occ_or(failure_of(in[0], known),
                       occ_select(in[0], failure_of(in[1], known), failure_of(in[2], known)));
    } else if (x->kind == EXPR_REDUCE) {
        fails =
            occ_or(failure_of(in[0], known), reduce_over(OCC_OR, in[0], failure_of(in[1], known)));
    } else {
        fails = x->kind == EXPR_CHECK ? occ_not(occ_within(in[0], in[1]))
                                      : bool_expr(x->program, false);
        for (int i = 0; i < x->count; i++)
            fails = occ_or(failure_of(in[i], known), fails);
    }
    map_put_pointer(x->program->ctx, known, x, fails);
    return fails;
}

step *check_for(const step *each) {
    context *ctx = each->node->program->ctx;
    if (each->kind != STEP_ASSIGN && each->kind != STEP_REQUIRE)
        return NULL;
    step check = {
        .kind = STEP_REQUIRE, .node = each->node, .expr = each->expr, .status = each->status};
    if (each->kind == STEP_ASSIGN) {
        map known = {0};
        occ_expr *fails =
            occ_or(failure_of(each->expr, &known), failure_of(each->target.at[0], &known));
        map_free(ctx, &known);
        for (int i = each->loop_count; i-- > 0;) {
            occ_expr *index = each->loops[i], *extent = extent_of(index);
            if (extent->flags & HAS_CHECK)
                return NULL;
            fails =
                index->kind == EXPR_INDEX && mentions(fails, index)
                    ? reduce_over(OCC_OR, index, fails)
                    : occ_select(occ_less(occ_like(extent, 0), extent), fails, occ_like(fails, 0));
        }
        check.expr = occ_not(fails);
        check.status = OCC_BAD_INDEX;
    }
    check.id = ++each->node->program->serial;
    return duplicate(ctx, &check, sizeof check);
}
