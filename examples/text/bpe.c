#include "bpe.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <jansson.h>
#include <pcre2.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 256, MOST_TOKENS = 1 << 18, LINE_BYTES = 4096 };

/* Text is first cut into words, which no token spans. */
static const char word_pattern[] =
    "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]+|\\s+(?![^\\s\\p{N}])|\\s+";

struct bpe {
    json_t *ids;   /* by token */
    json_t *ranks; /* by two tokens with a space between */
    const char *tokens[MOST_TOKENS];
    char letters[BYTES][3]; /* the files write each byte as a visible character */
    pcre2_code *words;
};

static void choose_letters(bpe *self) {
    for (int byte = 0, spare = BYTES; byte < BYTES; byte++) {
        bool is_visible = (byte > ' ' && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
        int letter = is_visible ? byte : spare++;
        self->letters[byte][0] = (char)(letter < 0x80 ? letter : 0xc0 | letter >> 6);
        self->letters[byte][1] = (char)(letter < 0x80 ? 0 : 0x80 | (letter & 0x3f));
    }
}

static json_t *read_ranks(const char *path) {
    FILE *file = fopen(path, "r");
    json_t *ranks = file ? json_object() : NULL;
    char line[LINE_BYTES];
    for (json_int_t rank = 1; ranks && fgets(line, sizeof line, file); rank++) {
        line[strcspn(line, "\r\n")] = '\0';
        json_object_set_new(ranks, line, json_integer(rank));
    }
    if (file)
        (void)fclose(file);
    return ranks;
}

bpe *bpe_read(const char *folder) {
    char path[LINE_BYTES];
    bpe *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    (void)snprintf(path, sizeof path, "%s/vocab.json", folder);
    self->ids = json_load_file(path, 0, NULL);
    (void)snprintf(path, sizeof path, "%s/merges.txt", folder);
    self->ranks = read_ranks(path);
    self->words = pcre2_compile((PCRE2_SPTR)word_pattern, PCRE2_ZERO_TERMINATED,
                                PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &(int){0},
                                &(PCRE2_SIZE){0}, NULL);
    if (!self->ids || !self->ranks || !self->words) {
        bpe_free(self);
        return NULL;
    }
    choose_letters(self);
    const char *token;
    json_t *id;
    json_object_foreach(self->ids, token, id) {
        if (json_integer_value(id) >= 0 && json_integer_value(id) < MOST_TOKENS)
            self->tokens[json_integer_value(id)] = token;
    }
    return self;
}

void bpe_free(bpe *self) {
    if (!self)
        return;
    json_decref(self->ids);
    json_decref(self->ranks);
    pcre2_code_free(self->words);
    free(self);
}

int64_t bpe_find(const bpe *self, const char *token) {
    const json_t *id = json_object_get(self->ids, token);
    return id ? json_integer_value(id) : -1;
}

/* Joins the pair of neighbours with the lowest rank. False if no pair has one. */
static bool merge_once(const bpe *self, int64_t *ids, size_t *count) {
    char pair[LINE_BYTES];
    size_t best = 0;
    json_int_t lowest = 0;
    for (size_t i = 1; i < *count; i++) {
        (void)snprintf(pair, sizeof pair, "%s %s", self->tokens[ids[i - 1]], self->tokens[ids[i]]);
        json_int_t rank = json_integer_value(json_object_get(self->ranks, pair));
        if (rank && (!lowest || rank < lowest))
            best = i, lowest = rank;
    }
    if (!best)
        return false;
    (void)snprintf(pair, sizeof pair, "%s%s", self->tokens[ids[best - 1]], self->tokens[ids[best]]);
    ids[best - 1] = bpe_find(self, pair);
    memmove(ids + best, ids + best + 1, (--*count - best) * sizeof *ids);
    return true;
}

ptrdiff_t bpe_encode(const bpe *self, const char *text, int64_t *ids, size_t room) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    size_t count = 0, end = 0, length = strlen(text);
    bool fits = match != NULL;
    while (fits && pcre2_match(self->words, (PCRE2_SPTR)text, length, end, 0, match, NULL) > 0) {
        size_t first = pcre2_get_ovector_pointer(match)[0], pieces = 0;
        end = pcre2_get_ovector_pointer(match)[1];
        fits = end - first <= room - count;
        for (size_t i = first; fits && i < end; i++) {
            ids[count + pieces] = bpe_find(self, self->letters[(unsigned char)text[i]]);
            pieces += ids[count + pieces] >= 0;
        }
        while (merge_once(self, ids + count, &pieces))
            continue;
        count += pieces;
    }
    pcre2_match_data_free(match);
    return fits ? (ptrdiff_t)count : -1;
}

void bpe_print(const bpe *self, int64_t id) {
    for (const char *rest = id < MOST_TOKENS ? self->tokens[id] : NULL; rest && *rest;) {
        size_t length = *rest & 0x80 && rest[1] ? 2 : 1;
        for (int byte = 0; byte < BYTES; byte++)
            if (strlen(self->letters[byte]) == length &&
                !strncmp(rest, self->letters[byte], length))
                putchar(byte);
        rest += length;
    }
}
