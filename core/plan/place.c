/* Places buffers by their likely sizes, largest first. That fixes which lies above which, and each
 * real offset is then the highest end among the conflicting buffers below it. */
#include <math.h>
#include <stdlib.h>

#include "plan/buffers.h"

/* Each maximum that is left to run time takes a variable in the generated function's frame. */
enum { MOST_MAXIMA = 96 };

static int compare(double a, double b, const buffer *x, const buffer *y) {
    return a != b ? (a < b ? -1 : 1) : x->value->id < y->value->id ? -1 : 1;
}

static int largest_first(const void *a, const void *b) {
    const buffer *x = *(buffer *const *)a, *y = *(buffer *const *)b;
    return compare(y->bytes->estimate, x->bytes->estimate, x, y);
}

static int lowest_first(const void *a, const void *b) {
    const buffer *x = *(buffer *const *)a, *y = *(buffer *const *)b;
    return compare(x->is_placed ? x->likely_start : INFINITY,
                   y->is_placed ? y->likely_start : INFINITY, x, y);
}

static void place_in_first_gap(buffer *each) {
    double size = fmax(each->bytes->estimate, 1), start = 0;
    if (each->conflicts.count > 0)
        qsort(each->conflicts.at, each->conflicts.count, sizeof(buffer *), lowest_first);
    EACH (other, each->conflicts)
        if ((*other)->is_placed && (*other)->likely_start < start + size)
            start = fmax(start, (*other)->likely_end);
    each->likely_start = start;
    each->likely_end = start + size;
    each->is_placed = true;
}

/* At least as high as both, with nothing left to compare at run time. */
static occ_expr *termwise_maximum(occ_expr *a, occ_expr *b) {
    occ_expr *excess = occ_sub(b, a);
    context *ctx = a->program->ctx;
    size_t room = (size_t)term_count(excess) + 1;
    occ_expr **parts = heap_resize(ctx, NULL, room * sizeof(occ_expr *));
    int64_t *factors = heap_resize(ctx, NULL, room * sizeof *factors);
    parts[0] = a;
    factors[0] = 1;
    for (int i = 0; i < term_count(excess); i++) {
        term each = term_at(excess, i);
        if (each.monomial->low < 0)
            each = (term){1, occ_max(occ_times(each.monomial, each.factor), occ_like(a, 0))};
        parts[i + 1] = each.monomial;
        factors[i + 1] = each.factor > 0 ? each.factor : 0;
    }
    occ_expr *result =
        weighted_sum(a->program, constant_term(excess) > 0 ? constant_term(excess) : 0, (int)room,
                     parts, factors);
    heap_free(ctx, parts);
    heap_free(ctx, factors);
    return result;
}

/* With no `maxima`, it leaves none to run time. */
static occ_expr *higher(map *maxima, occ_expr *a, occ_expr *b) {
    enum { MOST_COMPARED = 24 }; /* terms; the proof for more would be slow, and seldom succeeds */
    if (term_count(occ_sub(a, b)) > MOST_COMPARED)
        return termwise_maximum(a, b);
    occ_expr *result = occ_max(a, b);
    if (!maxima)
        return result == a || result == b ? result : termwise_maximum(a, b);
    if (result == a || result == b || map_get_pointer(maxima, result))
        return result;
    if (maxima->count == MOST_MAXIMA)
        return termwise_maximum(a, b);
    map_put_pointer(a->program->ctx, maxima, result, result);
    return result;
}

/* An empty buffer takes some room, or a C compiler would warn that it aliases the next one. */
static occ_expr *end_of(const buffer *each) {
    enum { WIDEST_ALIGNMENT = 64 };
    return occ_plus(occ_add(each->value->position, each->bytes),
                    occ_is(each->bytes, 0) ? WIDEST_ALIGNMENT : 0);
}

static bool is_below_any(const buffer *each, buffer_list others) {
    EACH (other, others)
        if ((*other)->first <= each->last && each->first <= (*other)->last)
            return true;
    return false;
}

/* The conflicts that it may rest on: those below it that no higher one already lies above. */
static buffer_list supports_of(context *ctx, const buffer *each) {
    buffer_list supports = {0};
    if (each->conflicts.count > 0)
        qsort(each->conflicts.at, each->conflicts.count, sizeof(buffer *), lowest_first);
    for (size_t i = each->conflicts.count; i-- > 0;) {
        buffer *other = each->conflicts.at[i];
        if (lowest_first(&other, &each) < 0 && !is_below_any(other, supports))
            PUSH(ctx, supports, other);
    }
    return supports;
}

/* Gives each its position, lowest first, and returns the highest end. */
static occ_expr *stack_buffers(program *owner, buffer_list buffers, map *maxima) {
    EACH (each, buffers) {
        occ_expr *start = size_expr(owner, 0);
        EACH (support, (*each)->supports) {
            start = higher(maxima, start, end_of(*support));
            (*support)->is_covered = true;
        }
        (*each)->value->position = start;
    }
    occ_expr *top = size_expr(owner, 0);
    for (size_t i = buffers.count; i-- > 0;)
        if (!buffers.at[i]->is_private && !buffers.at[i]->is_covered)
            top = higher(maxima, top, end_of(buffers.at[i]));
    return top;
}

occ_expr *place_buffers(program *owner, buffer_list buffers) {
    if (buffers.count == 0)
        return size_expr(owner, 0);
    qsort(buffers.at, buffers.count, sizeof(buffer *), largest_first);
    EACH (each, buffers)
        if (!(*each)->is_private)
            place_in_first_gap(*each);
    qsort(buffers.at, buffers.count, sizeof(buffer *), lowest_first);
    EACH (each, buffers)
        (*each)->supports = supports_of(owner->ctx, *each);

    /* Past the limit, a termwise maximum adds up the earlier maxima, so none at all may be better.
     */
    map maxima = {0};
    occ_expr *top = stack_buffers(owner, buffers, &maxima);
    if (maxima.count == MOST_MAXIMA) {
        occ_expr *plain = stack_buffers(owner, buffers, NULL);
        maxima = (map){0};
        top = plain->estimate <= top->estimate ? plain : stack_buffers(owner, buffers, &maxima);
    }
    EACH (each, buffers) {
        if ((*each)->is_private) {
            (*each)->value->position = top;
            top = end_of(*each);
        }
    }
    return top;
}
