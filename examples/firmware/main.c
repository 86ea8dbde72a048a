/* Hears which of eight words a second of sound holds, with no RAM but the workspace. */
#include "board.h"
#include "words.h"

/* At 16 kHz, as a microphone might give it. */
static const int16_t recording[WORDS_SAMPLES_COUNT] = {
#include "recording.inc"
};

static const char *const names[WORDS_PROBABILITIES_COUNT] = {"yes",  "no",    "up",   "down",
                                                             "left", "right", "stop", "go"};

/* The compiler works this out. */
static const int32_t hundredths_per_256 = (int32_t)(100 * 256 * WORDS_PROBABILITIES_SCALE + 0.5f);

static words_workspace workspace;

int main(void) {
    int8_t codes[WORDS_PROBABILITIES_COUNT];
    const int status = words_run(&workspace, recording, codes);
    if (status) {
        board_print(words_status_string(status));
        return status;
    }

    uint32_t best = 0;
    for (uint32_t word = 1; word < WORDS_PROBABILITIES_COUNT; word++)
        if (codes[word] > codes[best])
            best = word;
    board_print("The word is \"");
    board_print(names[best]);
    board_print("\", with a probability of ");
    board_print_number(
        (uint32_t)((codes[best] - WORDS_PROBABILITIES_ZERO_POINT) * hundredths_per_256 / 256));
    board_print("%.\n");
    return 0;
}
