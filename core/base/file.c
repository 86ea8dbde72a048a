#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/text.h"

enum { MOST_STREAM_BYTES = INT32_MAX }; /* from a pipe, which cannot be mapped */

static void close_descriptor(void *argument) {
    int *descriptor = argument;
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static byte_span read_stream(context *ctx, int descriptor, const char *shown) {
    text all = {.ctx = ctx};
    char block[1 << 16];
    for (ssize_t got; (got = read(descriptor, block, sizeof block));) {
        if (got > 0)
            text_add_bytes(&all, block, (size_t)got);
        else if (errno != EINTR)
            fail(ctx, "cannot read %s: %s", shown, strerror(errno));
        if (all.length > MOST_STREAM_BYTES)
            fail(ctx, "%s passes the limit of 2 GiB for a stream; save it as a file", shown);
    }
    return (byte_span){(const uint8_t *)text_string(&all), all.length};
}

byte_span load_file(context *ctx, const char *path) {
    const char *shown = printable(ctx, path);
    int *descriptor = NEW(ctx, int);
    *descriptor = -1;
    defer(ctx, close_descriptor, descriptor);

    struct stat status;
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (*descriptor < 0 || fstat(*descriptor, &status))
        fail(ctx, "cannot open %s: %s", shown, strerror(errno));
    if (S_ISDIR(status.st_mode))
        fail(ctx, "cannot open %s: it is a folder, not a file", shown);

    byte_span contents;
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        contents = (byte_span){map_file(ctx, path, *descriptor, &status), (size_t)status.st_size};
        if (!contents.at)
            fail(ctx, "cannot read %s: %s", shown, strerror(errno));
    } else {
        contents = read_stream(ctx, *descriptor, shown);
    }
    close_descriptor(descriptor);
    note_file_read(ctx, path);
    return contents;
}
