/* Weights in files beside the model. A model must not be able to copy other files into its output.
 */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"
#include "read/model_bytes.h"

static char *entry_named(const tensor_place *place, const Onnx__TensorProto *tensor,
                         const char *key) {
    char *value = NULL;
    for (size_t i = 0; i < tensor->n_external_data; i++) {
        const Onnx__StringStringEntryProto *entry = tensor->external_data[i];
        if (entry->key.len != strlen(key) || memcmp(entry->key.data, key, entry->key.len) != 0)
            continue;
        value = duplicate(place->file->ctx, entry->value.data, entry->value.len);
        if (strlen(value) != entry->value.len)
            refuse_tensor(place, "has a NUL byte in its external data's %s", key);
    }
    return value;
}

static uint64_t number_named(const tensor_place *place, const Onnx__TensorProto *tensor,
                             const char *key, uint64_t fallback) {
    const char *digits = entry_named(place, tensor, key);
    if (!digits)
        return fallback;
    errno = 0;
    uint64_t number = strtoull(digits, NULL, 10);
    if (errno || !*digits || digits[strspn(digits, "0123456789")])
        refuse_tensor(place, "has the external data %s '%s', which is not a count of bytes", key,
                      printable(place->file->ctx, digits));
    return number;
}

static bool climbs_out(const char *location) {
    int depth = 0;
    for (const char *part = location; *part && depth >= 0; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && !strncmp(part, "..", 2))
            depth--;
        else if (length != 1 || *part != '.')
            depth++;
        part += length;
    }
    return *location == '/' || depth < 0;
}

static const char *folder_of(context *ctx, const char *path) {
    return dirname(format(ctx, "%s", path));
}

static bool lies_in(const char *real_path, const char *folder) {
    char real_folder[PATH_MAX];
    if (!realpath(folder, real_folder))
        return false;
    size_t length = strcmp(real_folder, "/") ? strlen(real_folder) : 0;
    return !strncmp(real_path, real_folder, length) && real_path[length] == '/';
}

/* In a Hugging Face cache the model and its data are both links, into one other folder. */
static bool lies_with_model(const model_file *file, const char *real_path) {
    char real_model[PATH_MAX];
    return lies_in(real_path, folder_of(file->ctx, file->path)) ||
           (realpath(file->path, real_model) && lies_in(real_path, dirname(real_model)));
}

static file_contents load_external(const tensor_place *place, const char *location) {
    context *ctx = place->file->ctx;
    const char *shown = printable(ctx, location);
    if (climbs_out(location))
        refuse_tensor(place, "keeps its data in '%s', which is outside the model's folder", shown);

    char real_path[PATH_MAX];
    struct stat status;
    const char *path = format(ctx, "%s/%s", folder_of(ctx, place->file->path), location);
    if (!realpath(path, real_path) || stat(real_path, &status))
        refuse_tensor(place,
                      "keeps its data in '%s', which cannot be opened: %s\n"
                      "hint: that file was saved with the model, and must be copied along with it",
                      shown, strerror(errno));
    if (!lies_with_model(place->file, real_path))
        refuse_tensor(place, "keeps its data in '%s', a link that leads outside the model's folder",
                      shown);
    if (!S_ISREG(status.st_mode))
        refuse_tensor(place, "keeps its data in '%s', which is not a regular file", shown);
    return load_file(ctx, real_path);
}

static byte_span external_file(const tensor_place *place, const char *location) {
    context *ctx = place->file->ctx;
    struct model_bytes *all = place->file->bytes;
    file_contents *contents = map_get(&all->external_by_location, location);
    if (!contents) {
        contents = NEW(ctx, file_contents);
        *contents = load_external(place, location);
        map_put(ctx, &all->external_by_location, location, contents);
        PUSH(ctx, all->external, contents);
    }
    return contents->bytes;
}

byte_span external_bytes(const tensor_place *place, const Onnx__TensorProto *tensor, size_t size) {
    context *ctx = place->file->ctx;
    char *location = entry_named(place, tensor, "location");
    if (!location || !*location)
        refuse_tensor(place, "has external data, but no location for it");
    for (char *c = location; (c = strchr(c, '\\'));)
        *c = '/'; /* as written on Windows */

    byte_span file = external_file(place, location);
    uint64_t offset = number_named(place, tensor, "offset", 0);
    uint64_t length = number_named(place, tensor, "length", size);
    if (length && length != size) /* 0 stands for "not given" */
        refuse_tensor(place, "needs %zu bytes, but its external data's length is %llu", size,
                      (unsigned long long)length);
    if (has_at(file, 0, "version https://git-lfs"))
        refuse_tensor(place, "keeps its data in '%s', a Git LFS pointer\nhint: run 'git lfs pull'",
                      printable(ctx, location));
    if (offset > file.size || size > file.size - offset)
        refuse_tensor(place, "needs %zu bytes from offset %llu of '%s', which is truncated at %zu",
                      size, (unsigned long long)offset, printable(ctx, location), file.size);
    return (byte_span){file.at + offset, size};
}
