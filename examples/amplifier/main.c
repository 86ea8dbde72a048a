/* usage: amplify CAPTURE.bin IN.wav OUT.wav, for 16-bit mono. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "amplifier.h"

static void stop(const char *path, const char *fault) {
    (void)fprintf(stderr, "%s %s\n", path, fault);
    exit(1);
}

static size_t little_endian(const unsigned char *bytes, size_t count) {
    return count ? bytes[0] + 256 * little_endian(bytes + 1, count - 1) : 0;
}

/* Reads all that comes before the samples, and gives its size; 0 for any other kind of file. */
static size_t read_header(FILE *file, unsigned char *header, size_t room) {
    bool is_plain = false;
    size_t used = 12;
    if (fread(header, used, 1, file) != 1 || memcmp(header, "RIFF", 4) != 0)
        return 0;
    while (room - used >= 8 && fread(header + used, 8, 1, file) == 1) {
        unsigned char *chunk = header + used;
        const size_t size = (little_endian(chunk + 4, 4) + 1) / 2 * 2;
        used += 8;
        if (!memcmp(chunk, "data", 4))
            return is_plain ? used : 0;
        if (size > room - used || fread(chunk + 8, 1, size, file) != size)
            return 0;
        used += size;
        if (!memcmp(chunk, "fmt ", 4) && size >= 16)
            is_plain = !memcmp(chunk + 8, "\1\0\1\0", 4) && little_endian(chunk + 22, 2) == 16;
    }
    return 0;
}

static void amplify_block(amplifier *amp, unsigned char *bytes, size_t count) {
    float dry[LARGEST_BLOCK], wet[LARGEST_BLOCK];
    for (size_t i = 0; i < count; i++)
        dry[i] = (float)(int16_t)little_endian(bytes + 2 * i, 2) / 32768;
    if (amplify(amp, dry, wet, count))
        stop("the model", "failed");
    for (size_t i = 0; i < count; i++) {
        const uint16_t sample = (uint16_t)lrintf(fminf(fmaxf(wet[i] * 32768, -32768), 32767));
        bytes[2 * i] = (unsigned char)sample, bytes[2 * i + 1] = (unsigned char)(sample >> 8);
    }
}

int main(int argc, char **argv) {
    static amplifier amp;
    static unsigned char bytes[1 << 16];
    if (argc != 4)
        stop("usage:", "amplify CAPTURE.bin IN.wav OUT.wav");
    const char *fault = load_capture(&amp, argv[1]);
    if (fault)
        stop(argv[1], fault);
    FILE *in = fopen(argv[2], "rb");
    size_t size = in ? read_header(in, bytes, sizeof bytes) : 0, count;
    if (!size)
        stop(argv[2], "is not a WAV file of 16-bit mono");
    FILE *out = fopen(argv[3], "wb");
    if (!out || fwrite(bytes, size, 1, out) != 1)
        stop(argv[3], "cannot be written");
    for (size_t left = little_endian(bytes + size - 4, 4) / 2; left > 0; left -= count) {
        if (!(count = fread(bytes, 2, left < LARGEST_BLOCK ? left : LARGEST_BLOCK, in)))
            stop(argv[2], "ends early");
        amplify_block(&amp, bytes, count);
        if (fwrite(bytes, 2, count, out) != count)
            stop(argv[3], "cannot be written");
    }
    while ((size = fread(bytes, 1, sizeof bytes, in)) && fwrite(bytes, size, 1, out) == 1)
        continue; /* the chunks after the samples */
    if (size || fclose(out))
        stop(argv[3], "cannot be written");
    return fclose(in);
}
