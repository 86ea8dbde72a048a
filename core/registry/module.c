#include "registry/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <ltdl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "registry/registry.h"

void refuse_module(context *ctx, const char *path, const char *pattern, ...) {
    const char *cause;
    FORMAT_ARGUMENTS(cause, ctx, pattern);
    fail(ctx, "cannot load plugin %s: %s", printable(ctx, path), cause);
}

/* The system's loader maps segments without checking the file's size, and dies of SIGBUS. */
static const char *elf_problem(int descriptor, uint64_t size) {
    static const char cut_short[] = "the file is cut short";
    ElfW(Ehdr) header = {0};
    ssize_t got = pread(descriptor, &header, sizeof header, 0);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return "it is not a shared library";
    if (got != sizeof header)
        return cut_short;
    if (header.e_phentsize != sizeof(ElfW(Phdr)))
        return "it is not a shared library for this machine";
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t place = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(descriptor, &segment, sizeof segment, place) != sizeof segment ||
            segment.p_offset > size || segment.p_filesz > size - segment.p_offset)
            return cut_short;
    }
    return NULL;
}

static void check_file(context *ctx, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        refuse_module(ctx, path, "%s", strerror(errno));
    struct stat status;
    const char *problem = fstat(descriptor, &status)
                              ? strerror(errno)
                              : elf_problem(descriptor, (uint64_t)status.st_size);
    close(descriptor);
    if (problem)
        refuse_module(ctx, path, "%s", problem);
}

static void close_module(void *slot) {
    lt_dlhandle handle = *(lt_dlhandle *)slot;
    if (handle)
        lt_dlclose(handle);
    lt_dlexit();
}

/* libltdl binds lazily and calls every failure "file not found", so dlopen goes first. */
static lt_dlhandle load(context *ctx, const char *path) {
    lt_dlhandle *handle = NEW(ctx, lt_dlhandle);
    if (lt_dlinit())
        refuse_module(ctx, path, "libltdl does not start");
    defer(ctx, close_module, handle);

    void *probe = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!probe) {
        const char *cause = dlerror();
        size_t length = strlen(path);
        bool repeats_path = !strncmp(cause, path, length) && !strncmp(cause + length, ": ", 2);
        refuse_module(ctx, path, "%s", printable(ctx, repeats_path ? cause + length + 2 : cause));
    }
    *handle = lt_dlopen(path);
    dlclose(probe);
    if (!*handle)
        refuse_module(ctx, path, "%s", lt_dlerror());
    return *handle;
}

const occ_plugin *open_module(context *ctx, const char *path) {
    check_file(ctx, path);
    note_file_read(ctx, path);
    const occ_plugin *(*describe)(void) =
        (const occ_plugin *(*)(void))lt_dlsym(load(ctx, path), "onnxcc_plugin");
    if (!describe)
        refuse_module(ctx, path,
                      "it has no entry point 'onnxcc_plugin'\n"
                      "hint: a plugin's source ends with OCC_PLUGIN or OCC_MODULE");
    const occ_plugin *plugin = describe();
    if (!plugin)
        refuse_module(ctx, path, "its entry point returned NULL");
    return read_descriptor(ctx, path, plugin);
}

void call_plugin(context *ctx, const occ_plugin *plugin, occ_node *node, void (*call)(void *),
                 void *argument) {
    if (!plugin->guard) {
        call(argument);
        return;
    }
    fail_through(ctx, plugin->unwind);
    bool returned = plugin->guard(node, call, argument);
    fail_through(ctx, NULL);
    if (!returned)
        give_up(ctx);
}
