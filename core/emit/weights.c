/* Writes the weights, one tensor at a time: as C arrays, or as one block of bytes. */
#include <string.h>

#include "base/mapping.h"
#include "base/paths.h"
#include "emit/emitter.h"
#include "emit/weights_hash.h"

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
        release_mapped_bytes(x->program->ctx, elements, fixed_bytes(x));
}

void print_array(emitter *file, text *out, const occ_value *x, const char *name) {
    context *ctx = file->ctx;
    int64_t count = fixed_count(x);
    map_put_pointer(ctx, &file->names, x, name);
    text_printf(out, "\n/* %s */\n", comment_text(ctx, occ_describe(x)));
    if (!begin_constant(file, out,
                        format(ctx, "%s %s[%lld]", facts_of(x->type)->stored, name,
                               count ? (long long)count : 1),
                        x))
        return;
    text_add(out, "{");
    size_t column = WIDEST_LINE;
    for (int64_t i = 0; i < count || i == 0; i++) {
        const char *item = stored_literal(
            ctx, x->type, count ? scalar_load(x->type, x->data, (size_t)i) : (scalar){0});
        bool breaks = column + strlen(item) + 2 > WIDEST_LINE;
        column = (breaks ? 3 : column) + strlen(item) + 2;
        text_printf(out, "%s %s,", breaks ? "\n   " : "", item);
    }
    text_add(out, "\n};\n");
}

static void write_array(emitter *file, occ_value *x, const char *elements) {
    const char *stem = weight_stem(file->ctx, x);
    const void *stored = x->data;
    x->data = elements;
    print_array(file, &file->weight_definitions, x, constant_name(file, stem));
    x->data = stored;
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
    x->position = size_expr(file->owner, (int64_t)(file->blob_bytes - file->blob_skipped));
    for (size_t done = 0, size = fixed_bytes(x); done < size; done += PIECE_BYTES) {
        size_t piece = size - done < PIECE_BYTES ? size - done : PIECE_BYTES;
        append(self, elements + done, piece);
        release_mapped_bytes(file->owner->ctx, elements + done, piece);
    }
}

/* An earlier weight with the same elements, such as a tied or a reshaped one. */
static occ_value *twin_of(writer *self, occ_value *x, const char *elements, uint64_t hash) {
    const char *key =
        format(self->file->ctx, "%d %d %zu %llx", x->type, is_in_program_memory(self->file, x),
               fixed_bytes(x), (unsigned long long)hash);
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
    bool is_compared = !is_text && !file->owner->options->swaps_weights;
    uint64_t hash = is_compared ? weights_hash_bytes(elements, fixed_bytes(x)) : 0;
    occ_value *twin = !is_compared ? NULL : twin_of(self, x, elements, hash);
    if (twin && name_of(file, twin))
        map_put_pointer(file->ctx, &file->names, x, name_of(file, twin));
    else if (twin)
        x->position = twin->position;
    else if (file->has_blob && !is_text)
        append_tensor(self, x, elements);
    else
        write_array(file, x, elements);
    file->weight_bytes += twin ? 0 : fixed_bytes(x);
    file->blob_identity =
        weights_hash_word(weights_hash_word(file->blob_identity, hash), file->blob_bytes);
    release(x, elements);
}

/* Strings compile many times faster than numbers. ISO C limits each one's length, hence the rows.
 */
static void print_blob_as_strings(emitter *file, const text *blob) {
    text *out = &file->weight_definitions;
    const char *name = constant_name(file, "w_all");
    file->blob_name = format(file->ctx, "&%s", name);
    size_t rows = blob->length / ROW_BYTES + 1;
    text_printf(
        out,
        "\ntypedef union {\n#ifdef __cplusplus /* which has no strings without a final 0 */\n"
        "#define OCC_NEXT_ROW\n    unsigned char rows[1][%zu];\n#else\n"
        "#define OCC_NEXT_ROW ,\n    unsigned char rows[%zu][%d];\n#endif\n"
        "    double aligned;\n} %s_weights;\n",
        rows * ROW_BYTES, rows, ROW_BYTES, file->prefix);
    if (!begin_constant(file, out, format(file->ctx, "%s_weights %s", file->prefix, name), NULL))
        return;
    text_add(out, "{{\n");
    for (size_t i = 0; i < blob->length; i++) {
        unsigned char byte = (unsigned char)blob->bytes[i];
        const char escape[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                               (char)('0' + (byte & 7))};
        if (i % (ROW_BYTES / 8) == 0)
            text_add(out, i == 0 ? "\"" : i % ROW_BYTES ? "\"\n\"" : "\" OCC_NEXT_ROW\n\"");
        text_add_bytes(out, escape, sizeof escape);
    }
    text_add(out, "\"}};\n");
}

const char *blob_file_name(const emitter *file) {
    return format(file->ctx, "%s.%s", file->stem, file->blob_extension);
}

/* The assembler looks in the current folder first, where it would find the model's own data. */
static bool is_name_taken(const emitter *file) {
    return holds_other_data(file->ctx, kept_path(file, file->blob_extension), MAGIC) ||
           (file->weights == WEIGHTS_EMBED && name_as_read(file->ctx, blob_file_name(file)));
}

