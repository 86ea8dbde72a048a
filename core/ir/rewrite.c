/* Walks over expressions, each of which meets a shared part once. */
#include "ir/program.h"

static occ_expr *rebuild_polynomial(const occ_expr *x, occ_expr *const in[]) {
    if (x->kind == EXPR_SUM)
        return recombine(
            weighted_sum(in[0]->program, x->constant.integer, x->count, in, x->factors));
    occ_expr *product = in[0];
    for (int i = 1; i < x->count; i++)
        product = size_multiply(product, in[i]);
    return recombine(product);
}

static occ_expr *rebuild(occ_expr *x, occ_expr *const in[]) {
    switch (x->kind) {
    case EXPR_INDEX: return index_with_extent(x, in[0]);
    case EXPR_SUM:
    case EXPR_PRODUCT: return rebuild_polynomial(x, in);
    case EXPR_UNARY: return occ_unary(x->op, in[0]);
    case EXPR_BINARY: return occ_binary(x->op, in[0], in[1]);
    case EXPR_SELECT: return occ_select(in[0], in[1], in[2]);
    case EXPR_CAST: return occ_cast(in[0], x->type);
    case EXPR_BITCAST: return occ_bitcast(in[0], x->type);
    case EXPR_LOAD: return load_at(x->value, in);
    case EXPR_ELEMENT: return element_at(x->value, in[0], x->constant.integer);
    case EXPR_REDUCE: return reduce_over(x->op, in[0], in[1]);
    case EXPR_CHECK: return occ_checked(in[0], in[1]);
    default: return occ_apply_to(x->kernel, x->type, x->count, in);
    }
}

occ_expr *rewrite_operands(rewriter *self, occ_expr *x) {
    occ_expr *few[OCC_MAX_RANK], **in = few;
    if (x->count > OCC_MAX_RANK)
        in = NEW_ARRAY(x->program->ctx, occ_expr *, (size_t)x->count);
    bool changed = false;
    for (int i = 0; i < x->count; i++) {
        in[i] = rewrite(self, x->operands[i]);
        changed |= in[i] != x->operands[i];
        if (x->kind == EXPR_SELECT && i == 0 && in[0]->kind == EXPR_CONSTANT)
            return rewrite(self, x->operands[occ_is(in[0], 1) ? 1 : 2]);
    }
    return changed ? rebuild(x, in) : x;
}

occ_expr *rewrite(rewriter *self, occ_expr *x) {
    if (self->only_with && !(x->flags & self->only_with))
        return x;
    if (!self->walk)
        self->walk = ++x->program->walks;
    if (x->visited == self->walk)
        return x->rewritten;
    occ_expr *result = self->replace(self, x);
    if (!result)
        result = rewrite_operands(self, x);
    x->visited = self->walk;
    x->rewritten = result;
    return result;
}

typedef struct {
    int count;
    occ_expr *const *from, *const *to;
} substitution;

static occ_expr *replace_listed(rewriter *self, occ_expr *x) {
    const substitution *pairs = self->state;
    for (int i = 0; x->kind != EXPR_CONSTANT && i < pairs->count; i++)
        if (pairs->from[i] == x)
            return pairs->to[i];
    return NULL;
}

occ_expr *substitute(occ_expr *x, int count, occ_expr *const from[], occ_expr *const to[]) {
    substitution pairs = {count, from, to};
    rewriter with = {replace_listed, HAS_INDEX, &pairs, 0};
    for (int i = 0; i < count; i++)
        if (!(from[i]->flags & HAS_INDEX))
            with.only_with |= from[i]->flags;
    return rewrite(&with, x);
}

void visit(visitor *self, occ_expr *x) {
    if (!self->walk)
        self->walk = ++x->program->walks;
    if (x->visited == self->walk)
        return;
    x->visited = self->walk;
    if (self->see(self, x))
        for (int i = 0; i < x->count; i++)
            visit(self, x->operands[i]);
}

typedef struct {
    const occ_expr *wanted;
    bool found;
} search;

static bool see_wanted(visitor *self, occ_expr *x) {
    search *hunt = self->state;
    hunt->found |= x == hunt->wanted;
    return !hunt->found && x->id > hunt->wanted->id;
}

bool mentions(occ_expr *x, const occ_expr *part) {
    search hunt = {part, false};
    visit(&(visitor){see_wanted, &hunt, 0}, x);
    return hunt.found;
}

static bool see_binding(visitor *self, occ_expr *x) {
    expr_list *lists = self->state; /* the variables, then those that a reduction binds */
    if (x->kind == EXPR_INDEX)
        PUSH(x->program->ctx, lists[0], x);
    if (x->kind == EXPR_REDUCE)
        PUSH(x->program->ctx, lists[1], x->operands[0]);
    return x->flags & HAS_INDEX;
}

expr_list free_indices(occ_expr *x) {
    expr_list lists[2] = {0};
    visit(&(visitor){see_binding, lists, 0}, x);
    size_t count = 0;
    EACH (index, lists[0]) {
        bool is_bound = false;
        EACH (bound, lists[1])
            is_bound |= *bound == *index;
        if (!is_bound)
            lists[0].at[count++] = *index;
    }
    lists[0].count = count;
    return lists[0];
}

bool depends_on_index(occ_expr *x) {
    return x->flags & HAS_INDEX && (!(x->flags & HAS_REDUCE) || free_indices(x).count > 0);
}
