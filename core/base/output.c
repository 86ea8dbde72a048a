/* Each file is written without a name, and gets one only when all are complete. */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

struct output_file {
    context *ctx;
    const char *path;
    char *folder;
    const char *staged_path; /* its name between being complete and being renamed */
    bool is_staged;
    FILE *stream;
};

static OCC_NORETURN void fail_to_write(const output_file *file, int error) {
    fail(file->ctx, "cannot write %s: %s", printable(file->ctx, file->path), strerror(error));
}

static void discard(void *argument) {
    output_file *file = argument;
    if (file->stream)
        (void)fclose(file->stream);
    if (file->is_staged)
        unlink(file->staged_path);
    file->stream = NULL;
    file->is_staged = false;
}

static const char *nearest_existing_folder(context *ctx, const char *folder) {
    char *nearest = format(ctx, "%s", folder);
    while (access(nearest, F_OK) && errno == ENOENT && strcmp(nearest, ".") != 0)
        nearest = dirname(nearest);
    return nearest;
}

static int open_nameless(context *ctx, const char *folder) {
    char *pattern = format(ctx, "%s/.onnxcc-XXXXXX", folder);
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0 && (descriptor = mkostemp(pattern, O_CLOEXEC)) >= 0)
        unlink(pattern); /* not every file system has O_TMPFILE */
    return descriptor;
}

output_file *begin_output(context *ctx, const char *path) {
    output_file *file = NEW(ctx, output_file);
    *file = (output_file){.ctx = ctx, .path = path, .folder = dirname(format(ctx, "%s", path))};
    file->folder = format(ctx, "%s", file->folder);
    file->staged_path =
        format(ctx, "%s/.onnxcc-%ld-%p", file->folder, (long)getpid(), (void *)file);
    defer(ctx, discard, file);

    int descriptor = open_nameless(ctx, nearest_existing_folder(ctx, file->folder));
    if (descriptor < 0)
        fail_to_write(file, errno);
    file->stream = fdopen(descriptor, "w");
    if (!file->stream) {
        close(descriptor);
        fail_to_write(file, ENOMEM);
    }
    return file;
}

void write_output(output_file *file, const void *bytes, size_t size) {
    if (size && fwrite(bytes, 1, size, file->stream) != size)
        fail_to_write(file, errno);
}

output_file *text_output(context *ctx, const char *path, const char *content) {
    output_file *file = begin_output(ctx, path);
    write_output(file, content, strlen(content));
    return file;
}

void rewrite_output(output_file *file, size_t offset, const void *bytes, size_t size) {
    if (fseeko(file->stream, (off_t)offset, SEEK_SET))
        fail_to_write(file, errno);
    write_output(file, bytes, size);
    if (fseeko(file->stream, 0, SEEK_END))
        fail_to_write(file, errno);
}

/* From here on, functions give 0 or an errno: nothing may leave while signals are held. */

static int make_folders(char *folder) {
    for (char *end = folder; *end;) {
        end += strspn(end, "/");
        end += strcspn(end, "/");
        char separator = *end;
        *end = '\0';
        int error = access(folder, F_OK) && mkdir(folder, 0777) && errno != EEXIST ? errno : 0;
        *end = separator;
        if (error)
            return error;
    }
    return 0;
}

static int stage_by_copy(output_file *file) {
    int copy = open(file->staged_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (copy < 0)
        return errno;
    file->is_staged = true;
    off_t offset = 0;
    ssize_t sent;
    do
        sent = sendfile(copy, fileno(file->stream), &offset, 1 << 30);
    while (sent > 0);
    int error = sent < 0 ? errno : 0;
    return close(copy) && !error ? errno : error;
}

static int stage(output_file *file) {
    int error = make_folders(file->folder);
    if (error)
        return error;
    char nameless[64];
    (void)snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", fileno(file->stream));
    file->is_staged = !linkat(AT_FDCWD, nameless, AT_FDCWD, file->staged_path, AT_SYMLINK_FOLLOW);
    return file->is_staged ? 0 : stage_by_copy(file);
}

static int publish(output_file *file) {
    if (rename(file->staged_path, file->path))
        return errno;
    file->is_staged = false;
    return 0;
}

static int finish_writing(output_file *file) {
    struct stat status;
    if (fflush(file->stream))
        return errno;
    if (lstat(file->path, &status))
        return errno == ENOENT ? 0 : errno;
    return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

void commit_outputs(output_file *const files[], size_t count) {
    static int (*const steps[])(output_file *) = {finish_writing, stage, publish};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    const output_file *failed = NULL;
    int error = 0;
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++)
        for (size_t i = 0; i < count && !failed; i++)
            if (files[i] && (error = steps[step](files[i])))
                failed = files[i];
    for (size_t i = 0; i < count; i++)
        if (files[i])
            discard(files[i]);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed)
        fail_to_write(failed, error);
}
