#include "read/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fence.h"
#include "base/text.h"
#include "read/bounds.h"

typedef struct {
    int descriptor;
    void *mapping;
    size_t size;
} open_file;

static void close_descriptor(open_file *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

static size_t rest_of_page(size_t size) {
    return -size % (size_t)sysconf(_SC_PAGESIZE);
}

static void close_file(void *argument) {
    open_file *file = argument;
    close_descriptor(file);
    if (!file->mapping)
        return;
    OPEN_UP((char *)file->mapping + file->size, rest_of_page(file->size));
    munmap(file->mapping, file->size);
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

file_contents load_file(context *ctx, const char *path) {
    const char *shown = printable(ctx, path);
    open_file *file = NEW(ctx, open_file);
    file->descriptor = -1;
    defer(ctx, close_file, file);

    struct stat status;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0 || fstat(file->descriptor, &status))
        fail(ctx, "cannot open %s: %s", shown, strerror(errno));
    if (S_ISDIR(status.st_mode))
        fail(ctx, "cannot open %s: it is a folder, not a file", shown);

    file_contents contents = {.is_mapped = S_ISREG(status.st_mode) && status.st_size > 0};
    if (contents.is_mapped) {
        file->size = (size_t)status.st_size;
        void *mapping = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
        if (mapping == MAP_FAILED)
            fail(ctx, "cannot read %s: %s", shown, strerror(errno));
        file->mapping = mapping;
        FENCE_OFF((char *)mapping + file->size, rest_of_page(file->size));
        contents.bytes = (byte_span){mapping, file->size};
    } else {
        contents.bytes = read_stream(ctx, file->descriptor, shown);
    }
    close_descriptor(file);
    note_file_read(ctx, path);
    return contents;
}

void release_part(const file_contents *file, byte_span part) {
    size_t offset = (uintptr_t)part.at - (uintptr_t)file->bytes.at;
    if (!file->is_mapped || offset >= file->bytes.size || part.size > file->bytes.size - offset)
        return;
    size_t into_page = offset % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((void *)(part.at - into_page), part.size + into_page, MADV_DONTNEED);
}
