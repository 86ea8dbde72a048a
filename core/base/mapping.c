/* Reading a mapped page past a file's end raises SIGBUS. The process may be someone else's, so the
 * handler is installed only while files are mapped, and passes on every fault that is not ours. */
#include "base/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fence.h"
#include "base/text.h"

typedef struct mapping {
    struct mapping *next;
    const context *ctx;
    const char *path;
    struct stat status; /* when it was opened */
    char *bytes;
    volatile sig_atomic_t has_lost_bytes;
} mapping;

/* With any other model of thread storage, the handler's first use of this could call malloc. */
static _Thread_local mapping *volatile mappings __attribute__((tls_model("initial-exec")));

static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t handler_users;
static struct sigaction host_action;

static void pass_to_host(int number, siginfo_t *fault, void *registers) {
    bool was_sent = fault->si_code <= 0;
    if (host_action.sa_handler == SIG_IGN && was_sent)
        return;
    if (host_action.sa_handler == SIG_DFL || host_action.sa_handler == SIG_IGN) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    } else if (host_action.sa_flags & SA_SIGINFO) {
        host_action.sa_sigaction(number, fault, registers);
    } else {
        host_action.sa_handler(number);
    }
}

static void on_bus_error(int number, siginfo_t *fault, void *registers) {
    for (mapping *each = mappings; each && fault->si_code > 0; each = each->next) {
        size_t size = (size_t)each->status.st_size;
        if ((uintptr_t)fault->si_addr - (uintptr_t)each->bytes >= size)
            continue;
        each->has_lost_bytes = true;
        size_t kept = (size_t)((char *)fault->si_addr - each->bytes) & -(size_t)getpagesize();
        if (mmap(each->bytes + kept, size - kept, PROT_READ,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
            return;
    }
    pass_to_host(number, fault, registers);
}

static void hold_handler(void) {
    const struct sigaction ours = {.sa_sigaction = on_bus_error,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    pthread_mutex_lock(&handler_lock);
    if (handler_users++ == 0)
        sigaction(SIGBUS, &ours, &host_action);
    pthread_mutex_unlock(&handler_lock);
}

static void release_handler(void) {
    struct sigaction current;
    pthread_mutex_lock(&handler_lock);
    if (--handler_users == 0 && !sigaction(SIGBUS, NULL, &current) &&
        current.sa_sigaction == on_bus_error)
        sigaction(SIGBUS, &host_action, NULL);
    pthread_mutex_unlock(&handler_lock);
}

static size_t rest_of_page(size_t size) {
    return -size % (size_t)getpagesize();
}

static void unmap(void *argument) {
    mapping *gone = argument;
    if (!gone->bytes)
        return;
    mapping *volatile *link = &mappings;
    while (*link != gone)
        link = &(*link)->next;
    *link = gone->next;
    size_t size = (size_t)gone->status.st_size;
    OPEN_UP(gone->bytes + size, rest_of_page(size));
    munmap(gone->bytes, size);
    release_handler();
}

const void *map_file(context *ctx, const char *path, int descriptor, const struct stat *status) {
    mapping *fresh = NEW(ctx, mapping);
    *fresh = (mapping){mappings, ctx, format(ctx, "%s", path), *status, NULL, false};
    defer(ctx, unmap, fresh);
    size_t size = (size_t)status->st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    fresh->bytes = bytes;
    FENCE_OFF(fresh->bytes + size, rest_of_page(size));
    hold_handler();
    mappings = fresh;
    return bytes;
}

void release_mapped_bytes(const context *ctx, const void *bytes, size_t size) {
    for (const mapping *each = mappings; each; each = each->next) {
        size_t offset = (uintptr_t)bytes - (uintptr_t)each->bytes;
        size_t whole = (size_t)each->status.st_size, into_page = offset % (size_t)getpagesize();
        if (each->ctx == ctx && offset < whole && size <= whole - offset)
            (void)madvise(each->bytes + offset - into_page, size + into_page, MADV_DONTNEED);
    }
}

/* A file that has been removed, or replaced by another, is still whole in the mapping. */
static bool has_changed(const mapping *file) {
    struct stat now;
    const struct stat *then = &file->status;
    return file->has_lost_bytes ||
           (!stat(file->path, &now) && now.st_dev == then->st_dev && now.st_ino == then->st_ino &&
            (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
             now.st_mtim.tv_nsec != then->st_mtim.tv_nsec));
}

void require_unchanged_files(context *ctx) {
    for (const mapping *each = mappings; each; each = each->next) {
        if (each->ctx != ctx || !has_changed(each))
            continue;
        keep_diagnostics(ctx, 0);
        fail(ctx,
             "%s was truncated or changed while it was being read\n"
             "hint: try again once the program that writes it has finished",
             printable(ctx, each->path));
    }
}
