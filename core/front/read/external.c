/* Weights in files beside the model. A model must not be able to copy other files into its output.
 */
#include <errno.h>
#include <limits.h>
#include <sha1.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapping.h"
#include "base/paths.h"
#include "base/text.h"
#include "front/read/model_bytes.h"

enum { DIGEST_BLOCK_BYTES = 4 << 20 };

static bool has_key(const Onnx__StringStringEntryProto *entry, const char *key) {
    return entry->key.len == strlen(key) && !memcmp(entry->key.data, key, entry->key.len);
}

/* A location may have been written on Windows. */
static char *with_slashes(char *location) {
    for (char *c = location; (c = strchr(c, '\\'));)
        *c = '/';
    return location;
}

static char *entry_named(const tensor_place *place, const Onnx__TensorProto *tensor,
                         const char *key) {
    char *value = NULL;
    for (size_t i = 0; i < tensor->n_external_data; i++) {
        const Onnx__StringStringEntryProto *entry = tensor->external_data[i];
        if (!has_key(entry, key))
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

static bool lies_in(const char *real_path, const char *folder) {
    char real_folder[PATH_MAX];
    if (!realpath(folder, real_folder))
        return false;
    size_t length = strcmp(real_folder, "/") ? strlen(real_folder) : 0;
    return !strncmp(real_path, real_folder, length) && real_path[length] == '/';
}

/* In a Hugging Face cache, the model and its data are links into the repository's folder of blobs.
 * Each blob may be a link in turn, into a store that the cache's repositories share. Only links
 * lead to those folders, and a model's text cannot make one. */
static bool lies_with_model(const model_file *file, const char *real_path) {
    context *ctx = file->ctx;
    path_list chain = link_chain(ctx, file->path);
    EACH (each, chain) {
        const char *folder = folder_of(ctx, *each), *store = format(ctx, "%s/../../blobs", folder);
        if (lies_in(real_path, folder) ||
            (!access(format(ctx, "%s/.huggingface-shared-blobs", store), F_OK) &&
             lies_in(real_path, store)))
            return true;
    }
    return false;
}

static const char *beside_model(const model_file *file, const char *location) {
    return format(file->ctx, "%s/%s", folder_of(file->ctx, file->path), location);
}

static void note_location(model_file *file, map *seen, ProtobufCBinaryData bytes) {
    const char *location = with_slashes(duplicate(file->ctx, bytes.data, bytes.len));
    if (map_get(seen, location) || climbs_out(location))
        return;
    map_put(file->ctx, seen, location, location);
    PUSH(file->ctx, file->locations, location);
    char real_path[PATH_MAX];
    struct stat status;
    if (realpath(beside_model(file, location), real_path) && !stat(real_path, &status) &&
        S_ISREG(status.st_mode))
        note_file_read(file->ctx, real_path);
}

static void note_locations(model_file *file, map *seen, const ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *kind = message->descriptor;
    if (kind == &onnx__tensor_proto__descriptor) {
        const Onnx__TensorProto *tensor = (const Onnx__TensorProto *)message;
        for (size_t i = 0; i < tensor->n_external_data; i++)
            if (has_key(tensor->external_data[i], "location"))
                note_location(file, seen, tensor->external_data[i]->value);
        return;
    }
    for (const ProtobufCFieldDescriptor *field = kind->fields;
         field < kind->fields + kind->n_fields; field++) {
        /* No tensor lies within a oneof. */
        if (field->type != PROTOBUF_C_TYPE_MESSAGE || field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
            continue;
        const void *member = (const char *)message + field->offset;
        const ProtobufCMessage *const *items = member;
        size_t count = *items != NULL;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            items = *(const ProtobufCMessage *const *const *)member;
            count = *(const size_t *)((const char *)message + field->quantifier_offset);
        }
        for (size_t i = 0; i < count; i++)
            note_locations(file, seen, items[i]);
    }
}

void note_external_files(model_file *file, const ProtobufCMessage *message) {
    map seen = {0};
    note_locations(file, &seen, message);
    map_free(file->ctx, &seen);
}

path_list external_locations(const model_file *file) {
    return file->locations;
}

static byte_span load_external(const tensor_place *place, const char *location) {
    context *ctx = place->file->ctx;
    const char *shown = printable(ctx, location);
    if (climbs_out(location))
        refuse_tensor(place, "keeps its data in '%s', which is outside the model's folder", shown);

    char real_path[PATH_MAX];
    struct stat status;
    const char *path = beside_model(place->file, location);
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
    byte_span *contents = map_get(&all->external_by_location, location);
    if (!contents) {
        contents = NEW(ctx, byte_span);
        *contents = load_external(place, location);
        map_put(ctx, &all->external_by_location, location, contents);
    }
    return *contents;
}

static const char *sha1_of(model_file *file, byte_span bytes) {
    SHA1_CTX state;
    SHA1Init(&state);
    while (bytes.size) {
        size_t block = bytes.size < DIGEST_BLOCK_BYTES ? bytes.size : DIGEST_BLOCK_BYTES;
        SHA1Update(&state, bytes.at, block);
        release_mapped_bytes(file->ctx, bytes.at, block);
        bytes = skip_bytes(bytes, block);
    }
    return SHA1End(&state, allocate(file->ctx, SHA1_DIGEST_STRING_LENGTH, 1));
}

/* ONNX defines the checksum as that of the whole file. One of the tensor alone proves as much. */
static void check_digest(const tensor_place *place, const char *expected, const char *location,
                         byte_span whole, byte_span elements) {
    context *ctx = place->file->ctx;
    map *digests = &place->file->bytes->digest_by_location;
    const char *digest = map_get(digests, location);
    if (!digest)
        map_put(ctx, digests, location, digest = sha1_of(place->file, whole));
    if (strcasecmp(expected, digest) != 0 &&
        strcasecmp(expected, sha1_of(place->file, elements)) != 0)
        refuse_tensor(place,
                      "keeps its data in '%s', whose SHA-1 checksum is %s and not %s\n"
                      "hint: that file is damaged or belongs to another model; fetch it again",
                      printable(ctx, location), digest, printable(ctx, expected));
}

byte_span external_bytes(const tensor_place *place, const Onnx__TensorProto *tensor, size_t size) {
    context *ctx = place->file->ctx;
    char *location = entry_named(place, tensor, "location");
    if (!location || !*location)
        refuse_tensor(place, "has external data, but no location for it");

    byte_span file = external_file(place, with_slashes(location));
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
    byte_span elements = {file.at + offset, size};
    const char *checksum = entry_named(place, tensor, "checksum");
    if (checksum && *checksum)
        check_digest(place, checksum, location, file, elements);
    return elements;
}
