/* One channel of the amplifier, with a capture that is loaded at run time. */
#ifndef AMPLIFIER_H
#define AMPLIFIER_H

#include <stdio.h>

#include "amp.h"

enum { LARGEST_BLOCK = 256 };

typedef struct {
    union {
        unsigned char bytes[AMP_WEIGHTS_BYTES];
        double aligned;
    } capture;
    amp_state state;
    amp_workspace workspace;
} amplifier;

/* It neither allocates nor blocks, so an audio thread may call it. */
static inline int amplify(amplifier *self, const float *in, float *out, size_t count) {
    int status = AMP_OK;
    for (size_t done = 0; done < count && !status; done += LARGEST_BLOCK) {
        const amp_dims dims = {.steps =
                                   count - done < LARGEST_BLOCK ? count - done : LARGEST_BLOCK};
        status = amp_run(&self->workspace, self->capture.bytes, &dims, &self->state, in + done,
                         out + done);
    }
    return status;
}

/* Gives NULL, or what is wrong with the file. */
static inline const char *load_capture(amplifier *self, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return "cannot be opened";
    const bool is_whole = fread(self->capture.bytes, AMP_WEIGHTS_BYTES, 1, file) == 1;
    (void)fclose(file);
    float silence = 0, result;
    amp_reset(&self->state);
    if (!is_whole || amplify(self, &silence, &result, 1))
        return "is not a capture of this architecture";
    amp_reset(&self->state);
    return NULL;
}

#endif
