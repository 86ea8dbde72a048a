#include <stddef.h>
#include <stdint.h>

static int occ_compare_gram(const int64_t *gram, const int64_t *tokens, ptrdiff_t length,
                            ptrdiff_t step) {
    for (ptrdiff_t i = 0; i < length; i++)
        if (gram[i] != tokens[i * step])
            return gram[i] < tokens[i * step] ? -1 : 1;
    return 0;
}

/* Counts a row's n-grams of one length, at each step up to `last_step`. `order` sorts `grams`. */
static void occ_count_grams(float *counts, const int64_t *tokens, ptrdiff_t width,
                            const int64_t *grams, const int64_t *order, const int64_t *columns,
                            ptrdiff_t size, ptrdiff_t length, ptrdiff_t last_step) {
    for (ptrdiff_t step = 1; step <= last_step && (length - 1) * step < width; step++)
        for (ptrdiff_t first = 0; first + (length - 1) * step < width; first++) {
            const int64_t *last = order;
            for (ptrdiff_t left = size; left > 1; left -= left / 2)
                if (occ_compare_gram(grams + last[left / 2] * length, tokens + first, length,
                                     step) <= 0)
                    last += left / 2;
            if (occ_compare_gram(grams + *last * length, tokens + first, length, step) == 0)
                counts[columns[*last]] += 1;
        }
}
