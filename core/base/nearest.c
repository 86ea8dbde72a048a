#include "base/nearest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letters' case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j) {
                size_t differs =
                    tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = smaller(cost[i - 1][j - 1] + differs,
                               smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

void consider_name(nearest *match, const char *candidate) {
    size_t typed_length = strlen(match->typed), length = strlen(candidate);
    if (typed_length > LONGEST_COMPARED || length > LONGEST_COMPARED)
        return;
    size_t tolerated = (typed_length + 2) / 3;
    size_t distance = edit_distance(match->typed, typed_length, candidate, length);
    if (typed_length >= 3 && !strncmp(candidate, match->typed, typed_length))
        distance = smaller(distance, tolerated);
    if (distance <= tolerated && (!match->best || distance < match->distance)) {
        match->best = candidate;
        match->distance = distance;
    }
}
