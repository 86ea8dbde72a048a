#include <string.h>

#include "avr_math_source.h"
#include "base/hash.h"
#include "emit/ctext/runtime.h"
#include "emit/emitter.h"
#include "flash_weights_source.h"
#include "front/read/model.h"
#include "ir/dump.h"
#include "weights_source.h"

const char *sibling_path(const emitter *self, const char *extension) {
    const char *path = self->owner->options->output_path;
    return format(self->ctx, "%.*s%s", (int)strlen(path) - 1, path, extension);
}

const char *kept_path(const emitter *self, const char *extension) {
    const char *path = self->owner->options->library_path;
    return path ? format(self->ctx, "%.*s%s", (int)strlen(path) - 2, path, extension)
                : sibling_path(self, extension);
}

const char *banner(const emitter *self, const char *extension) {
    return format(self->ctx, "%s.%s: written by onnxcc %s from %s, for target %s.",
                  comment_text(self->ctx, self->stem), extension, ONNXCC_VERSION,
                  self->owner->options->swaps_weights
                      ? "a model's structure"
                      : comment_text(self->ctx, basename(self->owner->options->model_path)),
                  self->owner->target->name);
}

void print_for_each_architecture(const emitter *file, text *out,
                                 void (*print)(const emitter *file, text *out)) {
    text own = {.ctx = file->ctx}, other = {.ctx = file->ctx};
    print(file, &own);
    if (file->fallback)
        print(file->fallback, &other);
    const char *a = text_string(&own), *b = text_string(&other);
    if (!file->fallback || !strcmp(a, b)) {
        text_add(out, a);
        return;
    }
    /* The lines at either end that are the same stand outside. */
    size_t front = 0, back = 0;
    for (size_t i = 0; a[i] == b[i]; i++)
        front = a[i] == '\n' ? i + 1 : front;
    size_t shorter = (own.length < other.length ? own.length : other.length) - front;
    for (size_t i = 1; i <= shorter && a[own.length - i] == b[other.length - i]; i++)
        back = a[own.length - i] == '\n' ? i - 1 : back;
    text_printf(out, "%.*s#if %s\n%.*s#else\n%.*s#endif\n%s", (int)front, a,
                file->owner->target->architectures, (int)(own.length - front - back), a + front,
                (int)(other.length - front - back), b + front, a + own.length - back);
}

static prelude *new_helpers(const emitter *self) {
    const program *owner = self->owner;
    prelude *helpers = prelude_new(owner->ctx);
    prelude_share(helpers, runtime_sources);
    if (strcmp(self->macro_prefix, "OCC") != 0) /* or the header has these very names */
        prelude_share(helpers, status_sources);
    if (owner->options->program_memory)
        prelude_share(helpers, avr_math_sources);
    prelude_share(helpers,
                  owner->options->program_memory ? flash_weights_sources : weights_sources);
    const occ_target *target = owner->target;
    prelude_share(helpers,
                  target->variants ? variant_sources(self, target->variants) : target->sources);
    return helpers;
}

/* Weights in a file of their own are named after this, so those that were folded or packed under
 * other options do not link. */
static const char *checksum_with_options(const emitter *self) {
    const compile_options *options = self->owner->options;
    const char *words = format(self->ctx, "%s %s %d %d", self->checksum, self->owner->target->name,
                               options->program_memory, options->unoptimised);
    uint64_t hash = hash_bytes(0, words, strlen(words));
    EACH (input, self->owner->inputs)
        for (int axis = 0; axis < input->shape.rank; axis++)
            hash = hash_word(hash, (uint64_t)input->shape.at[axis]->low);
    return format(self->ctx, "%016llx", (unsigned long long)hash);
}

/* Of all that the code does, and of no weight. */
static const char *checksum_of_structure(program *owner) {
    text steps = {.ctx = owner->ctx};
    text_add(&steps, owner->target->name);
    dump_program(owner, &steps);
    uint64_t hash = hash_bytes(0, text_string(&steps), steps.length);
    text_free(&steps);
    return format(owner->ctx, "%016llx", (unsigned long long)hash);
}

static emitter *new_emitter(const planned_model *model) {
    program *owner = model->owner;
    context *ctx = owner->ctx;
    const char *file_name = basename(owner->options->output_path);
    emitter self = {.ctx = ctx, .owner = owner, .layout = &model->layout};
    self.weight_definitions.ctx = self.functions.ctx = ctx;
    self.stem = duplicate(ctx, file_name, strlen(file_name) - strlen(".c"));
    if (strpbrk(self.stem, "\"\\\r\n") || strstr(self.stem, "??"))
        fail(ctx,
             "C cannot include a file named '%s.h'\nhint: leave quotes, backslashes and question "
             "marks out of the output's name",
             printable(ctx, self.stem));
    self.prefix =
        owner->options->name ? owner->options->name : clean_identifier(ctx, self.stem, true);
    self.macro_prefix = upper_case(ctx, self.prefix);
    self.checksum = owner->options->swaps_weights
                        ? checksum_of_structure(owner)
                        : format(ctx, "%016llx", (unsigned long long)model_checksum(owner->file));
    self.lanes = owner->target->variants ? owner->target->variants->lanes : owner->target->lanes;
    if (owner->options->entry)
        self.checksum = checksum_with_options(&self);
    self.helpers = new_helpers(&self);
    name_interface(&self);
    return duplicate(ctx, &self, sizeof self);
}

