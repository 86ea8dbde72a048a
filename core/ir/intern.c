/* Keeps one copy of each expression. */
#include <string.h>

#include "base/hash.h"
#include "ir/program.h"

/* Every walk over an expression recurses. */
enum { DEEPEST_EXPRESSION = 1000 };

/* Never 0, which marks an empty slot. */
static uint32_t hash_of(const occ_expr *x) {
    uint64_t hash = hash_word(x->kind | x->op << 8 | x->type << 16, (uint64_t)x->constant.integer);
    bool is_sum = x->kind == EXPR_SUM;
    hash = hash_word(hash, is_sum ? 0 : (uintptr_t)x->value);
    for (int i = 0; i < x->count; i++)
        hash = hash_word(hash, x->operands[i]->id ^ (is_sum ? (uint64_t)x->factors[i] << 32 : 0));
    return (uint32_t)hash | 1U << 31;
}

static bool identical(const occ_expr *a, const occ_expr *b) {
    bool is_sum = a->kind == EXPR_SUM;
    if (a->kind != b->kind || a->op != b->op || a->type != b->type || a->count != b->count ||
        a->constant.integer != b->constant.integer || (!is_sum && a->value != b->value))
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i] || (is_sum && a->factors[i] != b->factors[i]))
            return false;
    return true;
}

/* The hashes have an array of their own, so that a search seldom has to visit an expression. An
 * entry stays empty if its expression is refused. */
static size_t find_slot(const expr_table *table, const occ_expr *x, uint32_t hash) {
    size_t last = table->capacity - 1, i = hash & last;
    while (table->hashes[i] &&
           !(x && table->hashes[i] == hash && table->exprs[i] && identical(table->exprs[i], x)))
        i = (i + 1) & last;
    return i;
}

static void grow_table(context *ctx, expr_table *table) {
    expr_table grown = {.count = table->count,
                        .capacity = table->capacity ? table->capacity * 2 : 1024};
    grown.exprs = heap_table(ctx, grown.capacity, sizeof *grown.exprs);
    grown.hashes = heap_table(ctx, grown.capacity, sizeof *grown.hashes);
    for (size_t i = 0; i < table->capacity; i++) {
        if (!table->hashes[i])
            continue;
        size_t slot = find_slot(&grown, NULL, table->hashes[i]);
        grown.hashes[slot] = table->hashes[i];
        grown.exprs[slot] = table->exprs[i];
    }
    heap_free(ctx, table->exprs);
    heap_free(ctx, table->hashes);
    *table = grown;
}

static unsigned own_flags(const occ_expr *x) {
    switch (x->kind) {
    case EXPR_SYMBOL:
        return HAS_SYMBOL | HAS_RELATION | (x->symbol->kind == SYMBOL_DATA ? HAS_DATA_SYMBOL : 0);
    case EXPR_INDEX: return HAS_INDEX | (x->operands[0]->kind == EXPR_CONSTANT ? 0 : HAS_RELATION);
    case EXPR_LOAD:
    case EXPR_ELEMENT: return HAS_LOAD | (x->constant.integer ? HAS_HAZARD : 0);
    case EXPR_STRIDE: return HAS_STRIDE;
    case EXPR_REDUCE: return HAS_REDUCE;
    case EXPR_CHECK: return HAS_CHECK | HAS_HAZARD;
    case EXPR_BINARY:
        if (x->type != OCC_SIZE)
            return 0;
        bool divides = (x->op == OCC_DIV || x->op == OCC_MOD) && x->operands[0]->flags & HAS_INDEX;
        return HAS_RELATION | (divides ? HAS_DIVISION : 0);
    default: return 0;
    }
}

static occ_expr *make_permanent(program *owner, const occ_expr *draft) {
    size_t count = (size_t)draft->count;
    occ_expr *x = allocate(owner->ctx, 1, sizeof *x + count * sizeof(occ_expr *));
    occ_expr **operands = (occ_expr **)(x + 1);
    *x = (occ_expr){.kind = draft->kind,
                    .op = draft->op,
                    .type = draft->type,
                    .count = draft->count,
                    .constant = draft->constant,
                    .value = draft->value,
                    .operands = operands,
                    .program = owner,
                    .id = (uint32_t)++owner->interned_count};
    if (draft->kind == EXPR_SUM)
        x->factors = duplicate(owner->ctx, draft->factors, count * sizeof(int64_t));
    for (size_t i = 0; i < count; i++) {
        operands[i] = draft->operands[i];
        x->flags |= operands[i]->flags;
        if (operands[i]->depth >= x->depth)
            x->depth = operands[i]->depth + 1;
    }
    if (x->depth > DEEPEST_EXPRESSION)
        refuse_current(owner, "an expression passes the limit of %d levels", DEEPEST_EXPRESSION);
    x->flags |= own_flags(x);
    find_range(x);
    return x;
}

