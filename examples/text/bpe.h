/* Byte-level byte-pair encoding, as GPT-2, SmolLM2 and Whisper have it. */
#ifndef BPE_H
#define BPE_H

#include <stddef.h>
#include <stdint.h>

typedef struct bpe bpe;

/* From the vocab.json and merges.txt in a folder; NULL if they cannot be read. */
bpe *bpe_read(const char *folder);
void bpe_free(bpe *self);

/* -1 if there is no such token. */
int64_t bpe_find(const bpe *self, const char *token);
/* Writes the tokens of UTF-8 text, with each digit apart, and gives their number; -1 if there are
 * more than `room`. Nothing in the text becomes a special token. */
ptrdiff_t bpe_encode(const bpe *self, const char *text, int64_t *ids, size_t room);
/* Writes a token's bytes to the standard output. */
void bpe_print(const bpe *self, int64_t id);

#endif