static bool have_same_fields(const emitter *a, const emitter *b) {
    bool are_same = a->fields.count == b->fields.count && a->writes_dims == b->writes_dims;
    for (size_t i = 0; are_same && i < a->fields.count; i++)
        are_same = !strcmp(field_of(a, a->fields.at[i]), field_of(b, b->fields.at[i]));
    return are_same;
}

/* With its weights written. One plan may need a capacity that the other does not, and callers must
 * see one interface everywhere, so the fallback then serves alone. */
static emitter *emitter_with_fallback(const planned_model *model) {
    emitter *self = new_emitter(model);
    self->fallback = model->fallback ? new_emitter(model->fallback) : NULL;
    if (self->fallback && !have_same_fields(self, self->fallback))
        self = self->fallback;
    write_weights(self);
    return self;
}

static void write_text(output_file *file, const text *content) {
    write_output(file, text_string(content), content->length);
}

/* All that comes before the weights, given all that comes after the steps' functions. */
static void print_helpers(emitter *self, const text *tail, text *out) {
    prelude_use_mentioned(self->helpers, text_string(&self->functions));
    prelude_use_mentioned(self->helpers, text_string(tail));
    if (self->owner->options->program_memory)
        prelude_use(self->helpers, NULL, "OCC_IN_FLASH");
    EACH (weight, self->layout->weights)
        prelude_use_mentioned(self->helpers, facts_of((*weight)->type)->stored);
    if (self->owner->options->is_timed)
        text_add(out, "extern void (*onnxcc_lap)(size_t step);\n"
                      "#define ONNXCC_LAP(step) (onnxcc_lap ? onnxcc_lap(step) : (void)0)\n");
    prelude_print(self->helpers, out);
}

/* The source in the order that it is written. The weights may be large, so they are not copied. */
typedef struct {
    text helpers, weights, functions, tail;
} source_parts;
typedef LIST(text) text_list;

static source_parts finish_parts(emitter *self, text tail) {
    source_parts parts = {.helpers.ctx = self->ctx, .tail = tail};
    print_helpers(self, &tail, &parts.helpers);
    parts.weights = self->weight_definitions;
    parts.functions = self->functions; /* those of the first variant */
    print_better_variants(self, &parts.tail);
    return parts;
}

static source_parts usual_parts(emitter *self) {
    text tail = {.ctx = self->ctx};
    print_size_functions(self, &tail);
    print_first_run(self, &tail);
    define_state(self, &tail);
    print_description(self, &tail);
    define_self_test(self, &tail);
    define_release(self, &tail);
    define_binding(self, &tail);
    return finish_parts(self, tail);
}

static source_parts entry_parts(emitter *self) {
    text tail = {.ctx = self->ctx};
    if (self->owner->options->entry->has_only_weights) {
        self->helpers = new_helpers(self); /* without the kernels */
    } else {
        print_size_functions(self, &tail);
        print_first_run(self, &tail);
        print_entry(self, &tail);
        define_release(self, &tail);
    }
    return finish_parts(self, tail);
}

static void add_line(emitter *self, text_list *pieces, const char *line) {
    text piece = {.ctx = self->ctx};
    text_add(&piece, line);
    PUSH(self->ctx, *pieces, piece);
}

static text_list source_pieces(emitter *self, source_parts (*parts_of)(emitter *self)) {
    text_list pieces = {0};
    note_progress(self->ctx, "writing C", -1);
    if (self->fallback)
        add_line(self, &pieces,
                 format(self->ctx,
                        "\n/* For computers; the second half is for all else. */\n#if %s\n",
                        self->owner->target->architectures));
    for (emitter *each = self; each; each = each->fallback) {
        source_parts parts = parts_of(each);
        const text in_order[] = {parts.helpers, parts.weights, parts.functions, parts.tail};
        for (size_t i = 0; i < COUNT_OF(in_order); i++)
            PUSH(self->ctx, pieces, in_order[i]);
        if (self->fallback)
            add_line(self, &pieces, each == self ? "\n#else /* not a computer */\n" : "\n#endif\n");
    }
    add_line(self, &pieces, dialect_closing(self));
    return pieces;
}

