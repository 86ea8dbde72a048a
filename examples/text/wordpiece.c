#include "wordpiece.h"

#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { MOST_TOKENS = 1 << 16, TOKEN_BYTES = 64, WORD_BYTES = 100 };

struct vocabulary {
    int64_t count;
    char tokens[MOST_TOKENS][TOKEN_BYTES];
};

vocabulary *vocabulary_read(const char *path) {
    FILE *file = setlocale(LC_CTYPE, "C.UTF-8") ? fopen(path, "r") : NULL;
    vocabulary *words = file ? calloc(1, sizeof *words) : NULL;
    while (words && words->count < MOST_TOKENS &&
           fgets(words->tokens[words->count], TOKEN_BYTES, file)) {
        char *token = words->tokens[words->count++];
        token[strcspn(token, "\r\n")] = '\0';
    }
    if (file)
        (void)fclose(file);
    return words;
}

void vocabulary_free(vocabulary *words) {
    free(words);
}

int64_t vocabulary_find(const vocabulary *words, const char *token) {
    for (int64_t id = 0; id < words->count; id++)
        if (strcmp(words->tokens[id], token) == 0)
            return id;
    return -1;
}

const char *vocabulary_token(const vocabulary *words, int64_t id) {
    return id >= 0 && id < words->count ? words->tokens[id] : "[UNK]";
}

typedef struct {
    const vocabulary *words;
    int64_t *ids;
    size_t count, room;
    char word[WORD_BYTES + MB_LEN_MAX + 1];
    size_t length;
} tokeniser;

static void add_id(tokeniser *self, int64_t id) {
    if (self->count < self->room)
        self->ids[self->count++] = id;
}

/* The longest known piece each time; a word with an unknown part is unknown as a whole. */
static void end_word(tokeniser *self) {
    size_t first = self->count;
    for (size_t start = 0, end; start < self->length; start = end) {
        int64_t id = -1;
        char piece[sizeof self->word + 2];
        for (end = self->length; self->length <= WORD_BYTES && end > start; end--) {
            (void)snprintf(piece, sizeof piece, "%s%.*s", start ? "##" : "", (int)(end - start),
                           self->word + start);
            if ((id = vocabulary_find(self->words, piece)) >= 0)
                break;
        }
        if (id < 0) {
            self->count = first;
            add_id(self, vocabulary_find(self->words, "[UNK]"));
            break;
        }
        add_id(self, id);
    }
    self->length = 0;
}

/* Lower case, and without the accents of Latin-1 and Latin Extended-A. */
static wchar_t plain_letter(wchar_t letter) {
    static const char bases[] = "aaaaaa ceeeeiiii nooooo  uuuuy y"
                                "aaaaaaccccccccdd  eeeeeeeeeegggggggghh  iiiiiiiii   jjkk llllll "
                                "   nnnnnn   oooooo  rrrrrrsssssssstttt  uuuuuuuuuuuuwwyyyzzzzzz";
    letter = (wchar_t)towlower((wint_t)letter);
    size_t place = (size_t)letter - 0xE0;
    return letter >= 0xE0 && place < sizeof bases - 1 && bases[place] != ' ' ? (wchar_t)bases[place]
                                                                             : letter;
}

static void add_character(tokeniser *self, wchar_t character) {
    bool is_accent = character >= 0x300 && character < 0x370;
    bool is_space = iswspace((wint_t)character) || character == 0xA0;
    bool is_word = !is_accent && !is_space &&
                   (iswpunct((wint_t)character) || (character >= 0x3400 && character < 0xA000));
    if (is_word || is_space)
        end_word(self);
    if (!is_space && !is_accent && !iswcntrl((wint_t)character) && self->length <= WORD_BYTES)
        self->length +=
            wcrtomb(self->word + self->length, plain_letter(character), &(mbstate_t){0});
    if (is_word)
        end_word(self);
}

size_t tokenise(const vocabulary *words, const char *text, int64_t *ids, size_t room) {
    static const char mask[] = "[MASK]";
    tokeniser self = {.words = words, .ids = ids, .room = room - 1};
    add_id(&self, vocabulary_find(words, "[CLS]"));
    while (*text) {
        wchar_t character;
        size_t size = mbrtowc(&character, text, MB_LEN_MAX, &(mbstate_t){0});
        if (strncmp(text, mask, strlen(mask)) == 0) {
            end_word(&self);
            add_id(&self, vocabulary_find(words, mask));
            size = strlen(mask);
        } else if (size <= MB_LEN_MAX) {
            add_character(&self, character);
        }
        text += size <= strlen(mask) ? size : 1; /* a byte that is not UTF-8 is passed over */
    }
    end_word(&self);
    ids[self.count] = vocabulary_find(words, "[SEP]");
    return self.count + 1;
}