/* Where `x` is, or else an empty entry that is now meant for it. */
static occ_expr **table_entry(program *owner, const occ_expr *x) {
    expr_table *table = &owner->interned;
    if (table->count * 2 >= table->capacity)
        grow_table(owner->ctx, table);
    uint32_t hash = hash_of(x);
    size_t slot = find_slot(table, x, hash);
    table->count += !table->hashes[slot];
    table->hashes[slot] = hash;
    return &table->exprs[slot];
}

static occ_expr *intern_in_table(program *owner, const occ_expr *draft) {
    occ_expr **entry = table_entry(owner, draft);
    if (!*entry)
        *entry = make_permanent(owner, draft);
    return *entry;
}

static occ_expr *newest_operand(const occ_expr *x) {
    occ_expr *newest = x->operands[0];
    for (int i = 1; i < x->count; i++)
        newest = x->operands[i]->id > newest->id ? x->operands[i] : newest;
    return newest;
}

/* An expression's newest operand is mostly in the cache and has few users, while a slot of a large
 * table never is. So each expression lists its first users, and the table only has the rest. */
occ_expr *intern(program *owner, const occ_expr *draft) {
    enum { MOST_LISTED = 4 };
    if (draft->count == 0)
        return intern_in_table(owner, draft);
    occ_expr **user = &newest_operand(draft)->first_user;
    for (int i = 0; i < MOST_LISTED; i++, user = &(*user)->next_user) {
        if (!*user)
            return *user = make_permanent(owner, draft);
        if (identical(*user, draft))
            return *user;
    }
    return intern_in_table(owner, draft);
}

occ_expr *intern_node(expr_kind kind, occ_op op, occ_type type, int count,
                      occ_expr *const operands[]) {
    occ_expr draft = {.kind = kind, .op = op, .type = type, .count = count, .operands = operands};
    return intern(operands[0]->program, &draft);
}

occ_expr *constant_expr(program *owner, occ_type type, scalar value) {
    if (type == OCC_SIZE)
        return size_expr(owner, value.integer);
    if (type == OCC_STRING) {
        const char *string = value.pointer ? value.pointer : "";
        if (!(value.pointer = map_get(&owner->strings, string))) {
            value.pointer = duplicate(owner->ctx, string, strlen(string));
            map_put(owner->ctx, &owner->strings, value.pointer, value.pointer);
        }
    }
    return intern(owner, &(occ_expr){.kind = EXPR_CONSTANT, .type = type, .constant = value});
}

occ_expr *size_expr(program *owner, int64_t number) {
    occ_expr **recent = &owner->recent_sizes[(uint64_t)number % COUNT_OF(owner->recent_sizes)];
    if (!*recent || (*recent)->constant.integer != number)
        *recent = intern(
            owner,
            &(occ_expr){.kind = EXPR_CONSTANT, .type = OCC_SIZE, .constant.integer = number});
    return *recent;
}

occ_expr *bool_expr(program *owner, bool truth) {
    return constant_expr(owner, OCC_BOOL, (scalar){.integer = truth});
}

static occ_expr index_draft(int64_t serial, occ_expr *const *extent) {
    return (occ_expr){.kind = EXPR_INDEX,
                      .type = OCC_SIZE,
                      .constant.integer = serial,
                      .count = 1,
                      .operands = extent};
}

/* It cannot exist already, and only index_with_extent can ask for it again. */
occ_expr *new_index(occ_expr *extent) {
    program *owner = extent->program;
    occ_expr draft = index_draft(++owner->serial, &extent);
    return occ_is(extent, 1) ? size_expr(owner, 0) : make_permanent(owner, &draft);
}

occ_expr *index_with_extent(occ_expr *index, occ_expr *extent) {
    program *owner = index->program;
    if (occ_is(extent, 1))
        return size_expr(owner, 0);
    *table_entry(owner, index) = index;
    occ_expr draft = index_draft(index->constant.integer, &extent);
    return intern_in_table(owner, &draft);
}

occ_expr *extent_of(occ_expr *index) {
    if (index->kind == EXPR_INDEX)
        return index->operands[0];
    if (!occ_is(index, 0))
        refuse_current(index->program, "its plugin loops over %s, which is not from occ_index_over",
                       occ_show(index));
    return size_expr(index->program, 1);
}
