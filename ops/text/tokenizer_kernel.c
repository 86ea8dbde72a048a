/* Tokens are the longest matches of a pattern, from left to right. automaton.h has its tables. */
#include "common/text_kernel.c"

typedef struct {
    const int32_t *starts;
    ptrdiff_t ranges;
    const uint16_t *moves;
    const bool *accepts, *stops, *goes_on;
} occ_pattern;

static ptrdiff_t occ_next_range(const occ_pattern *pattern, const char **text) {
    return occ_character_range(pattern->starts, pattern->ranges, occ_next_character(text));
}

/* The bytes of the longest match at `start` that has at least `least` characters, or 0. */
static size_t occ_token_bytes(const occ_pattern *pattern, ptrdiff_t state, const char *start,
                              int64_t least) {
    size_t longest = 0;
    for (const char *text = start; pattern->goes_on[state]; least--) {
        const size_t bytes = (size_t)(text - start);
        if (!*text)
            return least <= 0 && pattern->accepts[state] ? bytes : longest;
        const ptrdiff_t move = state * pattern->ranges + occ_next_range(pattern, &text);
        longest = least <= 0 && pattern->stops[move] ? bytes : longest;
        state = pattern->moves[move];
    }
    return longest;
}

/* Gives the number of tokens, and unless `y` is NULL, copies them to `room`. */
static ptrdiff_t occ_tokens_of(const char **y, uint8_t **room, const char *text, int64_t least,
                               const occ_pattern *pattern, const uint16_t *entries) {
    ptrdiff_t count = 0;
    for (ptrdiff_t state = 0; *text;) {
        const size_t bytes = occ_token_bytes(pattern, state, text, least);
        if (bytes && y) {
            y[count] = memcpy(*room, text, bytes);
            (*room)[bytes] = 0;
            *room += bytes + 1;
        }
        count += bytes > 0;
        for (const char *end = text + (bytes ? bytes : 1); text < end;)
            state = entries[occ_next_range(pattern, &text)];
    }
    return count;
}

/* Fills rows of `width` in `y`, or else sets `most` to the width needed. */
static void occ_find_tokens(const char **y, uint8_t *room, int64_t *most, const char *const *x,
                            ptrdiff_t count, ptrdiff_t width, const char *const *pad,
                            ptrdiff_t marks, int64_t least, const int32_t *starts, ptrdiff_t ranges,
                            const uint16_t *moves, const bool *accepts, const uint16_t *entries,
                            const bool *stops, const bool *goes_on) {
    const occ_pattern pattern = {starts, ranges, moves, accepts, stops, goes_on};
    if (most) {
        *most = 0;
        for (ptrdiff_t i = 0; i < count; i++) {
            const ptrdiff_t tokens = occ_tokens_of(NULL, NULL, x[i], least, &pattern, entries);
            *most = tokens && tokens + 2 * marks > *most ? tokens + 2 * marks : *most;
        }
    }
    for (ptrdiff_t i = 0; width && i < count; i++, y += width) {
        ptrdiff_t used = marks + occ_tokens_of(y + marks, &room, x[i], least, &pattern, entries);
        if (marks)
            y[0] = "\x02", y[used++] = "\x03";
        while (used < width)
            y[used++] = *pad;
    }
}
