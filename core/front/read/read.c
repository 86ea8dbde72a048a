#include "front/read/read.h"

#include "base/hash.h"
#include "base/mapping.h"
#include "base/text.h"
#include "front/read/mixups.h"
#include "front/read/model_bytes.h"
#include "front/read/prescan.h"
#include "front/read/text/forms.h"

enum { FIRST_IR_WITH_OPSETS = 3, CHECKSUM_BLOCK_BYTES = 4 << 20 };

model_file *open_model_file(context *ctx, const char *path) {
    model_file *file = NEW(ctx, model_file);
    *file = (model_file){.ctx = ctx, .path = path, .bytes = NEW(ctx, struct model_bytes)};
    file->bytes->own = load_file(ctx, path);
    return file;
}

/* The format has no end mark, so a file that is cut between two fields still parses. */
static void require_whole(context *ctx, const char *shown, const Onnx__ModelProto *model) {
    if (!model->graph)
        fail(ctx, "%s has no graph: it is truncated, or it is not an ONNX model", shown);
    if (!model->n_opset_import && model->ir_version >= FIRST_IR_WITH_OPSETS)
        fail(ctx, "%s has no opset_import: it is truncated, or was saved without one", shown);
}

model_file *read_model(context *ctx, const char *path) {
    model_file *file = open_model_file(ctx, path);
    const char *shown = printable(ctx, path);
    byte_span bytes = file->bytes->own;
    refuse_mixups(ctx, shown, bytes);
    if (is_text(bytes))
        bytes = text_to_wire(ctx, shown, bytes);
    file->proto = unpack_checked(ctx, shown, bytes, &onnx__model_proto__descriptor);
    require_whole(ctx, shown, file->proto);
    note_external_files(file, &file->proto->base);
    return file;
}

static const char *start_of(context *ctx, ProtobufCBinaryData bytes) {
    enum { LONGEST = 1024 };
    return duplicate(ctx, bytes.data, bytes.len < LONGEST ? bytes.len : LONGEST);
}

model_origin origin_of(const model_file *file) {
    enum { MOST_PROPERTIES = 32 };
    context *ctx = file->ctx;
    const Onnx__ModelProto *model = file->proto;
    model_origin origin = {.name = start_of(ctx, model->graph->name),
                           .producer = start_of(ctx, model->producer_name),
                           .producer_version = start_of(ctx, model->producer_version),
                           .about = start_of(ctx, model->doc_string)};
    for (size_t i = 0; i < model->n_metadata_props && i < MOST_PROPERTIES; i++) {
        pair_option property = {start_of(ctx, model->metadata_props[i]->key),
                                start_of(ctx, model->metadata_props[i]->value)};
        PUSH(ctx, origin.metadata, property);
    }
    return origin;
}

uint64_t model_checksum(model_file *file) {
    uint64_t checksum = 0;
    for (byte_span rest = file->bytes->own; rest.size;) {
        byte_span block = {rest.at,
                           rest.size < CHECKSUM_BLOCK_BYTES ? rest.size : CHECKSUM_BLOCK_BYTES};
        checksum = hash_bytes(checksum, block.at, block.size);
        release_mapped_bytes(file->ctx, block.at, block.size);
        rest = skip_bytes(rest, block.size);
    }
    return checksum;
}
