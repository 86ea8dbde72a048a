/* Sizes as numbers, once the run-time dimensions are chosen. */
#include "plan/cost/cost.h"

/* The least that is allowed and that is not empty. */
static int64_t least_size(const symbol *size) {
    return known_range(size->expr).low > 1 ? known_range(size->expr).low : 1;
}

static int64_t default_size(program *owner, const symbol *size) {
    if (size->high < LARGEST_DIM)
        return known_range(size->expr).high;
    int64_t least = least_size(size);
    warn(owner->ctx, "the dimension '%1$s' is taken to be %2$lld; choose with --dim %1$s=N",
         printable(owner->ctx, size->name), (long long)least);
    return least;
}

/* A growing state is taken to be so long that the run fills it. */
static void leave_room_to_grow(sizing *sizes, const symbol *length) {
    program *owner = sizes->owner;
    map_put_pointer(owner->ctx, &sizes->sizes, length, size_expr(owner, 0));
    int64_t left = length->high - (int64_t)size_at(sizes, length->next);
    map_put_pointer(owner->ctx, &sizes->sizes, length, size_expr(owner, left > 0 ? left : 0));
}

sizing choose_sizes(program *owner, const int64_t *given) {
    sizing sizes = {.owner = owner};
    EACH (size, owner->symbols) {
        if ((*size)->kind != SYMBOL_INPUT)
            continue;
        const int64_t *own = given ? given++ : NULL;
        if (!(*size)->implied)
            map_put_pointer(owner->ctx, &sizes.sizes, *size,
                            size_expr(owner, own ? *own : default_size(owner, *size)));
    }
    for (size_t i = 0; !given && i < owner->symbols.count; i++)
        if (owner->symbols.at[i]->next)
            leave_room_to_grow(&sizes, owner->symbols.at[i]);
    return sizes;
}

sizing least_sizes(program *owner) {
    int64_t *least = NEW_ARRAY(owner->ctx, int64_t, owner->symbols.count), *next = least;
    EACH (size, owner->symbols)
        if ((*size)->kind == SYMBOL_INPUT)
            *next++ = least_size(*size);
    return choose_sizes(owner, least);
}

static occ_expr *chosen_size(rewriter *self, occ_expr *x) {
    if (x->kind != EXPR_SYMBOL)
        return NULL;
    const sizing *sizes = self->state;
    occ_expr *chosen = map_get_pointer(&sizes->sizes, x->symbol);
    if (chosen)
        return chosen;
    occ_expr *stand_in = x->symbol->implied ? x->symbol->implied : x->symbol->bound;
    if (x->symbol->kind == SYMBOL_DERIVED)
        stand_in = x->symbol->definition;
    return stand_in ? rewrite(self, stand_in) : size_expr(x->program, x->symbol->likely);
}

/* A range can be far too wide, as for the inputs that reach an output of a ConvTranspose. */
static int64_t least_upper_bound(occ_expr *size) {
    int64_t low = size->low > 0 ? size->low : 0, high = size->high;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (proves_at_most(size, size_expr(size->program, middle)))
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

static bool see_loop_size(visitor *self, occ_expr *x) {
    *(bool *)self->state |= x->kind == EXPR_SYMBOL && is_set_in_loop(x->symbol);
    return x->flags & HAS_DATA_SYMBOL;
}

double size_at(const sizing *sizes, occ_expr *size) {
    bool varies = false;
    visit(&(visitor){see_loop_size, &varies, 0}, size);
    if (varies && size->kind != EXPR_SYMBOL && size->high < LARGEST_DIM)
        return (double)least_upper_bound(size);
    size = rewrite(&(rewriter){chosen_size, HAS_SYMBOL, (void *)sizes, 0}, size);
    /* A window that the edges cut short counts as a whole one. */
    return size->low == size->high || size->high < LARGEST_DIM ? (double)least_upper_bound(size)
                                                               : size->estimate;
}

double bytes_at(const sizing *sizes, const occ_value *x) {
    double bytes = (double)element_bytes(x->type);
    for (int axis = 0; axis < x->rank; axis++)
        bytes *= size_at(sizes, x->dims[axis]);
    return bytes;
}

const char *show_sizes(const sizing *sizes) {
    text out = {.ctx = sizes->owner->ctx};
    EACH (size, sizes->owner->symbols)
        if ((*size)->kind == SYMBOL_INPUT)
            text_printf(&out, "%s%s=%.0f", out.length ? ", " : "",
                        printable(out.ctx, (*size)->name), size_at(sizes, (*size)->expr));
    return text_finish(&out);
}
