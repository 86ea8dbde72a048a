/* Prints BERT's best guesses for each [MASK] in a sentence. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bert.h"
#include "wordpiece.h"

enum { MOST_TOKENS = 512, GUESSES = 5 };

static void print_guesses(const vocabulary *words, float *logits, size_t count) {
    double total = 0;
    for (size_t id = 0; id < count; id++)
        total += exp(logits[id]);
    for (int guess = 0; guess < GUESSES; guess++) {
        size_t best = 0;
        for (size_t id = 1; id < count; id++)
            best = logits[id] > logits[best] ? id : best;
        printf("%6.1f%%  %s\n", 100 * exp(logits[best]) / total,
               vocabulary_token(words, (int64_t)best));
        logits[best] = -INFINITY;
    }
}

int main(int argc, char **argv) {
    static int64_t ids[MOST_TOKENS], mask[MOST_TOKENS], types[MOST_TOKENS];
    vocabulary *words = argc == 3 ? vocabulary_read(argv[1]) : NULL;
    if (!words) {
        (void)fputs("usage: fill_mask VOCAB.TXT 'A sentence with a [MASK] in it.'\n", stderr);
        return 2;
    }
    bert_dims dims = {.batch_size = 1,
                      .sequence_length = tokenise(words, argv[2], ids, MOST_TOKENS)};
    for (size_t i = 0; i < dims.sequence_length; i++)
        mask[i] = 1;
    void *workspace = malloc(bert_workspace_bytes(&dims));
    float *logits = malloc(bert_logits_count(&dims) * sizeof *logits);
    int status = workspace && logits ? bert_run(workspace, &dims, ids, mask, types, logits) : -1;
    if (status)
        (void)fprintf(stderr, "%s\n", status < 0 ? "out of memory" : bert_status_string(status));

    size_t per_token = bert_logits_count(&dims) / dims.sequence_length;
    for (size_t i = 0; i < dims.sequence_length && !status; i++) {
        if (ids[i] == vocabulary_find(words, "[MASK]")) {
            printf("token %zu of \"%s\":\n", i, argv[2]);
            print_guesses(words, logits + i * per_token, per_token);
        }
    }
    free(logits);
    free(workspace);
    vocabulary_free(words);
    return status != 0;
}
