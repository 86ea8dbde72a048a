/* Binary searches. `order` sorts the keys, and keeps equal ones in their order. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static void occ_find_numbers(int64_t *positions, const int64_t *x, ptrdiff_t count,
                             const int64_t *keys, const int64_t *order, ptrdiff_t size) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int64_t *last = order;
        for (ptrdiff_t left = size; left > 1; left -= left / 2)
            last += keys[last[left / 2]] <= x[i] ? left / 2 : 0;
        positions[i] = size > 0 && keys[*last] == x[i] ? *last : -1;
    }
}

static void occ_find_strings(int64_t *positions, const char *const *x, ptrdiff_t count,
                             const char *const *keys, const int64_t *order, ptrdiff_t size) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int64_t *last = order;
        for (ptrdiff_t left = size; left > 1; left -= left / 2)
            last += strcmp(keys[last[left / 2]], x[i]) <= 0 ? left / 2 : 0;
        positions[i] = size > 0 && strcmp(keys[*last], x[i]) == 0 ? *last : -1;
    }
}
