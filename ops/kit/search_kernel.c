#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static void occ_list_true(int64_t *positions, int64_t *length, const bool *mask, ptrdiff_t count) {
    int64_t found = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        positions[found] = i;
        found += mask[i] ? 1 : 0;
    }
    *length = found;
}

/* Items of `width` keys each, which are either numbers or strings. */
typedef struct {
    const int64_t *numbers;
    const char *const *strings;
    ptrdiff_t first, width;
} occ_sort_keys;

static bool occ_row_sorts_before(const occ_sort_keys *keys, int64_t a, int64_t b) {
    for (ptrdiff_t i = 0; i < keys->width; i++) {
        const int64_t left = keys->first + a * keys->width + i,
                      right = keys->first + b * keys->width + i;
        if (keys->numbers && keys->numbers[left] != keys->numbers[right])
            return keys->numbers[left] < keys->numbers[right];
        const int order = keys->strings ? strcmp(keys->strings[left], keys->strings[right]) : 0;
        if (order != 0)
            return order < 0;
    }
    return a < b;
}

/* Single numbers, the usual case, are compared with no branch that depends on them. */
static inline bool occ_sorts_before(const occ_sort_keys *keys, int64_t a, int64_t b) {
    if (!keys->numbers || keys->width != 1)
        return occ_row_sorts_before(keys, a, b);
    const int64_t left = keys->numbers[keys->first + a], right = keys->numbers[keys->first + b];
    const int is_less = left < right, wins_tie = (left == right) & (a < b);
    return is_less | wins_tie;
}

/* The first item from `next` on that sorts before the earlier item `last`, or `items`. */
static ptrdiff_t occ_next_before(const occ_sort_keys *keys, ptrdiff_t next, ptrdiff_t items,
                                 int64_t last) {
    if (keys->numbers && keys->width == 1) {
        const int64_t *numbers = keys->numbers + keys->first, limit = numbers[last];
        while (next < items && numbers[next] >= limit)
            next++;
        return next;
    }
    while (next < items && !occ_row_sorts_before(keys, next, last))
        next++;
    return next;
}

/* Puts `item` in the hole at `place` of a heap whose top sorts last. */
static void occ_sink(const occ_sort_keys *keys, int64_t *restrict heap, ptrdiff_t size,
                     ptrdiff_t place, int64_t item) {
    for (ptrdiff_t child; (child = 2 * place + 1) < size; place = child) {
        if (child + 1 < size)
            child += occ_sorts_before(keys, heap[child], heap[child + 1]);
        if (occ_sorts_before(keys, heap[child], item))
            break;
        heap[place] = heap[child];
    }
    heap[place] = item;
}

/* Makes `heap` hold the `count` least items. It starts with that many, and all others before `next`
 * are known not to be among the least. */
static void occ_heap_least(const occ_sort_keys *keys, int64_t *heap, ptrdiff_t count,
                           ptrdiff_t next, ptrdiff_t items) {
    for (ptrdiff_t i = count - 1; i >= 0; i--)
        occ_sink(keys, heap, count, i, heap[i]);
    for (; (next = occ_next_before(keys, next, items, heap[0])) < items; next++)
        occ_sink(keys, heap, count, 0, next);
}

static ptrdiff_t occ_first_items(int64_t *heap, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++)
        heap[i] = i;
    return count;
}

/* Gives `heap` its first items, and returns the next to look at. Fewer have to be replaced if all
 * pass a limit, which is guessed from the start of a long list. */
static ptrdiff_t occ_start_heap(const occ_sort_keys *keys, int64_t *heap, ptrdiff_t count,
                                ptrdiff_t items) {
    enum { SHARE = 16, FEWEST = 64 };
    if (!keys->numbers || keys->width != 1 || count < FEWEST || items / SHARE < count)
        return occ_first_items(heap, count);
    const ptrdiff_t few = count / 12 + 8; /* so that too low a limit is rare */
    occ_heap_least(keys, heap, few, occ_first_items(heap, few), items / SHARE);
    const int64_t *numbers = keys->numbers + keys->first, limit = numbers[heap[0]];
    for (ptrdiff_t found = 0, i = 0; i < items; i++) {
        if (numbers[i] > limit)
            continue;
        heap[found++] = i;
        if (found == count)
            return i + 1;
    }
    return occ_first_items(heap, count);
}

/* For each list, the positions of its `count` least items, in order. */
static void occ_least_positions(int64_t *order, const int64_t *numbers, const char *const *strings,
                                ptrdiff_t lists, ptrdiff_t items, ptrdiff_t width,
                                ptrdiff_t count) {
    for (ptrdiff_t list = 0; list < lists && count > 0; list++, order += count) {
        const occ_sort_keys keys = {numbers, strings, list * items * width, width};
        occ_heap_least(&keys, order, count, occ_start_heap(&keys, order, count, items), items);
        for (ptrdiff_t size = count - 1; size > 0; size--) {
            const int64_t last = order[0];
            occ_sink(&keys, order, size, 0, order[size]);
            order[size] = last;
        }
    }
}
