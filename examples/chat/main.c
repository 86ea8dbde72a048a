/* Answers each line of the input, or each argument, as one conversation with SmolLM2. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bpe.h"
#include "lm.h"

/* The bounds that the model was compiled with. */
enum { CONTEXT = 2048, LONGEST_FEED = 256, VOCABULARY = LM_LOGITS_COUNT };
enum { LONGEST_ANSWER = 400, LINE_BYTES = 8192 };

static const char role_of_model[] =
    "You are a helpful AI assistant named SmolLM, trained by Hugging Face";

static lm_state state;
static lm_workspace workspace;
static float logits[VOCABULARY]; /* of the token that comes next */
static int64_t ones[CONTEXT];
static bpe *words;

static void stop(const char *reason) {
    (void)fprintf(stderr, "\n%s\n", reason);
    exit(1);
}

static void feed(const int64_t *ids, size_t count) {
    for (size_t done = 0, piece; done < count; done += piece) {
        piece = count - done < LONGEST_FEED ? count - done : LONGEST_FEED;
        lm_dims dims = {.sequence_length = piece,
                        .total_sequence_length = state.past_sequence_length + piece};
        int status = lm_run(&workspace, &dims, &state, ids + done, ones, logits);
        if (status)
            stop(status == LM_BAD_CAPACITY ? "the conversation is too long"
                                           : lm_status_string(status));
    }
}

/* The model sees each turn between two marks, with its speaker's name on the first line. */
static void feed_turn(const char *speaker, const char *text, const char *ending) {
    static int64_t ids[CONTEXT + 3];
    static char turn[LINE_BYTES + 32];
    (void)snprintf(turn, sizeof turn, "%s\n%s", speaker, text);
    ptrdiff_t count = bpe_encode(words, turn, ids + 1, CONTEXT);
    if (count < 0 || strlen(text) > LINE_BYTES)
        stop("the message is too long");
    ids[0] = bpe_find(words, "<|im_start|>");
    ids[count + 1] = bpe_find(words, "<|im_end|>");
    feed(ids,
         (size_t)(ending ? count + 2 + bpe_encode(words, ending, ids + count + 2, 1) : count + 1));
}

static int64_t likeliest(void) {
    int64_t best = 0;
    for (int64_t id = 1; id < VOCABULARY; id++)
        best = logits[id] > logits[best] ? id : best;
    return best;
}

static void answer(const char *question) {
    int64_t ending[2] = {bpe_find(words, "<|im_end|>")};
    feed_turn("user", question, "\n");
    feed_turn("assistant", "", NULL);
    for (int64_t count = 0, id; count < LONGEST_ANSWER && (id = likeliest()) != *ending; count++) {
        bpe_print(words, id);
        (void)fflush(stdout);
        feed(&id, 1);
    }
    putchar('\n');
    feed(ending, (size_t)(1 + bpe_encode(words, "\n", ending + 1, 1)));
}

int main(int argc, char **argv) {
    words = argc > 1 ? bpe_read(argv[1]) : NULL;
    if (!words)
        stop("usage: chat FOLDER [QUESTION...], with vocab.json and merges.txt in the folder");
    for (int i = 0; i < CONTEXT; i++)
        ones[i] = 1;
    lm_reset(&state);
    feed_turn("system", role_of_model, "\n");
    for (int i = 2; i < argc; i++)
        answer(argv[i]);
    for (char line[LINE_BYTES]; argc == 2 && fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\r\n")] = '\0';
        answer(line);
    }
    bpe_free(words);
    return 0;
}
