/* An empty delimiter stands for any run of white space. A negative limit is no limit. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static const char occ_spaces[] = " \t\n\v\f\r";

/* Where the first piece starts, or NULL if there is none. */
static const char *occ_first_piece(const char *text, const char *delimiter) {
    if (*delimiter)
        return text;
    text += strspn(text, occ_spaces);
    return *text ? text : NULL;
}

/* Measures a piece, and gives the next one or NULL. */
static const char *occ_next_piece(const char *text, const char *delimiter, int64_t limit,
                                  size_t *length) {
    const char *end = limit == 0   ? NULL
                      : *delimiter ? strstr(text, delimiter)
                                   : strpbrk(text, occ_spaces);
    *length = end ? (size_t)(end - text) : strlen(text);
    while (!*delimiter && strchr(occ_spaces, text[*length - 1]))
        --*length;
    return end ? occ_first_piece(end + strlen(delimiter), delimiter) : NULL;
}

static int64_t occ_count_pieces(const char *text, const char *delimiter, int64_t limit) {
    int64_t count = 0;
    size_t length;
    for (text = occ_first_piece(text, delimiter); text; count++)
        text = occ_next_piece(text, delimiter, limit - count, &length);
    return count;
}

static void occ_split_strings(const char **y, uint8_t *room, const char *const *x, ptrdiff_t count,
                              ptrdiff_t width, const char *const *delimiter, int64_t limit) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const char *text = occ_first_piece(x[i], *delimiter);
        for (ptrdiff_t piece = 0; piece < width; piece++) {
            *y++ = text ? (const char *)room : "";
            if (!text)
                continue;
            const char *start = text;
            size_t length;
            text = occ_next_piece(text, *delimiter, limit - piece, &length);
            memcpy(room, start, length);
            room[length] = 0;
            room += length + 1;
        }
    }
}
