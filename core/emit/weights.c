/* Writes the weights, one tensor at a time: as C arrays, or as one block of bytes. */
#include <string.h>

#include "base/hash.h"
#include "emit/emitter.h"

enum {
    ALIGNMENT = 64,
    FORMAT_VERSION = 1,
    PIECE_BYTES = 4 << 20,
    ROW_BYTES = 4000,
    WIDEST_LINE = 100
};
/* C compilers take about a second for each megabyte of numbers, and linkers stop near 2 GiB. */
#define MOST_AUTO_SOURCE 1e6
#define MOST_AS_NUMBERS 4e6
#define MOST_LINKED 1.5e9

/* What starts the block; docs/generated-code.md describes it. */
typedef struct {
    char magic[8];
    uint32_t version, byte_order;
    uint64_t identity, bytes;
} blob_header;
#define MAGIC "ONNXCCW"
#define BYTE_ORDER_MARK 0x01020304

typedef struct {
    emitter *file;
    text in_source; /* the block, when it goes into the C file */
    map by_content;
} writer;

static const char *elements_of(occ_value *x) {
    return x->data ? x->data : evaluate(x);
}

static void release(occ_value *x, const char *elements) {
    if (elements != x->data)
        heap_free(x->program->ctx, (void *)elements);
    else
        release_mapped_bytes(x->program->file, elements, fixed_bytes(x));
}

static const char *alignment_attribute(const emitter *file) {
    return file->layout->aligns_workspace ? " __attribute__((aligned(64)))" : "";
}

static void print_array(emitter *file, occ_value *x, const char *elements) {
    context *ctx = file->ctx;
    text *out = &file->weight_definitions;
    const char *name =
        x->name ? claim_name(file, format(ctx, "w_%s", clean_identifier(ctx, x->name, false)))
                : numbered_name(file, "w");
    int64_t count = fixed_count(x);
    map_put_pointer(ctx, &file->names, x, name);
    text_printf(out, "\n/* %s */\nstatic const %s %s[%lld]%s = {",
                comment_text(ctx, occ_describe(x)), facts_of(x->type)->stored, name,
                count ? (long long)count : 1, alignment_attribute(file));
    size_t column = WIDEST_LINE;
    for (int64_t i = 0; i < count || i == 0; i++) {
        const char *item = stored_literal(
            ctx, x->type, count ? scalar_load(x->type, elements, (size_t)i) : (scalar){0});
        bool breaks = column + strlen(item) + 2 > WIDEST_LINE;
        column = (breaks ? 3 : column) + strlen(item) + 2;
        text_printf(out, "%s %s,", breaks ? "\n   " : "", item);
    }
    text_add(out, "\n};\n");
}

static void append(writer *self, const void *bytes, size_t size) {
    if (self->file->blob_file)
        write_output(self->file->blob_file, bytes, size);
    else
        text_add_bytes(&self->in_source, bytes, size);
    self->file->blob_bytes += size;
}

static void append_tensor(writer *self, occ_value *x, const char *elements) {
    static const char padding[ALIGNMENT];
    emitter *file = self->file;
    append(self, padding, -file->blob_bytes % ALIGNMENT);
    x->position = size_expr(file->owner, (int64_t)file->blob_bytes);
    for (size_t done = 0, size = fixed_bytes(x); done < size; done += PIECE_BYTES) {
        size_t piece = size - done < PIECE_BYTES ? size - done : PIECE_BYTES;
        append(self, elements + done, piece);
        release_mapped_bytes(file->owner->file, elements + done, piece);
    }
}

/* An earlier weight with the same elements, such as a tied or a reshaped one. */
static occ_value *twin_of(writer *self, occ_value *x, const char *elements, uint64_t hash) {
    const char *key =
        format(self->file->ctx, "%d %zu %llx", x->type, fixed_bytes(x), (unsigned long long)hash);
    occ_value *twin = map_get(&self->by_content, key);
    if (!twin) {
        map_put(self->file->ctx, &self->by_content, key, x);
        return NULL;
    }
    const char *others = elements_of(twin);
    bool is_same = !memcmp(elements, others, fixed_bytes(x));
    release(twin, others);
    return is_same ? twin : NULL;
}

static void write_weight(writer *self, occ_value *x) {
    emitter *file = self->file;
    const char *elements = elements_of(x);
    if (!elements)
        refuse_current(file->owner, "the constant %s cannot be worked out", occ_describe(x));
    bool is_text = x->type == OCC_STRING;
    uint64_t hash = is_text ? 0 : hash_bytes(0, elements, fixed_bytes(x));
    occ_value *twin = is_text ? NULL : twin_of(self, x, elements, hash);
    if (twin && name_of(file, twin))
        map_put_pointer(file->ctx, &file->names, x, name_of(file, twin));
    else if (twin)
        x->position = twin->position;
    else if (file->has_blob && !is_text)
        append_tensor(self, x, elements);
    else
        print_array(file, x, elements);
    file->weight_bytes += twin ? 0 : fixed_bytes(x);
    file->blob_identity = hash_word(hash_word(file->blob_identity, hash), file->blob_bytes);
    release(x, elements);
}

