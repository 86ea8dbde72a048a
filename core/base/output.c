/* Each file is written without a name, and gets one only when all are complete. */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/paths.h"
#include "base/text.h"

enum { PAUSES_FOR_LOCK = 2000 };
static const struct timespec short_pause = {.tv_nsec = 5L * 1000 * 1000};

struct output_file {
    context *ctx;
    const char *path;
    const char *destination; /* the path, past any symbolic links */
    char *folder;            /* of the destination */
    bool is_written_through; /* it is a pipe, a device or an open file, which cannot be replaced */
    int own_descriptor;      /* the one that a path such as /dev/stdout names, or -1 */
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

/* Gives 0 or an errno. */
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

/* Nothing can be learnt of "new/../file" until the folder "new" exists. */
static void make_reachable(context *ctx, const char *path) {
    if (strstr(path, "/../"))
        (void)make_folders(format(ctx, "%s", folder_of(ctx, path)));
}

bool holds_other_data(context *ctx, const char *path, const char *magic) {
    struct stat status;
    make_reachable(ctx, path);
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    if (name_as_read(ctx, path))
        return true;
    size_t length = strlen(magic);
    char *start = allocate(ctx, length + 1, 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    ssize_t got = read(descriptor, start, length);
    close(descriptor);
    return got != 0 && strcmp(start, magic) != 0;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void find_destination(output_file *file) {
    context *ctx = file->ctx;
    make_reachable(ctx, file->path);
    path_list chain = link_chain(ctx, file->path);
    EACH (each, chain)
        if (is_same_file(folder_of(ctx, *each), "/proc/self/fd") && !access(*each, F_OK))
            file->own_descriptor = (int)strtol(last_part(*each), NULL, 10);
    struct stat status;
    bool exists = !stat(file->path, &status);
    if (!exists && errno == ELOOP)
        fail_to_write(file, ELOOP);
    file->is_written_through = file->own_descriptor >= 0 ||
                               (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
    file->destination = chain.at[chain.count - 1];
    file->folder = format(ctx, "%s", folder_of(ctx, file->destination));
}

static const char *folder_for_draft(const output_file *file) {
    const char *temporary = getenv("TMPDIR");
    if (file->is_written_through)
        return temporary && *temporary ? temporary : "/tmp";
    return nearest_existing_folder(file->ctx, file->folder);
}

output_file *begin_output(context *ctx, const char *path) {
    output_file *file = NEW(ctx, output_file);
    *file = (output_file){.ctx = ctx, .path = path, .own_descriptor = -1};
    find_destination(file);
    file->staged_path =
        format(ctx, "%s/.onnxcc-%ld-%p", file->folder, (long)getpid(), (void *)file);
    defer(ctx, discard, file);

    int descriptor = open_nameless(ctx, folder_for_draft(file));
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

static bool collide(const output_file *a, const output_file *b) {
    return !a->is_written_through && !b->is_written_through &&
           !strcmp(last_part(a->destination), last_part(b->destination)) &&
           (!strcmp(a->folder, b->folder) || is_same_file(a->folder, b->folder));
}

static void check_destination(output_file *const files[], size_t position) {
    const output_file *file = files[position];
    context *ctx = file->ctx;
    const char *input = name_as_read(ctx, file->path);
    if (input)
        fail(ctx,
             "cannot write %s: that would overwrite %s, which this command reads\n"
             "hint: give the output another name",
             printable(ctx, file->path), printable(ctx, input));
    for (size_t i = 0; i < position; i++)
        if (files[i] && collide(files[i], file))
            fail(ctx, "cannot write both %s and %s: they are one file\nhint: give one another name",
                 printable(ctx, files[i]->path), printable(ctx, file->path));
    if (fflush(file->stream))
        fail_to_write(file, errno);
    struct stat status;
    int error = lstat(file->destination, &status) ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (error && error != ENOENT)
        fail_to_write(file, error);
}

/* From here on, functions give 0 or an errno: nothing may leave while signals are held. */

static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP);
}

/* Waits for a pipe's reader. The caller may be holding interrupts, which must still end that. */
static int open_through(const output_file *file) {
    if (file->own_descriptor >= 0)
        return fcntl(file->own_descriptor, F_DUPFD_CLOEXEC, 0);
    for (struct stat status; !is_interrupted(); nanosleep(&short_pause, NULL)) {
        bool is_pipe = !stat(file->path, &status) && S_ISFIFO(status.st_mode);
        int descriptor = open(file->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (descriptor >= 0)
            (void)fcntl(descriptor, F_SETFL, 0);
        if (descriptor >= 0 || errno != ENXIO || !is_pipe)
            return descriptor;
    }
    errno = EINTR;
    return -1;
}

/* Closes `to`. */
static int copy_draft(const output_file *file, int to) {
    char block[1 << 16];
    int error = 0;
    for (off_t offset = 0; !error;) {
        ssize_t got = pread(fileno(file->stream), block, sizeof block, offset);
        if (got == 0)
            break;
        ssize_t sent = got < 0 ? got : write(to, block, (size_t)got);
        if (sent >= 0)
            offset += sent;
        else if (errno != EINTR)
            error = errno;
    }
    return close(to) && !error ? errno : error;
}

/* A reader that leaves early is an error, and its SIGPIPE must not end the process. */
static int write_through(const output_file *file) {
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    int descriptor = open_through(file);
    int error = descriptor < 0 ? errno : copy_draft(file, descriptor);
    if (error == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int stage_by_copy(output_file *file) {
    int copy = open(file->staged_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (copy < 0)
        return errno;
    file->is_staged = true;
    return copy_draft(file, copy);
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
    if (rename(file->staged_path, file->destination))
        return errno;
    file->is_staged = false;
    return 0;
}

/* Gives a descriptor to close, or -1. Some file systems have no locks, and the lock may be held by
 * the very build that waits for this process, so the commit goes ahead without it in the end. */
static int lock_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; descriptor >= 0 && i < PAUSES_FOR_LOCK; i++) {
        if (!flock(descriptor, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
            break;
        nanosleep(&short_pause, NULL);
    }
    return descriptor;
}

static int apply_to_all(int (*step)(output_file *), output_file *const files[], size_t count,
                        const output_file **failed) {
    int error = 0;
    for (size_t i = 0; i < count && !error; i++)
        if (files[i] && !files[i]->is_written_through && (error = step(files[i])))
            *failed = files[i];
    return error;
}

static void replace_files(output_file *const files[], size_t count, const char *folder) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    const output_file *failed = NULL;
    int error = apply_to_all(stage, files, count, &failed);
    if (!error) {
        int lock = lock_folder(folder);
        error = apply_to_all(publish, files, count, &failed);
        if (lock >= 0)
            close(lock);
    }
    for (size_t i = 0; i < count; i++)
        if (files[i])
            discard(files[i]);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed)
        fail_to_write(failed, error);
}

void commit_outputs(output_file *const files[], size_t count) {
    const output_file *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (files[i])
            check_destination(files, i);
        first = first ? first : files[i];
    }
    if (!first)
        return;
    require_unchanged_files(first->ctx);
    for (size_t i = 0; i < count; i++) {
        int error = files[i] && files[i]->is_written_through ? write_through(files[i]) : 0;
        if (error)
            fail_to_write(files[i], error);
    }
    replace_files(files, count, folder_of(first->ctx, first->path));
}
