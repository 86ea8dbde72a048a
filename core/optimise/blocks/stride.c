/* Finds the stride of a model: the number of input steps with which every tensor grows evenly. The
 * signal's length is a multiple of that, with whatever remainder the model's rules need. */
#include "optimise/blocks/streamer.h"
#include "resolve/resolve.h"

enum { LARGEST_STRIDE = 1 << 16, MOST_REMAINDERS = 4096 };

/* How many times longer the stride must be for a division to come out even. */
static bool see_division(visitor *self, occ_expr *x) {
    int64_t *factor = self->state;
    if (*factor == 1 && x->type == OCC_SIZE && (is_op(x, OCC_DIV) || is_op(x, OCC_MOD)) &&
        x->operands[1]->kind == EXPR_CONSTANT && x->operands[1]->low > 1) {
        int64_t rate = signal_rate(x->operands[0]) + signal_rate(occ_neg(x->operands[0]));
        int64_t divisor = x->operands[1]->low;
        *factor = rate ? divisor / common_factor(rate, divisor) : 1;
    }
    return x->flags & HAS_SYMBOL;
}

static int64_t missing_factor(program *owner) {
    int64_t factor = 1;
    step_list steps = mark_live(owner);
    value_list written = {0};
    EACH (each, steps)
        add_written(*each, &written);
    visitor walk = {see_division, &factor, 0};
    EACH (x, written)
        for (int axis = 0; axis < (*x)->rank; axis++)
            visit(&walk, (*x)->dims[axis]);
    EACH (condition, owner->conditions)
        visit(&walk, *condition);
    return factor;
}

static bool allows_length(program *owner, int64_t strides) {
    occ_expr *length = owner->stream.length->expr, *given = size_expr(owner, strides);
    EACH (condition, owner->conditions)
        if (occ_is(substitute(*condition, 1, &length, &given), 0))
            return false;
    return true;
}

static int64_t allowed_remainder(program *owner, int64_t factor) {
    int64_t first = (owner->stream.length->low / factor + 1) * factor;
    for (int64_t more = 0; more < MOST_REMAINDERS; more++)
        if (allows_length(owner, first + more))
            return more % factor;
    return 0;
}

static void check_block(const program *owner) {
    dim_option block = owner->options->stream;
    long long stride = owner->stream.stride, next = (block.low + stride - 1) / stride * stride;
    if (next > block.high)
        fail(owner->ctx,
             "--stream needs a block that is a multiple of %2$lld, which is the model's stride "
             "along '%1$s'\nhint: use --stream %1$s=%3$lld",
             printable(owner->ctx, block.name), stride, next);
}

program *resolve_signals(program blank, const occ_graph *graph) {
    context *ctx = blank.ctx;
    size_t earlier = diagnostic_count(ctx);
    for (blank.stream.stride = 1;; keep_diagnostics(ctx, earlier)) {
        program *owner = resolve_model(&blank, graph);
        int64_t factor = missing_factor(owner);
        if (factor == 1) {
            check_block(owner);
            return owner;
        }
        if (factor > LARGEST_STRIDE / blank.stream.stride)
            fail(ctx, "the model's stride along '%s' passes the limit of %d",
                 printable(ctx, blank.options->stream.name), LARGEST_STRIDE);
        blank.stream.remainder += blank.stream.stride * allowed_remainder(owner, factor);
        blank.stream.stride *= factor;
    }
}
