/* Scores sentences by how close their meaning is to the first one's. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "minilm.h"
#include "wordpiece.h"

enum { MOST_TOKENS = 256, WIDTH = 384 };

/* The sum of the tokens' vectors, scaled to length 1. Gives the model's status. */
static int embed(void *workspace, const vocabulary *words, const char *sentence, float *meaning) {
    static int64_t ids[MOST_TOKENS], mask[MOST_TOKENS], types[MOST_TOKENS];
    static float states[MOST_TOKENS * WIDTH];
    minilm_dims dims = {.batch_size = 1,
                        .sequence_length = tokenise(words, sentence, ids, MOST_TOKENS)};
    for (size_t i = 0; i < dims.sequence_length; i++)
        mask[i] = 1;
    int status = minilm_run(workspace, &dims, ids, mask, types, states);

    float squares = 0;
    for (size_t j = 0; j < WIDTH; j++) {
        meaning[j] = 0;
        for (size_t i = 0; i < dims.sequence_length; i++)
            meaning[j] += states[i * WIDTH + j];
        squares += meaning[j] * meaning[j];
    }
    for (size_t j = 0; j < WIDTH; j++)
        meaning[j] /= sqrtf(squares);
    return status;
}

int main(int argc, char **argv) {
    vocabulary *words = argc > 3 ? vocabulary_read(argv[1]) : NULL;
    /* A workspace for the longest sentence serves every shorter one. */
    void *workspace = words ? malloc(minilm_workspace_bytes(&(minilm_dims){1, MOST_TOKENS})) : NULL;
    if (!workspace) {
        (void)fputs("usage: similarity VOCAB.TXT QUERY SENTENCE...\n", stderr);
        return 2;
    }
    float query[WIDTH], other[WIDTH];
    int status = embed(workspace, words, argv[2], query);
    printf("query  %s\n", argv[2]);
    for (int i = 3; i < argc && !status && !(status = embed(workspace, words, argv[i], other));
         i++) {
        float score = 0;
        for (size_t j = 0; j < WIDTH; j++)
            score += query[j] * other[j];
        printf("%6.3f %s\n", score, argv[i]);
    }
    if (status)
        (void)fprintf(stderr, "%s\n", minilm_status_string(status));
    free(workspace);
    vocabulary_free(words);
    return status != 0;
}
