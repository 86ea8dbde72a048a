/* Sizes that are only known at run time, and the conditions that they must meet. */
#include "ir/verify.h"

enum { LIKELY_DIM = 64 };
#define MOST_DATA_ELEMENTS 0x1p40

symbol *new_symbol(program *owner, symbol_kind kind, const char *name, int64_t low, int64_t high) {
    symbol *fresh = NEW(owner->ctx, symbol);
    *fresh = (symbol){.kind = kind, .name = name, .low = low, .high = high};
    fresh->likely = high < LARGEST_DIM ? high : low > LIKELY_DIM ? low : LIKELY_DIM;
    fresh->expr =
        intern(owner, &(occ_expr){.kind = EXPR_SYMBOL, .type = OCC_SIZE, .symbol = fresh});
    PUSH(owner->ctx, owner->symbols, fresh);
    return fresh;
}

void assign_symbol(occ_node *node, symbol *assigned, occ_expr *size) {
    step *assignment = add_step(node, STEP_SIZE);
    assignment->symbol = assigned;
    assignment->expr = size;
    PUSH(node->program->ctx, assigned->assignments, assignment);
}

bool is_required(const occ_expr *condition) {
    for (const region *each = condition->program->current_region; each; each = each->parent)
        if (map_get_pointer(&each->checks, condition))
            return true;
    return false;
}

void add_requirement(occ_node *node, occ_expr *condition, occ_status status) {
    program *owner = node->program;
    if (occ_is(condition, 1))
        return;
    if (is_op(condition, OCC_AND)) {
        add_requirement(node, condition->operands[0], status);
        add_requirement(node, condition->operands[1], status);
        return;
    }
    if (is_required(condition))
        return;
    map_put_pointer(owner->ctx, &owner->current_region->checks, condition, condition);
    bool is_instructive = learn_fact(condition);
    if (is_static(condition) && owner->current_region == &owner->top) {
        PUSH(owner->ctx, owner->conditions, condition);
        if (is_instructive)
            PUSH(owner->ctx, owner->instructive_conditions, condition);
        return;
    }
    step *check = add_step(node, STEP_REQUIRE);
    check->expr = condition;
    check->status = status;
    verify_new_step(check);
}

static occ_expr *symbol_holding(const program *owner, const occ_expr *size) {
    for (const region *each = owner->current_region; each; each = each->parent) {
        occ_expr *found = map_get_pointer(&each->sizes, size);
        if (found)
            return found;
    }
    return NULL;
}

occ_expr *abbreviated(occ_expr *size) {
    /* Walks go from a symbol into its definition, so the count limits how deep they recurse. */
    enum { DEEP = 16, NESTED = 6, LONG = 6, MOST_DERIVED = 512 };
    program *owner = size->program;
    if (size->depth < (term_count(size) < LONG ? DEEP : NESTED) || size->kind == EXPR_PRODUCT ||
        !is_static(size))
        return size;
    occ_expr *known = symbol_holding(owner, size);
    if (known || owner->derived_count == MOST_DERIVED)
        return known ? known : size;
    owner->derived_count++;
    symbol *name = new_symbol(owner, SYMBOL_DERIVED, NULL, size->low, size->high);
    name->definition = size;
    name->expr->estimate = size->estimate;
    name->expr->is_length = size->is_length;
    map_put_pointer(owner->ctx, &owner->current_region->sizes, size, name->expr);
    return name->expr;
}

static occ_expr *bind_size(occ_node *node, occ_expr *size, occ_expr *bound) {
    program *owner = node->program;
    occ_expr *bound_before = symbol_holding(owner, size);
    if (bound_before)
        return bound_before;
    add_requirement(node, occ_less_equal(occ_like(size, 0), size), OCC_BAD_VALUE);
    int64_t high = bound && bound->high < size->high ? bound->high : size->high;
    int64_t low = size->low > 0 ? size->low : 0;
    symbol *holder = new_symbol(owner, SYMBOL_DATA, NULL, low, high > low ? high : low + 1);
    holder->definition = size;
    holder->bound = bound ? bound : has_bound(size) ? size : NULL;
    assign_symbol(node, holder, size);
    map_put_pointer(owner->ctx, &owner->current_region->sizes, size, holder->expr);
    return holder->expr;
}

