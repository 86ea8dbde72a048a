#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <onnxcc/status.h>

typedef struct {
    int64_t *calls;
} relay_kept;

static int relay(relay_kept *kept, void *const *to, const void *const *from, const int64_t *bytes,
                 int count, int64_t most_calls) {
    if (!kept->calls)
        kept->calls = (int64_t *)calloc(1, sizeof *kept->calls);
    if (!kept->calls || ++*kept->calls > most_calls)
        return OCC_BAD_DEVICE;
    for (int i = 0; i < count; i++)
        if (bytes[i] > 0)
            memcpy(to[i], from[i], (size_t)bytes[i]);
    return OCC_OK;
}

static void relay_release(relay_kept *kept) {
    free(kept->calls);
}
