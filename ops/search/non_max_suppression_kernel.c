#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A box is its two low coordinates, then its two high ones. */
static bool occ_boxes_overlap(const float *a, const float *b, float threshold) {
    float shared = 1.0f;
    for (int axis = 0; axis < 2; axis++) {
        const float low = a[axis] > b[axis] ? a[axis] : b[axis];
        const float high = a[axis + 2] < b[axis + 2] ? a[axis + 2] : b[axis + 2];
        if (high <= low)
            return false;
        shared *= high - low;
    }
    const float areas = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]);
    return shared / (areas - shared) > threshold;
}

static inline bool occ_outscores(const float *scores, int32_t a, int32_t b) {
    return scores[a] > scores[b] || (scores[a] == scores[b] && a < b);
}

/* Puts `box` in the hole at `place` of a heap whose top scores best. */
static void occ_queue_box(const float *scores, int32_t *heap, ptrdiff_t size, ptrdiff_t place,
                          int32_t box) {
    for (ptrdiff_t below; (below = 2 * place + 1) < size; place = below) {
        below += below + 1 < size && occ_outscores(scores, heap[below + 1], heap[below]);
        if (!occ_outscores(scores, heap[below], box))
            break;
        heap[place] = heap[below];
    }
    heap[place] = box;
}

/* Takes the `waiting` boxes best first, and writes the last column of a row for each it keeps. */
static ptrdiff_t occ_keep_boxes(int64_t *rows, const float *boxes, const float *scores,
                                int32_t *heap, ptrdiff_t waiting, ptrdiff_t most, float overlap) {
    for (ptrdiff_t i = waiting / 2 - 1; i >= 0; i--)
        occ_queue_box(scores, heap, waiting, i, heap[i]);
    ptrdiff_t kept = 0;
    while (kept < most && waiting-- > 0) {
        const ptrdiff_t best = heap[0];
        occ_queue_box(scores, heap, waiting, 0, heap[waiting]);
        ptrdiff_t clear = 0;
        while (clear < kept &&
               !occ_boxes_overlap(boxes + 4 * best, boxes + 4 * rows[3 * clear + 2], overlap))
            clear++;
        if (clear == kept)
            rows[3 * kept++ + 2] = best;
    }
    return kept;
}

static void occ_suppress_boxes(int64_t *rows, int64_t *length, const float *boxes,
                               const float *scores, int32_t *heap, ptrdiff_t batch,
                               ptrdiff_t classes, ptrdiff_t count, ptrdiff_t most, float overlap,
                               int has_least_score, float least_score) {
    ptrdiff_t total = 0;
    for (ptrdiff_t list = 0; list < batch * classes; list++, scores += count) {
        const ptrdiff_t image = list / classes;
        ptrdiff_t waiting = 0;
        for (ptrdiff_t i = 0; i < count; i++)
            if (!has_least_score || scores[i] > least_score)
                heap[waiting++] = (int32_t)i;
        ptrdiff_t kept = occ_keep_boxes(rows + 3 * total, boxes + 4 * image * count, scores, heap,
                                        waiting, most, overlap);
        for (; kept > 0; kept--, total++) {
            rows[3 * total] = image;
            rows[3 * total + 1] = list % classes;
        }
    }
    *length = total;
}
