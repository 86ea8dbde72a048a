/* Prints the words of a recording with Whisper, 30 seconds at a time. */
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bpe.h"
#include "decoder.h"
#include "encoder.h"
#include "mel.h"

enum { RATE = 16000, LONGEST_TEXT = 224 };
/* The special tokens follow those of text, and the languages are among them. */
enum { END = 50257, START, FIRST_LANGUAGE, TRANSLATE = 50358, TRANSCRIBE, NO_TIMESTAMPS = 50363 };

static union {
    mel_workspace mel;
    encoder_workspace encoder;
    decoder_workspace decoder;
} workspace;
static decoder_state state;
static float samples[MEL_SAMPLES_COUNT], bands[MEL_BANDS_COUNT];
static float heard[ENCODER_LAST_HIDDEN_STATE_COUNT], logits[DECODER_LOGITS_COUNT];

static void require_success(int status) {
    if (status) {
        (void)fprintf(stderr, "%s\n", decoder_status_string(status));
        exit(1);
    }
}

/* The first step turns what was heard into keys and values, which the state then keeps. */
static void feed(int64_t id) {
    const bool has_past = state.past_decoder_sequence_length > 0;
    require_success(decoder_run(&workspace, &state, &id, heard, &has_past, logits));
}

static int64_t likeliest(int64_t first, int64_t end) {
    int64_t best = first;
    for (int64_t id = first; id < end; id++)
        best = logits[id] > logits[best] ? id : best;
    return best;
}

static void transcribe(const bpe *words) {
    require_success(mel_run(&workspace, samples, bands));
    require_success(encoder_run(&workspace, bands, heard));
    decoder_reset(&state);
    feed(START);
    feed(likeliest(FIRST_LANGUAGE, TRANSLATE));
    feed(TRANSCRIBE);
    feed(NO_TIMESTAMPS);
    for (int64_t count = 0, id; count < LONGEST_TEXT && (id = likeliest(0, END + 1)) != END;
         count++) {
        bpe_print(words, id);
        feed(id);
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    SF_INFO format = {0};
    SNDFILE *file = argc == 3 ? sf_open(argv[2], SFM_READ, &format) : NULL;
    bpe *words =
        file && format.channels == 1 && format.samplerate == RATE ? bpe_read(argv[1]) : NULL;
    if (!words)
        (void)fputs(
            "usage: transcribe FOLDER FILE.wav, with vocab.json and merges.txt in the folder, "
            "and one channel at 16 kHz\n",
            stderr);
    while (words && sf_read_float(file, memset(samples, 0, sizeof samples), MEL_SAMPLES_COUNT) > 0)
        transcribe(words);
    int status = words ? 0 : 1;
    bpe_free(words);
    if (file)
        sf_close(file);
    return status;
}
