/* The table that keeps one copy of each expression. */
#include <string.h>

#include "base/hash.h"
#include "ir/program.h"

/* Every walk over an expression recurses. */
enum { DEEPEST_EXPRESSION = 1000 };

static uint32_t hash_of(const occ_expr *x) {
    uint64_t hash = hash_word(x->kind | x->op << 8 | x->type << 16, (uint64_t)x->constant.integer);
    hash = hash_word(hash, (uintptr_t)x->value);
    for (int i = 0; i < x->count; i++)
        hash =
            hash_word(hash, x->operands[i]->id ^ (x->factors ? (uint64_t)x->factors[i] << 32 : 0));
    return (uint32_t)hash_word(hash, 0);
}

static bool identical(const occ_expr *a, const occ_expr *b) {
    if (a->kind != b->kind || a->op != b->op || a->type != b->type || a->count != b->count ||
        a->constant.integer != b->constant.integer || a->value != b->value)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i] || (a->factors && a->factors[i] != b->factors[i]))
            return false;
    return true;
}

static occ_expr **find_slot(program *owner, const occ_expr *x, uint32_t hash) {
    for (size_t i = hash;; i++) {
        occ_expr **slot = &owner->interned[i & (owner->interned_capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && identical(*slot, x)))
            return slot;
    }
}

static void grow_table(program *owner) {
    occ_expr **old = owner->interned;
    size_t old_capacity = owner->interned_capacity;
    owner->interned_capacity = old ? old_capacity * 2 : 1024;
    owner->interned = heap_resize(owner->ctx, NULL, owner->interned_capacity * sizeof(occ_expr *));
    memset(owner->interned, 0, owner->interned_capacity * sizeof(occ_expr *));
    for (size_t i = 0; old && i < old_capacity; i++)
        if (old[i])
            *find_slot(owner, old[i], old[i]->hash) = old[i];
    heap_free(owner->ctx, old);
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

static occ_expr *make_permanent(program *owner, const occ_expr *draft, uint32_t hash) {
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
                    .id = (uint32_t)++owner->interned_count,
                    .hash = hash};
    if (draft->factors)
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

occ_expr *intern(program *owner, const occ_expr *draft) {
    if (owner->interned_count * 2 >= owner->interned_capacity)
        grow_table(owner);
    uint32_t hash = hash_of(draft);
    occ_expr **slot = find_slot(owner, draft, hash);
    if (!*slot)
        *slot = make_permanent(owner, draft, hash);
    return *slot;
}

occ_expr *intern_node(expr_kind kind, occ_op op, occ_type type, int count,
                      occ_expr *const operands[]) {
    occ_expr draft = {.kind = kind, .op = op, .type = type, .count = count, .operands = operands};
    return intern(operands[0]->program, &draft);
}

occ_expr *constant_expr(program *owner, occ_type type, scalar value) {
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
    return constant_expr(owner, OCC_SIZE, (scalar){.integer = number});
}

occ_expr *bool_expr(program *owner, bool truth) {
    return constant_expr(owner, OCC_BOOL, (scalar){.integer = truth});
}

occ_expr *index_expr(int64_t serial, occ_expr *extent) {
    if (occ_is(extent, 1))
        return size_expr(extent->program, 0);
    occ_expr draft = {.kind = EXPR_INDEX,
                      .type = OCC_SIZE,
                      .constant.integer = serial,
                      .count = 1,
                      .operands = &extent};
    return intern(extent->program, &draft);
}

occ_expr *extent_of(occ_expr *index) {
    if (index->kind == EXPR_INDEX)
        return index->operands[0];
    if (!occ_is(index, 0))
        refuse_current(index->program, "its plugin loops over %s, which is not from occ_index_over",
                       occ_show(index));
    return size_expr(index->program, 1);
}
