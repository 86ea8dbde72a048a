/* A table that the run looks rows up in, and that a kernel has packed too, is stored only once:
 * the lookups read the packed copy. Tied embeddings are such tables. */
#include <string.h>

#include "optimise/passes.h"

enum { FEWEST_ELEMENTS = 1 << 14, PROBES = 16 };

void occ_offer_copy(occ_index at, occ_expr *original, occ_expr *copy) {
    program *owner = original->program;
    occ_shape shape = at;
    for (int axis = 0; axis < at.rank; axis++)
        shape.at[axis] = extent_of(at.at[axis]);
    occ_expr *count = product_of_sizes(owner, shape.rank, shape.at);
    if (original->type != copy->type)
        refuse_current(owner, "its plugin offers a copy of another type");
    if (count->kind == EXPR_CONSTANT && count->low >= FEWEST_ELEMENTS)
        PUSH(owner->ctx, owner->copies, ((offered_copy){at, shape, original, copy}));
}

static occ_expr *skip_move(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_LOAD || x->value->data || !x->value->is_constant || !is_move(x->value))
        return NULL;
    occ_expr *moved = inline_load(self, x);
    return moved->kind == EXPR_LOAD ? rewrite(self, moved) : moved;
}

static occ_expr *behind_moves(occ_expr *element) {
    return rewrite(&(rewriter){skip_move, HAS_LOAD, NULL, 0}, element);
}

static occ_expr *position_of(occ_node *node, const occ_expr *load) {
    return occ_ravel(node, occ_axes(load->count, load->operands), occ_shape_of(load->value));
}

static occ_expr *element_of(const offered_copy *offer, occ_expr *element, occ_expr *position) {
    return substitute(element, offer->at.rank, offer->at.at,
                      occ_unravel(position, offer->shape).at);
}

/* Exporters may store a transposed twin, so failing the same tensor, the elements are compared. */
static bool holds_table(occ_node *node, const offered_copy *offer, occ_value *table) {
    int64_t count = fixed_count(table);
    if (offer->original->type != table->type || occ_product(node, offer->shape)->low != count)
        return false;
    occ_expr *original = behind_moves(offer->original);
    if (original->kind != EXPR_LOAD || !original->value->data)
        return false;
    if (original->value == table &&
        position_of(node, original) == occ_ravel(node, offer->at, offer->shape))
        return true;
    for (int64_t i = 1; i <= PROBES; i++) {
        int64_t position = count / PROBES * i - i;
        if (element_of(offer, original, size_expr(table->program, position)) !=
            occ_element(table, position))
            return false;
    }
    occ_value *whole = occ_formula(node, offer->at, original);
    void *elements = whole->is_constant ? evaluate(whole) : NULL;
    bool is_same = elements && !memcmp(elements, table->data, fixed_bytes(table));
    heap_free(table->program->ctx, elements);
    remove_step(whole->formula);
    return is_same;
}

static bool see_missing_source(visitor *self, occ_expr *x) {
    *(bool *)self->state |= x->kind == EXPR_LOAD &&
                            (!x->value->is_constant || x->value->live_in != x->program->liveness);
    return x->flags & HAS_LOAD;
}

static bool is_stored_anyway(const offered_copy *offer) {
    bool lacks_source = false;
    visit(&(visitor){see_missing_source, &lacks_source, 0}, offer->copy);
    return !lacks_source;
}

static const offered_copy *copy_of(occ_node *node, occ_value *table, map *found) {
    static const offered_copy none;
    const offered_copy *known = map_get_pointer(found, table);
    EACH (offer, node->program->copies)
        if (!known && holds_table(node, offer, table) && is_stored_anyway(offer))
            known = offer;
    map_put_pointer(node->program->ctx, found, table, known ? known : &none);
    return known == &none ? NULL : known;
}

static bool see_lookup(visitor *self, occ_expr *x) {
    bool is_lookup = false;
    for (int axis = 0; x->kind == EXPR_LOAD && x->value->is_constant && axis < x->count; axis++)
        is_lookup |= (x->operands[axis]->flags & HAS_LOAD) != 0;
    if (is_lookup && fixed_count(x->value) >= FEWEST_ELEMENTS)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_LOAD;
}

static void redirect_lookups(step *each, map *found) {
    expr_list lookups = {0};
    visit(&(visitor){see_lookup, &lookups, 0}, each->expr);
    EACH (lookup, lookups) {
        occ_expr *load = behind_moves(*lookup);
        const offered_copy *offer = load->kind == EXPR_LOAD && load->value->data
                                        ? copy_of(each->node, load->value, found)
                                        : NULL;
        if (!offer)
            continue;
        occ_expr *copy = element_of(offer, offer->copy, position_of(each->node, load));
        each->expr = substitute(each->expr, 1, lookup, &copy);
    }
}

void share_tables(program *owner, step_list steps) {
    map found = {0}; /* by table */
    for (size_t i = 0; owner->copies.count > 0 && i < steps.count; i++) {
        step *each = steps.at[i];
        owner->current_node = each->node;
        if (each->kind == STEP_ASSIGN && !each->target.value->is_constant)
            redirect_lookups(each, &found);
    }
    map_free(owner->ctx, &found);
}