/* Strings compile many times faster than numbers. ISO C limits each one's length, hence the rows.
 */
static void print_blob_as_strings(emitter *file, const text *blob) {
    text *out = &file->weight_definitions;
    text_printf(out,
                "\nstatic const union {\n    unsigned char rows[%zu][%d];\n    double aligned;\n} "
                "%s_weights%s = {{\n",
                blob->length / ROW_BYTES + 1, ROW_BYTES, file->prefix, alignment_attribute(file));
    for (size_t i = 0; i < blob->length; i++) {
        unsigned char byte = (unsigned char)blob->bytes[i];
        const char escape[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                               (char)('0' + (byte & 7))};
        if (i % (ROW_BYTES / 8) == 0)
            text_add(out, i == 0 ? "\"" : i % ROW_BYTES ? "\"\n\"" : "\",\n\"");
        text_add_bytes(out, escape, sizeof escape);
    }
    text_add(out, "\"}};\n");
}

static void print_embedding(emitter *file) {
    text_printf(
        &file->weight_definitions,
        "\n/* The assembler looks in the current folder, then in each -I folder. */\n"
        "#ifndef %1$s_WEIGHTS_PATH\n#define %1$s_WEIGHTS_PATH %3$s\n#endif\n"
        "__asm__(\".pushsection .rodata\\n\"\n"
        "        \".balign 64\\n\"\n"
        "        \".globl %2$s_weights\\n\"\n"
        "        \".hidden %2$s_weights\\n\"\n"
        "        \"%2$s_weights:\\n\"\n"
        "        \".incbin \\\"\" %1$s_WEIGHTS_PATH \"\\\", 0, %4$zu\\n\"\n"
        "        \".popsection\");\n"
        "extern const unsigned char %2$s_weights[] __attribute__((visibility(\"hidden\")));\n",
        file->macro_prefix, file->prefix,
        string_literal(file->ctx, format(file->ctx, "%s.bin", file->stem)), file->blob_bytes);
}

static void finish_blob(writer *self) {
    emitter *file = self->file;
    blob_header header = {MAGIC, FORMAT_VERSION, BYTE_ORDER_MARK, file->blob_identity,
                          file->blob_bytes};
    if (file->blob_file) {
        rewrite_output(file->blob_file, 0, &header, sizeof header);
    } else {
        memcpy(self->in_source.bytes, &header, sizeof header);
        print_blob_as_strings(file, &self->in_source);
    }
    if (file->weights == WEIGHTS_EMBED)
        print_embedding(file);
    text_printf(&file->weight_definitions,
                "\n/* How the right weights start. */\n"
                "static const struct {\n    char magic[8];\n    uint32_t version, byte_order;\n    "
                "uint64_t identity, bytes;\n"
                "} %s_weights_start = {\"%s\", %d, 0x%08x, UINT64_C(0x%016llx), %zu};\n",
                file->prefix, MAGIC, FORMAT_VERSION, BYTE_ORDER_MARK,
                (unsigned long long)file->blob_identity, file->blob_bytes);
}

const char *weights_differ(const emitter *file) {
    return format(file->ctx, "memcmp(weights, &%s_weights_start, %zu) != 0", file->prefix,
                  sizeof(blob_header));
}

static void choose_mode(emitter *file) {
    double total = 0;
    EACH (x, file->layout->weights)
        total += (double)fixed_bytes(*x);
    file->weights = file->owner->options->weights;
    if (file->weights == WEIGHTS_AUTO)
        file->weights = total <= MOST_AUTO_SOURCE ? WEIGHTS_SOURCE
                        : total <= MOST_LINKED    ? WEIGHTS_EMBED
                                                  : WEIGHTS_EXTERNAL;
    file->has_blob = file->weights != WEIGHTS_SOURCE || total > MOST_AS_NUMBERS;
    if (file->weights != WEIGHTS_EXTERNAL && total > MOST_LINKED)
        fail(file->ctx,
             "%.0f bytes of weights are too many to link into a program\nhint: use --weights "
             "external",
             total);
}

void write_weights(emitter *file) {
    writer self = {.file = file, .in_source.ctx = file->ctx};
    choose_mode(file);
    if (file->weights != WEIGHTS_SOURCE)
        file->blob_file = begin_output(file->ctx, sibling_path(file, "bin"));
    if (file->has_blob)
        append(&self, &(blob_header){0}, sizeof(blob_header));
    EACH (x, file->layout->weights) {
        file->owner->current_node = (*x)->producer;
        write_weight(&self, *x);
    }
    file->owner->current_node = NULL;
    if (file->has_blob)
        finish_blob(&self);
}