/* NAME.bin is a usual name for other data too, such as a model's external weights. */
static void begin_blob_file(emitter *file) {
    file->blob_extension = "bin";
    for (int i = 1; is_name_taken(file); i++)
        file->blob_extension = i == 1 ? "weights.bin" : format(file->ctx, "weights%d.bin", i);
    file->blob_file = begin_output(file->ctx, sibling_path(file, file->blob_extension));
}

/* `whole` is the emitter that wrote the block's last tensor. */
static void finish_blob(writer *self, const emitter *whole) {
    emitter *file = self->file;
    blob_header header = {MAGIC, FORMAT_VERSION, BYTE_ORDER_MARK, whole->blob_identity,
                          whole->blob_bytes};
    if (file->blob_file) {
        file->blob_name = format(file->ctx, "%s_weights", file->prefix);
        rewrite_output(file->blob_file, 0, &header, sizeof header);
    } else {
        memcpy(self->in_source.bytes, &header, sizeof header);
        print_blob_as_strings(file, &self->in_source);
    }
    if (file->weights == WEIGHTS_EMBED)
        print_embedding(file, &file->weight_definitions);
    if (file->owner->options->entry && file->owner->options->entry->has_only_weights)
        return;
    text_add(
        &file->weight_definitions,
        "\n#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__\n"
        "#error \"these weights are little-endian: run onnxcc with --weights numbers\"\n#endif\n");
    text_printf(&file->weight_definitions,
                "\n/* How the right weights start. */\n"
                "static const struct {\n    char magic[8];\n    uint32_t version, byte_order;\n    "
                "uint64_t identity, bytes;\n"
                "} %s_weights_start = {\"%s\", %d, 0x%08x, UINT64_C(0x%016llx), %zu};\n",
                file->prefix, MAGIC, FORMAT_VERSION, BYTE_ORDER_MARK,
                (unsigned long long)whole->blob_identity, whole->blob_bytes);
}

const char *weights_differ(const emitter *file) {
    return format(file->ctx, "memcmp(weights, &%s_weights_start, %zu) != 0", file->prefix,
                  sizeof(blob_header));
}

static void choose_mode(emitter *file) {
    double total = weight_bytes_of(file->layout);
    const compile_options *options = file->owner->options;
    bool needs_source = options->program_memory || options->entry;
    bool needs_numbers = options->program_memory || options->weights == WEIGHTS_NUMBERS;
    file->weights = options->weights == WEIGHTS_NUMBERS ? WEIGHTS_SOURCE : options->weights;
    if (needs_source && file->weights > WEIGHTS_SOURCE)
        fail(file->ctx, "%s needs the weights in the C source\nhint: leave out --weights",
             options->entry ? "onnx2c's interface" : "--program-memory");
    if (file->fallback) /* the caller's code and build are the same on every architecture */
        file->weights = file->fallback->weights;
    if (file->weights == WEIGHTS_AUTO)
        file->weights = total <= MOST_AUTO_SOURCE || needs_source ? WEIGHTS_SOURCE
                        : total <= MOST_LINKED                    ? WEIGHTS_EMBED
                                                                  : WEIGHTS_EXTERNAL;
    file->has_blob = file->weights != WEIGHTS_SOURCE || (total > MOST_AS_NUMBERS && !needs_numbers);
    if (file->weights != WEIGHTS_EXTERNAL && total > MOST_LINKED)
        fail(file->ctx,
             "%.0f bytes of weights are too many to link into a program\nhint: use --weights "
             "external",
             total);
}

/* A weights file holds the fallback's tensors first, so a microcontroller needs only its start. A
 * computer that embeds the file leaves those out. */
static void continue_blob_file(writer *self, const emitter *first) {
    static const char padding[ALIGNMENT];
    emitter *file = self->file;
    file->blob_file = first->blob_file;
    file->blob_extension = first->blob_extension;
    file->blob_bytes = first->blob_bytes;
    file->blob_identity = first->blob_identity;
    append(self, padding, -file->blob_bytes % ALIGNMENT);
    file->blob_skipped = file->weights == WEIGHTS_EMBED ? file->blob_bytes - ALIGNMENT : 0;
}

static writer write_tensors(emitter *file) {
    writer self = {.file = file, .in_source.ctx = file->ctx};
    choose_mode(file);
    if (file->owner->options->program_memory)
        find_kernel_weights(file);
    print_placement_macros(file, &file->weight_definitions);
    if (file->weights != WEIGHTS_SOURCE && file->fallback)
        continue_blob_file(&self, file->fallback);
    else if (file->weights != WEIGHTS_SOURCE)
        begin_blob_file(file);
    if (file->has_blob && file->blob_bytes == 0)
        append(&self, &(blob_header){0}, sizeof(blob_header));
    if (file->owner->options->swaps_weights)
        file->blob_identity = weights_hash_word(
            file->blob_identity, weights_hash_bytes(file->checksum, strlen(file->checksum)));
    EACH (x, file->layout->weights) {
        file->owner->current_node = (*x)->producer;
        note_progress(file->ctx, "writing weights",
                      (double)(x - file->layout->weights.at) / (double)file->layout->weights.count);
        write_weight(&self, *x);
    }
    file->owner->current_node = NULL;
    return self;
}

void write_weights(emitter *file) {
    writer first = file->fallback ? write_tensors(file->fallback) : (writer){0};
    writer own = write_tensors(file);
    if (first.file && first.file->has_blob)
        finish_blob(&first, file->blob_file ? file : first.file);
    if (file->has_blob)
        finish_blob(&own, file);
}
