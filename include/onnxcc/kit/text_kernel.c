/* Work on the characters of UTF-8 strings. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A byte that is not UTF-8 stands for itself, as this plus its value. */
enum { OCC_STRAY_BYTE = 0x110000 };

static void occ_count_bytes(int64_t *total, const char *const *x, ptrdiff_t count) {
    *total = count;
    for (ptrdiff_t i = 0; i < count; i++)
        *total += (int64_t)strlen(x[i]);
}

static inline int32_t occ_next_character(const char **text) {
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    const int more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    int32_t code = bytes[0] & 0x3F >> more;
    for (int i = 1; i <= more; i++) {
        if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || (bytes[i] & 0xC0) != 0x80)
            return OCC_STRAY_BYTE + bytes[0];
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code >= OCC_STRAY_BYTE || code < (more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80))
        return OCC_STRAY_BYTE + bytes[0];
    *text += more;
    return code;
}

static uint8_t *occ_put_character(uint8_t *room, int32_t code) {
    const int more = code < 0x80 || code >= OCC_STRAY_BYTE ? 0
                     : code < 0x800                        ? 1
                     : code < 0x10000                      ? 2
                                                           : 3;
    *room++ = (uint8_t)(more ? 0xFF80 >> more | code >> 6 * more : code);
    for (int i = more - 1; i >= 0; i--)
        *room++ = (uint8_t)(0x80 | (code >> 6 * i & 0x3F));
    return room;
}

/* The last of the rising `starts` that is at most `code`. The first is 0. */
static inline ptrdiff_t occ_character_range(const int32_t *starts, ptrdiff_t count, int32_t code) {
    ptrdiff_t found = 0;
    for (; count > 1; count -= count / 2)
        found += starts[found + count / 2] <= code ? count / 2 : 0;
    return found;
}

/* Adds to each character the shift of its range. A string at most doubles in size. */
static void occ_change_case(const char **y, uint8_t *room, const char *const *x, ptrdiff_t count,
                            const int32_t *starts, const int32_t *shifts, ptrdiff_t ranges) {
    for (ptrdiff_t i = 0; i < count; i++) {
        y[i] = (const char *)room;
        for (const char *text = x[i]; *text;) {
            const int32_t code = occ_next_character(&text);
            room =
                occ_put_character(room, code + shifts[occ_character_range(starts, ranges, code)]);
        }
        *room++ = 0;
    }
}

/* Runs an automaton from state 0. `moves` has a row for each state, with a column for each range.
 */
static void occ_match_strings(bool *y, const char *const *x, ptrdiff_t count, const int32_t *starts,
                              ptrdiff_t ranges, const uint16_t *moves, const bool *accepts) {
    for (ptrdiff_t i = 0; i < count; i++) {
        ptrdiff_t state = 0;
        for (const char *text = x[i]; *text;)
            state = moves[state * ranges +
                          occ_character_range(starts, ranges, occ_next_character(&text))];
        y[i] = accepts[state];
    }
}