static output_file *write_source(emitter *self, text *header) {
    text_list pieces = source_pieces(self, usual_parts);
    const char *header_check = print_header(self, header);
    output_file *file =
        text_output(self->ctx, sibling_path(self, "c"),
                    format(self->ctx, "/* %s */\n#include \"%s.h\"\n%s%s", banner(self, "c"),
                           self->stem, header_check, dialect_opening(self)));
    EACH (piece, pieces)
        write_text(file, piece);
    return file;
}

static const char *show_bytes(context *ctx, double bytes) {
    if (bytes < 10000)
        return plural(ctx, (int64_t)bytes, "byte", "bytes");
    return format(ctx, "%.0f bytes (%.1f %s)", bytes, bytes / (bytes < 0x1p20 ? 0x1p10 : 0x1p20),
                  bytes < 0x1p20 ? "KiB" : "MiB");
}

static const char *precision_summary(context *ctx, const occ_target *target) {
    for (const occ_tile *tile = target->tiles; tile && tile->rows; tile++)
        if (tile->weights == OCC_BFLOAT16)
            return "bfloat16 in the layers that gain by it";
    return format(ctx, "stays in float, since %s has no bfloat16 dot products", target->name);
}

static const char *summarise(const emitter *self) {
    enum { MOST_PORTS = 6 };
    static const char *const places[] = {"", "in the C source", "embedded by the assembler",
                                         "external: pass them to each run"};
    context *ctx = self->ctx;
    text out = {.ctx = ctx};
    bool is_library = self->owner->options->library_path;
    text_printf(&out, "wrote %s, %s", kept_path(self, is_library ? "so" : "c"),
                kept_path(self, "h"));
    if (self->blob_file && (!is_library || self->weights == WEIGHTS_EXTERNAL))
        text_printf(&out, ", %s", kept_path(self, self->blob_extension));
    if (self->owner->options->arduino_folder)
        text_add(&out, " and the rest of an Arduino library");
    text_printf(&out, " for target %s\n", self->owner->target->name);
    for (size_t i = 0, inputs = self->owner->inputs.count; i < port_count(self->owner); i++) {
        size_t rank = i < inputs ? i : i - inputs,
               count = i < inputs ? inputs : self->owner->outputs.count;
        const char *label = i < inputs ? "input" : "output";
        if (rank < MOST_PORTS)
            text_printf(&out, "  %-10s %s: %s\n", label, label_of(self, port_at(self->owner, i)),
                        port_summary(self, i));
        else if (rank == MOST_PORTS)
            text_printf(&out, "  %-10s and %zu more\n", label, count - rank);
    }
    if (self->owner->options->allows_bfloat16)
        text_printf(&out, "  precision  %s\n", precision_summary(ctx, self->owner->target));
    text_printf(&out, "  weights    %s, %s\n", show_bytes(ctx, (double)self->weight_bytes),
                places[self->weights]);
    if (self->layout->most_bytes < 0)
        text_printf(&out, "  workspace  %s_workspace_bytes(&dims)\n", self->prefix);
    else
        text_printf(&out, "  workspace  %s%s\n",
                    self->layout->workspace_bytes->kind == EXPR_CONSTANT ? "" : "at most ",
                    show_bytes(ctx, (double)self->layout->most_bytes));
    if (self->fallback && self->fallback->layout->most_bytes >= 0)
        text_printf(&out,
                    "  on a microcontroller, the weights take %zu bytes and the workspace %lld\n",
                    self->fallback->weight_bytes, (long long)self->fallback->layout->most_bytes);
    EACH (each, self->owner->notes)
        text_printf(&out, "  note       %s%s: %s\n", node_label(each->first),
                    each->nodes > 1 ? format(ctx, " and %d more", each->nodes - 1) : "",
                    each->text);
    return text_string(&out);
}

const char *emit_program(const planned_model *model) {
    emitter *self = emitter_with_fallback(model);
    text declarations = {.ctx = self->ctx};
    output_file *source = write_source(self, &declarations);
    output_file *header = begin_output(self->ctx, sibling_path(self, "h"));
    write_text(header, &declarations);
    const char *summary = summarise(self);
    output_file *const files[] = {self->blob_file,
                                  header,
                                  source,
                                  write_depfile(self),
                                  write_arduino_properties(self),
                                  write_arduino_sketch(self)};
    commit_outputs(files, COUNT_OF(files));
    return summary;
}

const char *emit_entry(const planned_model *model) {
    emitter *self = emitter_with_fallback(model);
    text_list pieces = source_pieces(self, entry_parts);
    text out = {.ctx = self->ctx};
    text_printf(&out,
                "/* %s */\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n%s",
                banner(self, "c"), dialect_opening(self));
    if (!self->owner->options->entry->has_only_weights) {
        text_add(&out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
        print_declarations(self, &out);
        text_add(&out, "\n#ifdef __cplusplus\n}\n#endif\n");
    }
    EACH (piece, pieces)
        text_add(&out, text_string(piece));
    return text_string(&out);
}
