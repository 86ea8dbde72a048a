#include "tools/run/library.h"

#include "base/file.h"
#include "base/mapping.h"
#include "base/output.h"
#include "base/paths.h"

static const char *without_extension(context *ctx, const char *library) {
    return duplicate(ctx, library, strlen(library) - strlen(".so"));
}

library_draft draft_library(const scratch *folder, compile_options *options) {
    context *ctx = folder->ctx;
    const char *stem = scratch_path(folder, without_extension(ctx, basename(options->output_path)));
    library_draft draft = {folder, stem, options->output_path, options->depfile};
    options->library_path = options->output_path;
    options->output_path = format(ctx, "%s.c", stem);
    options->depfile = options->depfile ? format(ctx, "%s.d", stem) : NULL;
    return draft;
}

static output_file *copy_of(context *ctx, const char *from, const char *to) {
    enum { PIECE_BYTES = 4 << 20 };
    output_file *copy = begin_output(ctx, to);
    for (byte_span rest = load_file(ctx, from); rest.size > 0;) {
        size_t piece = rest.size < PIECE_BYTES ? rest.size : PIECE_BYTES;
        write_output(copy, rest.at, piece);
        release_mapped_bytes(ctx, rest.at, piece);
        rest = skip_bytes(rest, piece);
    }
    return copy;
}

void finish_library(const library_draft *draft, compiler_choice compiler) {
    context *ctx = draft->folder->ctx;
    const char *path = draft->library_path, *weights;
    const char *built = build_library(draft->folder, draft->stem, compiler, &weights);
    output_file *const files[] = {
        weights ? copy_of(ctx, scratch_path(draft->folder, weights),
                          format(ctx, "%s/%s", folder_of(ctx, path), weights))
                : NULL,
        copy_of(ctx, format(ctx, "%s.h", draft->stem),
                format(ctx, "%s.h", without_extension(ctx, path))),
        copy_of(ctx, built, path),
        draft->depfile ? copy_of(ctx, format(ctx, "%s.d", draft->stem), draft->depfile) : NULL};
    commit_outputs(files, COUNT_OF(files));
}
