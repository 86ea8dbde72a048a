/* Finds the speech in a WAV file with Silero VAD, 32 ms at a time. */
#include <stdio.h>
#include <string.h>

#include "vad.h"

/* The model sees each block after the end of the one before. */
enum { RATE = 16000, BLOCK = 512, CONTEXT = VAD_INPUT_COUNT - BLOCK };
#define SPEECH_STARTS 0.5f
#define SPEECH_ENDS 0.35f

static uint32_t little_endian(const unsigned char *bytes, int count) {
    uint32_t number = 0;
    while (count-- > 0)
        number = number << 8 | bytes[count];
    return number;
}

static bool is_usable(const unsigned char format[16]) {
    return little_endian(format + 2, 2) == 1 && little_endian(format + 4, 4) == RATE &&
           little_endian(format + 14, 2) == 16;
}

/* Leaves the file at its first sample, and gives their number; -1 for another kind of file. */
static int64_t open_samples(FILE *file) {
    unsigned char header[12], format[16] = {0};
    if (fread(header, 12, 1, file) != 1 || memcmp(header, "RIFF", 4) != 0 ||
        memcmp(header + 8, "WAVE", 4) != 0)
        return -1;
    while (fread(header, 8, 1, file) == 1) {
        int64_t size = little_endian(header + 4, 4);
        if (!memcmp(header, "data", 4))
            return is_usable(format) ? size / 2 : -1;
        if (!memcmp(header, "fmt ", 4) && size >= 16)
            size -= (int64_t)fread(format, 1, 16, file);
        if (fseek(file, (long)(size + size % 2), SEEK_CUR))
            break;
    }
    return -1;
}

/* A short last block is filled with silence. */
static bool read_block(FILE *file, int64_t remaining, float samples[VAD_INPUT_COUNT]) {
    unsigned char bytes[BLOCK][2] = {{0}};
    if (remaining <= 0 || !fread(bytes, 2, remaining < BLOCK ? (size_t)remaining : BLOCK, file))
        return false;
    memcpy(samples, samples + BLOCK, CONTEXT * sizeof *samples);
    for (int i = 0; i < BLOCK; i++)
        samples[CONTEXT + i] = (float)(int16_t)little_endian(bytes[i], 2) / 32768;
    return true;
}

static void print_speech(int64_t first, int64_t end) {
    printf("speech from %.3f s to %.3f s\n", (double)first / RATE, (double)end / RATE);
}

static int find_speech(FILE *file, int64_t count) {
    static vad_workspace workspace;
    vad_state state;
    vad_reset(&state);
    float samples[VAD_INPUT_COUNT] = {0}, probability;
    int64_t done = 0, start = -1;
    for (; read_block(file, count - done, samples); done += BLOCK) {
        int status = vad_run(&workspace, &state, samples, &probability);
        if (status) {
            (void)fprintf(stderr, "%s\n", vad_status_string(status));
            return 1;
        }
        if (start < 0 && probability >= SPEECH_STARTS) {
            start = done;
        } else if (start >= 0 && probability < SPEECH_ENDS) {
            print_speech(start, done);
            start = -1;
        }
    }
    if (start >= 0)
        print_speech(start, done);
    return 0;
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    int64_t count = file ? open_samples(file) : -1;
    int status = count < 0 ? 1 : find_speech(file, count);
    if (count < 0)
        (void)fputs("give one WAV file of 16-bit mono samples at 16 kHz\n", stderr);
    if (file)
        (void)fclose(file);
    return status;
}
