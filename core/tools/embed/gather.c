/* Reads a kernel file and follows its #include "..." lines. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "tools/embed/embed.h"

static bool is_among(string_list strings, const char *wanted) {
    EACH (each, strings)
        if (!strcmp(*each, wanted))
            return true;
    return false;
}

static const char *find_header(const file_set *set, const char *includer, const char *header) {
    int folder_length = (int)(basename(includer) - includer);
    const char *path = format(set->ctx, "%.*s%s", folder_length, includer, header);
    for (size_t i = 0; access(path, F_OK); i++) {
        if (i == set->include_folders.count)
            fail(set->ctx, "%s includes \"%s\", which is neither found nor PROVIDED", includer,
                 header);
        path = format(set->ctx, "%s/%s", set->include_folders.at[i], header);
    }
    return path;
}

void gather(file_set *set, const char *path) {
    context *ctx = set->ctx;
    char real[PATH_MAX];
    if (!realpath(path, real))
        fail(ctx, "cannot open %s: %s", path, strerror(errno));
    if (is_among(set->started, real))
        return;
    byte_span bytes = load_file(ctx, real);
    if (has_at(bytes, 0, "\xef\xbb\xbf"))
        bytes = skip_bytes(bytes, 3);
    c_file file = {.path = format(ctx, "%s", real), .code = duplicate(ctx, bytes.at, bytes.size)};
    PUSH(ctx, set->started, file.path);

    file.pieces = split_c(ctx, file.code);
    EACH (each, file.pieces) {
        if (each->kind != PIECE_LOCAL_INCLUDE || is_among(set->provided, basename(each->header)))
            continue;
        if (each->under)
            fail(ctx, "%s includes \"%s\" under an #if, which cannot be embedded", path,
                 each->header);
        gather(set, find_header(set, file.path, each->header));
    }
    PUSH(ctx, set->files, file);
}
