#include "harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"

static char folder[PATH_MAX / 2];
static volatile size_t sink; /* so that reads are not optimised away */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static const char *save(context *ctx, const char *name, const void *bytes, size_t size) {
    const char *path = format(ctx, "%s/%s", folder, name);
    (void)remove(path); /* some file systems flush a file that is overwritten */
    FILE *file = fopen(path, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
        abort();
    return path;
}

static void make_folder(context *ctx) {
    static const uint8_t weights[256] = {1, 2, 3};
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/onnxcc-fuzz-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder) || atexit(remove_folder))
        abort();
    save(ctx, "weights.data", weights, sizeof weights);
}

typedef struct {
    context *ctx;
    file_reader *reader;
    const char *path;
} trial;

static void read_file(void *argument) {
    const trial *self = argument;
    self->reader(self->ctx, self->path);
}

static bool has_error(const context *ctx) {
    for (size_t i = 0; i < diagnostic_count(ctx); i++)
        if (diagnostic_at(ctx, i).is_error)
            return true;
    return false;
}

bool try_file(file_reader *reader, const uint8_t *bytes, size_t size) {
    context *ctx = context_new();
    if (!*folder)
        make_folder(ctx);
    trial self = {ctx, reader, save(ctx, "input", bytes, size)};
    bool is_accepted = attempt(ctx, read_file, &self);
    if (is_accepted == has_error(ctx)) {
        (void)fputs("the outcome and the messages disagree\n", stderr);
        abort();
    }
    context_free(ctx);
    return is_accepted;
}

void touch_tensor(tensor_data tensor) {
    size_t size = packed_bytes(tensor.type, tensor.count);
    const uint8_t *bytes = tensor.elements;
    if (size)
        sink += bytes[0] + bytes[size - 1];
    if (size && tensor.type == OCC_STRING)
        sink += strlen(((const char *const *)tensor.elements)[tensor.count - 1]);
}
