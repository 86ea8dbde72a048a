#include "plan/buffers.h"

enum { CACHE_LINE = 64, WIDEST_ELEMENT = 8 };
/* A fixed workspace beyond this is taken for a mistake in the model. */
#define MOST_WORKSPACE_BYTES (INT64_C(1) << 40)

static occ_expr *buffer_bytes(const occ_value *x, int alignment) {
    x->program->current_node = x->producer;
    occ_expr *bytes =
        occ_times(count_bound(x->program, occ_shape_of(x)), (int64_t)element_bytes(x->type));
    return occ_times(occ_ceil_div(bytes, size_expr(x->program, alignment)), alignment);
}

static occ_expr *at_its_largest(rewriter *self, occ_expr *x) {
    (void)self;
    return x->kind == EXPR_SYMBOL && x->high < LARGEST_DIM ? size_expr(x->program, x->high) : NULL;
}

int64_t most_of(occ_expr *size) {
    occ_expr *most = rewrite(&(rewriter){at_its_largest, HAS_SYMBOL, NULL, 0}, size);
    return most->kind == EXPR_CONSTANT && most->low <= MOST_WORKSPACE_BYTES ? most->low : -1;
}

/* In runs, so that a sum of thousands is not thousands of levels deep. */
occ_expr *sum_of_floats(expr_list terms) {
    enum { RUN = 32 };
    size_t runs = 0;
    for (size_t i = 0; i < terms.count; i++) {
        occ_expr *next = i % RUN ? occ_add(terms.at[runs - 1], terms.at[i]) : terms.at[i];
        runs += i % RUN == 0;
        terms.at[runs - 1] = next;
    }
    terms.count = runs;
    return runs == 1 ? terms.at[0] : sum_of_floats(terms);
}

/* The same arithmetic in floats, with no dimension or divisor below 1, so that a zero hides
 * nothing. */
static occ_expr *as_float(rewriter *self, occ_expr *x) {
    if (x->kind == EXPR_SYMBOL)
        return occ_cast(occ_max(x, occ_like(x, 1)), OCC_FLOAT);
    if (is_op(x, OCC_DIV) || is_op(x, OCC_MIN) || is_op(x, OCC_MAX)) {
        occ_expr *a = rewrite(self, x->operands[0]), *b = rewrite(self, x->operands[1]);
        return occ_binary(x->op, a, x->op == OCC_DIV ? occ_max(b, occ_like(b, 1)) : b);
    }
    if (x->kind != EXPR_SUM && x->kind != EXPR_PRODUCT)
        return occ_cast(x, OCC_FLOAT);
    expr_list parts = {0};
    occ_expr *product = NULL;
    for (int i = 0; i < x->count; i++) {
        occ_expr *part = rewrite(self, x->operands[i]);
        if (x->kind == EXPR_SUM)
            PUSH(x->program->ctx, parts, occ_times(part, x->factors[i]));
        else
            product = product ? occ_mul(product, part) : part;
    }
    if (product)
        return product;
    return constant_term(x) ? occ_plus(sum_of_floats(parts), constant_term(x))
                            : sum_of_floats(parts);
}

occ_expr *rough_size(occ_expr *size) {
    return rewrite(&(rewriter){as_float, 0, NULL, 0}, size);
}

static void size_ports(program *owner, plan *result) {
    size_t count = port_count(owner);
    occ_expr *all_bytes = result->workspace_bytes;
    result->port_counts = NEW_ARRAY(owner->ctx, occ_expr *, count);
    for (size_t i = 0; i < count; i++) {
        const port *each = port_at(owner, i);
        occ_shape shape = occ_shape_of(each->value);
        occ_expr *elements =
            is_static(occ_count(each->value)) ? occ_count(each->value) : count_bound(owner, shape);
        if (i < owner->inputs.count && depends_on_state(elements)) /* the caller's names serve */
            elements = product_of_sizes(owner, each->shape.rank, each->shape.at);
        result->port_counts[i] = elements;
        all_bytes = size_add_scaled(all_bytes, elements, (int64_t)element_bytes(each->value->type));
    }
    if (rewrite(&(rewriter){at_its_largest, HAS_SYMBOL, NULL, 0}, all_bytes)->kind != EXPR_CONSTANT)
        result->rough_bytes = rough_size(all_bytes);
}

/* Working in place can keep a C compiler from vectorising, so it is only done to save scarce RAM.
 */
static bool saves_memory(const program *owner, const occ_expr *bytes) {
    enum { MICROCONTROLLER_BYTES = 1 << 20 };
    const compile_options *options = owner->options;
    return options->max_ram || options->io_in_workspace ||
           (!owner->target->is_large && bytes->high <= MICROCONTROLLER_BYTES);
}

plan make_plan(program *owner) {
    if (!owner->options->unoptimised)
        order_steps(owner);
    /* Offsets that the caller is given cannot wait for the pointer to be rounded up. */
    plan result = {.steps = all_steps(owner),
                   .aligns_workspace = owner->target->is_large && !owner->options->io_in_workspace};
    result.alignment = owner->target->is_large ? CACHE_LINE : WIDEST_ELEMENT;
    buffer_list buffers = find_buffers(owner, &result);
    EACH (each, buffers) {
        (*each)->bytes = buffer_bytes((*each)->value, result.alignment);
        PUSH(owner->ctx, result.buffers, *each);
    }
    owner->current_node = NULL;

    occ_expr *bytes = place_buffers(owner, buffers);
    if (saves_memory(owner, bytes))
        bytes = tighten(owner, &result, buffers, bytes);
    result.workspace_bytes = bytes =
        occ_plus(bytes, result.aligns_workspace || bytes->low <= 0 ? result.alignment : 0);
    if (bytes->low > MOST_WORKSPACE_BYTES)
        fail(owner->ctx,
             "the model needs a workspace of %lld bytes, which passes the limit of 2^40",
             (long long)bytes->low);
    result.most_bytes = most_of(bytes);
    occ_expr *most = size_expr(owner, result.most_bytes);
    /* Holds by construction, unless a size grows when a dimension shrinks. */
    if (result.most_bytes >= 0 && !proves_at_most(bytes, most))
        PUSH(owner->ctx, owner->conditions, occ_less_equal(bytes, most));
    for (size_t i = 0; owner->options->io_in_workspace && i < port_count(owner); i++)
        if (port_at(owner, i)->value->position->kind != EXPR_CONSTANT)
            fail(owner->ctx, "--io-in-workspace needs fixed offsets, but some of this model's "
                             "sizes depend on its data");
    size_ports(owner, &result);
    bound_indices(owner, &result);
    return result;
}

double weight_bytes_of(const plan *layout) {
    double total = 0;
    EACH (x, layout->weights)
        total += (double)fixed_bytes(*x);
    return total;
}
