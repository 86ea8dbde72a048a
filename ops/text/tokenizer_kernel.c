/* Tokens and separators are the longest matches of a pattern, from left to right. automaton.h has
 * its tables. */
#include <onnxcc/kit/text_kernel.c>

typedef struct {
    const int32_t *starts;
    ptrdiff_t ranges;
    const uint16_t *moves, *entries;
    const bool *accepts, *stops, *goes_on;
} occ_pattern;

static ptrdiff_t occ_next_range(const occ_pattern *pattern, const char **text) {
    return occ_character_range(pattern->starts, pattern->ranges, occ_next_character(text));
}

/* The bytes of the longest match at `start` that has at least `least` characters, or -1. */
static ptrdiff_t occ_match_bytes(const occ_pattern *pattern, ptrdiff_t state, const char *start,
                                 int64_t least) {
    ptrdiff_t longest = -1;
    for (const char *text = start; pattern->goes_on[state]; least--) {
        const ptrdiff_t bytes = text - start;
        if (!*text)
            return least <= 0 && pattern->accepts[state] ? bytes : longest;
        const ptrdiff_t move = state * pattern->ranges + occ_next_range(pattern, &text);
        longest = least <= 0 && pattern->stops[move] ? bytes : longest;
        state = pattern->moves[move];
    }
    return longest;
}

/* Passes a match, or else one character, and gives the state for the next search. */
static ptrdiff_t occ_pass_match(const occ_pattern *pattern, const char **text, ptrdiff_t bytes) {
    ptrdiff_t state = 0;
    for (const char *end = *text + (bytes > 0 ? bytes : 1); *text < end;)
        state = pattern->entries[occ_next_range(pattern, text)];
    return state;
}

static void occ_copy_strings(uint8_t *bytes, const char *const *x, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const size_t size = strlen(x[i]) + 1;
        memcpy(bytes, x[i], size);
        bytes += size;
    }
}

/* Cuts a run of strings into more of them, by writing zeros over each match. As in ONNX Runtime, an
 * empty match takes the character after it. */
static void occ_blank_matches(uint8_t *bytes, ptrdiff_t size, const int32_t *starts,
                              ptrdiff_t ranges, const uint16_t *moves, const bool *accepts,
                              const uint16_t *entries, const bool *stops, const bool *goes_on) {
    const occ_pattern pattern = {starts, ranges, moves, entries, accepts, stops, goes_on};
    for (ptrdiff_t at = 0; at < size; at++)
        for (ptrdiff_t state = 0; bytes[at];) {
            const char *const start = (const char *)bytes + at, *end = start;
            const ptrdiff_t matched = occ_match_bytes(&pattern, state, start, 0);
            state = occ_pass_match(&pattern, &end, matched);
            if (matched >= 0)
                memset(bytes + at, 0, (size_t)(end - start));
            at += end - start;
        }
}

/* The tokens of one string. They are only counted if `row` is NULL. */
typedef struct {
    const char **row;
    uint8_t *room;
    ptrdiff_t count;
} occ_tokens;

static void occ_add_token(occ_tokens *tokens, const char *start, ptrdiff_t bytes) {
    if (tokens->row) {
        tokens->row[tokens->count] = (const char *)memcpy(tokens->room, start, (size_t)bytes);
        tokens->room[bytes] = 0;
        tokens->room += bytes + 1;
    }
    tokens->count++;
}

static void occ_add_matches(occ_tokens *tokens, const char *text, int64_t least,
                            const occ_pattern *pattern) {
    for (ptrdiff_t state = 0; *text;) {
        const ptrdiff_t bytes = occ_match_bytes(pattern, state, text, least);
        if (bytes > 0)
            occ_add_token(tokens, text, bytes);
        state = occ_pass_match(pattern, &text, bytes);
    }
}

/* Takes the strings in the next `size` bytes that have at least `least` characters. */
static const uint8_t *occ_add_pieces(occ_tokens *tokens, const uint8_t *pieces, size_t size,
                                     int64_t least) {
    for (const char *text = (const char *)pieces, *end = text + size; text < end; text++) {
        const char *const start = text;
        int64_t characters = 0;
        for (; *text; characters++)
            occ_next_character(&text);
        if (characters >= least)
            occ_add_token(tokens, start, text - start);
    }
    return pieces + size;
}

/* Fills rows of `width` in `y`, or else sets `most` to the width needed. The tokens are the
 * `pieces` of `x` if the pattern has no ranges, and otherwise its matches. */
static void occ_find_tokens(const char **y, uint8_t *room, int64_t *most, const char *const *x,
                            ptrdiff_t count, ptrdiff_t width, const char *const *pad,
                            ptrdiff_t marks, int64_t least, const uint8_t *pieces,
                            const int32_t *starts, ptrdiff_t ranges, const uint16_t *moves,
                            const bool *accepts, const uint16_t *entries, const bool *stops,
                            const bool *goes_on) {
    const occ_pattern pattern = {starts, ranges, moves, entries, accepts, stops, goes_on};
    occ_tokens tokens = {NULL, room, 0};
    ptrdiff_t widest = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        tokens.row = width ? y + i * width : NULL;
        tokens.count = marks;
        if (ranges)
            occ_add_matches(&tokens, x[i], least, &pattern);
        else
            pieces = occ_add_pieces(&tokens, pieces, strlen(x[i]) + 1, least);
        if (tokens.count > marks && tokens.count + marks > widest)
            widest = tokens.count + marks;
        if (width && marks)
            tokens.row[0] = "\x02", tokens.row[tokens.count++] = "\x03";
        while (width && tokens.count < width)
            tokens.row[tokens.count++] = *pad;
    }
    if (most)
        *most = widest;
}
