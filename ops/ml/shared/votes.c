#include "votes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const float *weights;
    int64_t width;
    int32_t first, leaf;
} leaf_row;

static int compare_rows(const void *left, const void *right) {
    const leaf_row *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return memcmp((const void *)a->weights, (const void *)b->weights,
                  (size_t)a->width * sizeof(float));
}

/* A list is never empty, so a leaf with no votes keeps a 0. */
static bool add_list(vote_lists *made, const leaf_row *row, int64_t most) {
    int64_t start = made->count;
    for (int64_t i = 0; i < row->width; i++) {
        if (row->weights[i] == 0 && (i + 1 < row->width || made->count > start))
            continue;
        if (made->count >= most || row->first + i > UINT16_MAX / 2)
            return false;
        made->targets[made->count] = (uint16_t)(2 * (row->first + i) + 1);
        made->weights[made->count++] = row->weights[i];
    }
    made->targets[made->count - 1]--;
    return true;
}

bool list_votes(occ_node *node, occ_value *weights, const int32_t *firsts, vote_lists *made) {
    int64_t leaves = occ_estimate(occ_dim(weights, 0)), width = occ_estimate(occ_dim(weights, 1));
    int64_t most = leaves * (4 * width - 2) / 6; /* a leaf takes 2 bytes, and a vote 6 */
    most = most < UINT16_MAX ? most : UINT16_MAX;
    const float *all = occ_constant_data(weights);
    leaf_row *rows = occ_allocate(node, (size_t)leaves, sizeof *rows);
    for (int32_t leaf = 0; leaf < leaves; leaf++)
        rows[leaf] = (leaf_row){all + leaf * width, width, firsts[leaf], leaf};
    qsort(rows, (size_t)leaves, sizeof *rows, compare_rows);
    *made = (vote_lists){occ_allocate(node, (size_t)leaves, sizeof *made->lists),
                         occ_allocate(node, (size_t)most + 1, sizeof *made->targets),
                         occ_allocate(node, (size_t)most + 1, sizeof *made->weights), 0};
    for (int64_t i = 0, start = 0; i < leaves; i++) {
        if (i == 0 || compare_rows(&rows[i - 1], &rows[i]) != 0) {
            start = made->count;
            if (!add_list(made, &rows[i], most))
                return false;
        }
        made->lists[rows[i].leaf] = (uint16_t)start;
    }
    return true;
}
