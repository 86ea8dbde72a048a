#include "tools/run/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum { LONGEST_LOG_SHOWN = 8000, OPEN_FOLDERS = 8 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

static void remove_scratch(void *argument) {
    const scratch *folder = argument;
    if (folder->path)
        nftw(folder->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    pthread_sigmask(SIG_SETMASK, &folder->mask_before, NULL);
}

static void hold_signals(scratch *folder) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&folder->held);
    sigaddset(&folder->held, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction current;
        if (!sigaction(interrupts[i], NULL, &current) && current.sa_handler != SIG_IGN)
            sigaddset(&folder->held, interrupts[i]);
    }
    pthread_sigmask(SIG_BLOCK, &folder->held, &folder->mask_before);
}

const scratch *make_scratch(context *ctx) {
    scratch *folder = NEW(ctx, scratch);
    folder->ctx = ctx;
    defer(ctx, remove_scratch, folder);
    hold_signals(folder);

    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    const char *shown = printable(ctx, parent);
    char real[PATH_MAX];
    if (realpath(parent, real))
        folder->path = mkdtemp(format(ctx, "%s/onnxcc-XXXXXX", real));
    if (!folder->path)
        fail(ctx, "cannot make a temporary folder in %s: %s", shown, strerror(errno));
    return folder;
}

const char *scratch_path(const scratch *folder, const char *name) {
    return format(folder->ctx, "%s/%s", folder->path, name);
}

/* So that a compiler's own temporary files go with the folder. */
static char *const *environment_for(const scratch *folder) {
    LIST(char *) variables = {0};
    PUSH(folder->ctx, variables, format(folder->ctx, "TMPDIR=%s", folder->path));
    for (char **each = environ; each && *each; each++)
        if (strncmp(*each, "TMPDIR=", strlen("TMPDIR=")) != 0)
            PUSH(folder->ctx, variables, *each);
    PUSH(folder->ctx, variables, NULL);
    return variables.at;
}

/* Gives 0 or an errno. */
static int spawn(const scratch *folder, char *const command[], const char *log, pid_t *child) {
    char *const *environment = environment_for(folder);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder->path);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &folder->mask_before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    int error = posix_spawnp(child, command[0], &actions, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int wait_for(const scratch *folder, pid_t child, const char *activity) {
    /* In a host with threads, another may take the SIGCHLD. */
    const struct timespec patience = {.tv_nsec = 100L * 1000 * 1000};
    int status;
    for (pid_t ended; (ended = waitpid(child, &status, WNOHANG)) != child;) {
        if (ended < 0)
            fail(folder->ctx, "cannot wait for a program: %s", strerror(errno));
        note_progress(folder->ctx, activity, -1);
        int received = sigtimedwait(&folder->held, NULL, &patience);
        if (received > 0 && received != SIGCHLD) {
            kill(child, SIGTERM);
            waitpid(child, &status, 0);
            (void)raise(received); /* it arrives when the folder has gone */
            fail(folder->ctx, "interrupted");
        }
    }
    return status;
}

static const char *read_log(context *ctx, const char *path) {
    byte_span log = load_file(ctx, path);
    while (log.size && log.at[log.size - 1] == '\n')
        log.size--;
    if (log.size > LONGEST_LOG_SHOWN)
        return format(ctx, ":\n%.*s\n...", LONGEST_LOG_SHOWN, log.at);
    return log.size ? format(ctx, ":\n%.*s", (int)log.size, log.at) : "";
}

/* Gives what it printed. */
static const char *run_to_success(const scratch *folder, word_list command, const char *what) {
    context *ctx = folder->ctx;
    const char *log = scratch_path(folder, "log");
    (void)remove(log); /* an earlier one is still mapped, and must not change */
    PUSH(ctx, command, NULL);
    pid_t child;
    int error = spawn(folder, (char *const *)command.at, log, &child);
    if (error)
        fail(ctx, "cannot start %s, %s: %s", what, printable(ctx, command.at[0]), strerror(error));

    int status = wait_for(folder, child, format(ctx, "running %s", what));
    const char *said = read_log(ctx, log);
    if (WIFSIGNALED(status))
        fail(ctx, "%s was killed (%s)%s", what, strsignal(WTERMSIG(status)), said);
    if (WEXITSTATUS(status))
        fail(ctx, "%s failed%s", what, said);
    return said;
}

void execute(const scratch *folder, word_list command, const char *what) {
    const char *said = run_to_success(folder, command, what);
    if (*said)
        warn(folder->ctx, "%s said%s", what, said);
}

void execute_quietly(const scratch *folder, word_list command, const char *what) {
    (void)run_to_success(folder, command, what);
}
