/* The tokeniser of the uncased BERT models, for UTF-8 text. */
#ifndef WORDPIECE_H
#define WORDPIECE_H

#include <stddef.h>
#include <stdint.h>

typedef struct vocabulary vocabulary;

/* From a vocab.txt; NULL if it cannot be read. */
vocabulary *vocabulary_read(const char *path);
void vocabulary_free(vocabulary *words);
/* -1 if there is no such token. */
int64_t vocabulary_find(const vocabulary *words, const char *token);
const char *vocabulary_token(const vocabulary *words, int64_t id);

/* Writes [CLS], the text's tokens and [SEP], and gives their number. Text past `room` is cut. */
size_t tokenise(const vocabulary *words, const char *text, int64_t *ids, size_t room);

#endif