occ_expr *occ_bounded(occ_node *node, occ_expr *size, occ_expr *bound) {
    size = occ_cast(size, OCC_SIZE);
    if (!occ_reads_data(size))
        return size;
    /* Memory safety rests on the bound, so it is checked rather than trusted. */
    occ_expr *held = symbol_holding(node->program, size);
    add_requirement(node, occ_less_equal(held ? held : size, bound), OCC_BAD_VALUE);
    return bind_size(node, size, bound);
}

occ_expr *occ_checked_product(occ_node *node, occ_shape sizes) {
    occ_expr *rough = occ_real(node, OCC_FLOAT, 1);
    double most = 1;
    for (int axis = 0; axis < sizes.rank; axis++) {
        occ_expr *size = occ_max(occ_cast(sizes.at[axis], OCC_SIZE), occ_size(node, 1));
        rough = occ_mul(rough, occ_cast(size, OCC_FLOAT));
        most *= (double)size->high;
    }
    if (most >= MOST_DATA_ELEMENTS && occ_reads_data(rough) && !depends_on_index(rough))
        add_requirement(node, occ_less(rough, occ_like(rough, MOST_DATA_ELEMENTS)), OCC_BAD_VALUE);
    return occ_product(node, sizes);
}

/* Defaults that keep a tensor near a million elements, however many of its axes lack a bound. */
static void choose_default_capacities(occ_shape shape) {
    static const int64_t by_count[] = {0, 1024, 256, 64, 16, 8};
    size_t count = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        count += shape.at[axis]->kind == EXPR_SYMBOL && !has_bound(shape.at[axis]);
    for (int axis = 0; count && axis < shape.rank; axis++) {
        symbol *each = shape.at[axis]->kind == EXPR_SYMBOL ? shape.at[axis]->symbol : NULL;
        if (each && !each->default_capacity)
            each->default_capacity = count < COUNT_OF(by_count) ? by_count[count] : 2;
    }
}

static void require_length(occ_node *node, occ_expr *size) {
    program *owner = node->program;
    size->is_length |= occ_can_hold(node, occ_less_equal(occ_like(size, 0), size)) &&
                       is_static(size) && owner->current_region == &owner->top;
}

occ_shape settle_shape(occ_node *node, occ_shape shape) {
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_expr *size = shape.at[axis] = under_facts(occ_cast(shape.at[axis], OCC_SIZE));
        if (depends_on_index(size))
            continue;
        if (size->high < 0)
            occ_refuse(node, "the shape %s has a negative size", occ_show_shape(node, shape));
        if (occ_reads_data(size) || !can_be_bounded(size))
            shape.at[axis] = bind_size(node, size, NULL);
        else if (size->low < 0)
            require_length(node, size);
        shape.at[axis] = abbreviated(shape.at[axis]);
    }
    choose_default_capacities(shape);
    return shape;
}

bool occ_can_hold(occ_node *node, occ_expr *condition) {
    condition = under_facts(condition);
    if (condition->kind == EXPR_CONSTANT)
        return occ_is(condition, 1);
    if (depends_on_index(condition))
        occ_refuse(node, "its plugin requires %s, which depends on an index", occ_show(condition));
    add_requirement(node, condition, occ_reads_data(condition) ? OCC_BAD_VALUE : OCC_BAD_DIMS);
    return true;
}

bool is_length_in_state(const symbol *size) {
    return size->next && !size->expr->program->options->is_timed;
}

static bool see_name(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_SYMBOL)
        PUSH(x->program->ctx, *(expr_list *)self->state, x);
    return x->flags & HAS_SYMBOL;
}

bool depends_on_state(occ_expr *size) {
    expr_list names = {0};
    visitor walk = {see_name, &names, 0};
    if (size->program->growing.count > 0)
        visit(&walk, size);
    for (size_t i = 0; i < names.count; i++) {
        const symbol *each = names.at[i]->symbol;
        if (is_length_in_state(each))
            return true;
        if (each->kind == SYMBOL_DERIVED)
            visit(&walk, each->definition);
    }
    return false;
}

bool is_set_in_loop(const symbol *size) {
    EACH (assignment, size->assignments)
        for (const region *within = (*assignment)->region; within; within = within->parent)
            if (within->counter)
                return true;
    return false;
}
