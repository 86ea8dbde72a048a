#include "base/paths.h"

#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

const char *folder_of(context *ctx, const char *path) {
    return dirname(format(ctx, "%s", path));
}

path_list link_chain(context *ctx, const char *path) {
    path_list chain = {0};
    for (char target[PATH_MAX];;) {
        PUSH(ctx, chain, path);
        int length = (int)readlink(path, target, sizeof target);
        if (length <= 0 || chain.count > MOST_LINKS)
            return chain;
        path = *target == '/' ? format(ctx, "%.*s", length, target)
                              : format(ctx, "%s/%.*s", folder_of(ctx, path), length, target);
    }
}

static bool leads_to(const char *path, const struct stat *file) {
    struct stat status;
    return !stat(path, &status) && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

const char *name_as_read(const context *ctx, const char *path) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    const char *name;
    for (size_t i = 0; (name = file_read_at(ctx, i)); i++)
        if (leads_to(name, &status))
            break;
    return name;
}

bool is_same_file(const char *first, const char *second) {
    struct stat status;
    return !stat(first, &status) && leads_to(second, &status);
}
