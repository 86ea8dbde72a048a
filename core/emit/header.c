/* NAME.h, which is also the generated code's manual. */
#include <string.h>

#include "base/hash.h"
#include "emit/emitter.h"
#include "front/read/model.h"
#include "plan/cost/cost.h"

static void print_pairs(text *out, const char *option, const pair_list *pairs) {
    EACH (pair, *pairs)
        text_printf(out, " %s %s=%s", option, comment_text(out->ctx, pair->key),
                    comment_text(out->ctx, pair->value));
}

static void print_dim(text *out, const char *option, const dim_option *dim) {
    text_printf(out, " %s %s=%lld", option, comment_text(out->ctx, dim->name), (long long)dim->low);
    if (dim->high != dim->low)
        text_printf(out, "..%lld", (long long)dim->high);
}

static void print_options(const emitter *file, text *out) {
    static const char *const modes[] = {"auto", "source", "embed", "external"};
    const compile_options *options = file->owner->options;
    text_printf(out, " * Options:   --target %s --weights %s", file->owner->target->name,
                options->swaps_weights ? "swappable" : modes[file->weights]);
    if (options->counts_threads)
        text_add(out, " --threads auto");
    else if (options->threads > 1)
        text_printf(out, " --threads %d", options->threads);
    text_add(out, options->allows_bfloat16 ? " --precision bfloat16" : "");
    text_add(out, options->unoptimised ? " -O0" : "");
    text_add(out, options->quantised_io ? " --io quantized" : "");
    text_add(out, options->io_in_workspace ? " --io-in-workspace" : "");
    if (options->max_ram)
        text_printf(out, " --max-ram %lld", (long long)options->max_ram);
    EACH (input, options->channels_last)
        text_printf(out, " --channels-last %s", comment_text(file->ctx, *input));
    EACH (dim, options->dims)
        print_dim(out, "--dim", dim);
    EACH (shape, options->input_shapes) {
        text_printf(out, " --input-shape %s=", comment_text(file->ctx, shape->input));
        for (int axis = 0; axis < shape->rank; axis++)
            text_printf(out, "%s%s", axis ? "," : "",
                        shape->names[axis]
                            ? comment_text(file->ctx, shape->names[axis])
                            : format(file->ctx, "%lld", (long long)shape->dims[axis]));
    }
    EACH (constant, options->constants)
        text_printf(out, " --const %s=%s", comment_text(file->ctx, constant->input),
                    comment_text(file->ctx, constant->values));
    text_add(out, options->program_memory ? " --program-memory" : "");
    if (options->only_outputs)
        text_printf(out, " --outputs-only %s", comment_text(file->ctx, options->only_outputs));
    EACH (name, options->kept)
        text_printf(out, " --keep %s", comment_text(file->ctx, *name));
    print_pairs(out, "--rename", &options->renames);
    print_pairs(out, "--state", &options->states);
    text_add(out, options->halves_state ? " --state-type float16" : "");
    print_pairs(out, "--last", &options->lasts);
    if (options->stream.name)
        print_dim(out, "--stream", &options->stream);
    print_pairs(out, "--extern-op", &options->extern_ops);
    print_pairs(out, "--plugin-option", &options->plugin_options);
    text_add(out, "\n");
}

static void print_origin(const emitter *file, text *out) {
    context *ctx = file->ctx;
    model_origin model = file->owner->options->swaps_weights
                             ? (model_origin){"any of one structure", "", "", "", {0}}
                             : origin_of(file->owner->file);
    text_printf(out, " * Model:     '%s'\n * Checksum:  %s\n", comment_text(ctx, model.name),
                file->checksum);
    if (*model.producer)
        text_printf(out, " * Producer:  %s %s\n", comment_text(ctx, model.producer),
                    comment_text(ctx, model.producer_version));
    if (*model.about)
        text_printf(out, " * About:     %s\n", comment_text(ctx, model.about));
    EACH (property, model.metadata)
        text_printf(out, " * Metadata:  %s = %s\n", comment_text(ctx, property->key),
                    comment_text(ctx, property->value));
    print_options(file, out);
    const char *flags = file->owner->target->compiler_flags;
    text_printf(out, " * Build:     cc -O2%s%s%s -I DIR -c FILE.c, and link with -lm\n",
                flags ? " " : "", flags ? flags : "", file->uses_threads ? " -fopenmp" : "");
    if (file->chooses_at_run_time)
        text_add(
            out,
            " * CPU:       on x86-64, each run asks gcc's or clang's __builtin_cpu_supports\n");
    if (file->owner->target->variants && file->owner->target->variants->choices)
        text_printf(out,
                    " * Plain C:   define %s_PLAIN_C to build it with no vector instructions\n",
                    file->macro_prefix);
    if (prelude_libraries(file->helpers))
        text_printf(out, " * Libraries: also link with %s, which may use the heap\n",
                    prelude_libraries(file->helpers));
}

static void print_example_workspace(const emitter *file, text *out) {
    if (file->fields.count == 0) {
        text_printf(out, " *     static %s_workspace workspace;\n", file->prefix);
        return;
    }
    text settings = {.ctx = file->ctx};
    sizing least = least_sizes(file->owner);
    EACH (size, file->fields)
        if ((*size)->kind == SYMBOL_INPUT && !is_fixed_by_model(*size))
            text_printf(&settings, "%s.%s = %.0f", settings.length ? ", " : "",
                        field_of(file, *size), size_at(&least, (*size)->expr));
    text_printf(out,
                " *     %1$s_dims dims = {%2$s};\n *     void *workspace = "
                "malloc(%1$s_workspace_bytes(&dims));\n",
                file->prefix, settings.length ? text_string(&settings) : "0");
}

static void print_example(const emitter *file, text *out) {
    bool has_dims = file->fields.count > 0;
    text call = {.ctx = file->ctx};
    text_printf(&call, "int status = %s_run(%sworkspace%s%s", file->prefix, has_dims ? "" : "&",
                file->weights == WEIGHTS_EXTERNAL ? ", weights" : "", has_dims ? ", &dims" : "");
    print_example_workspace(file, out);
    if (has_state(file)) {
        text_printf(out, " *     static %1$s_state state; // %1$s_reset starts a new stream\n",
                    file->prefix);
        text_add(&call, ", &state");
    }
    for (size_t i = 0; i < port_count(file->owner); i++) {
        if (state_argument(file, i))
            continue;
        const char *name = label_of(file, port_at(file->owner, i)), *type = port_type(file, i);
        const char *twice = is_complex(port_at(file->owner, i)->type) ? "2 * " : "";
        text_printf(&call, ", %s", name);
        if (i >= file->owner->inputs.count && has_dims)
            text_printf(out, " *     %s%s = malloc(%s%s_%s_count(&dims) * sizeof *%s);\n", type,
                        name, twice, file->prefix, name, name);
        else if (i >= file->owner->inputs.count)
            text_printf(out, " *     static %.*s%s[%s%s_%s_COUNT];\n", (int)strlen(type) - 1, type,
                        name, twice, file->macro_prefix, upper_case(file->ctx, name));
    }
    text_printf(out, " *     %s);\n *     if (status) puts(%s_status_string(status));\n",
                text_string(&call), file->prefix);
}

static void print_dims(const emitter *file, text *out) {
    text_add(out, "\ntypedef struct {\n");
    EACH (each, file->fields) {
        const symbol *size = *each;
        text_printf(out, "    %s %s; /* ", size->kind == SYMBOL_SEED ? "uint64_t" : "size_t",
                    field_of(file, size));
        if (size->kind == SYMBOL_SEED)
            text_add(out, "of the random numbers; each run that succeeds advances it */\n");
        else if (size->implied)
            text_printf(out, "must be %s%s */\n", comment_text(file->ctx, occ_show(size->implied)),
                        is_fixed_by_model(size) ? ", for which 0 may stand" : "");
        else if (size->kind == SYMBOL_INPUT)
            text_printf(out, "from %lld to %lld */\n", (long long)known_range(size->expr).low,
                        (long long)known_range(size->expr).high);
        else if (size->kind == SYMBOL_CAPACITY)
            text_printf(out, "its capacity; 0 stands for %lld */\n", (long long)size->likely);
        else
            text_printf(out, "set by the run%s%s */\n",
                        size->source
                            ? format(file->ctx, " for '%s'", comment_text(file->ctx, size->source))
                            : "",
                        size->capacity ? ", even if it passes its capacity" : "");
    }
    text_printf(out, "} %s_dims;\n", file->prefix);
    if (has_capacities(file))
        text_printf(
            out,
            "\n/* Raises each capacity to what the latest run has asked for, from 1 if it is 0. "
            "False if none\n * changes. Call it before allocating, and again after each "
            "%2$s_BAD_CAPACITY. */\nbool %1$s_make_room(%1$s_dims *dims);\n",
            file->prefix, file->macro_prefix);
}

static const char *form_of(occ_type type) {
    if (is_packed(type))
        return ", packed from the lowest bits up; the count is of bytes";
    return is_narrow_float(type) ? ", as its bits"
           : is_complex(type)    ? "; the count is of pairs"
                                 : "";
}

static void print_coding(const emitter *file, const port *codes, text *out) {
    text_printf(out,
                "/* A code stands for (code - ZERO_POINT) * SCALE. */\n"
                "#define %1$s_%2$s_SCALE %3$s\n#define %1$s_%2$s_ZERO_POINT (%4$d)\n",
                file->macro_prefix, upper_case(file->ctx, label_of(file, codes)),
                literal(file->ctx, OCC_FLOAT, (scalar){.real = codes->coding.scale}),
                codes->coding.zero_point);
}

static void print_ports(const emitter *file, text *out) {
    for (size_t i = 0; i < port_count(file->owner); i++) {
        const port *each = port_at(file->owner, i);
        const char *name = label_of(file, each);
        const occ_expr *count = file->layout->port_counts[i];
        text_printf(out, "\n/* %s '%s': %s%s */\n",
                    i < file->owner->inputs.count ? "Input" : "Output",
                    comment_text(file->ctx, each->name),
                    comment_text(file->ctx, port_summary(file, i)), form_of(each->type));
        if (each->role == ROLE_STATE)
            text_printf(out, "/* For bindings: %s%s_state%s. */\n",
                        file->owner->stream.stride ? "" : "the part of ", file->prefix,
                        file->owner->stream.stride ? "" : " that grows");
        if (each->role == ROLE_TABLE)
            text_add(out, "/* A row for each item: its start among the elements, its rank, and its "
                          "sizes. */\n");
        if (each->coding.type)
            print_coding(file, each, out);
        if (each->signal.rate && i >= file->owner->inputs.count)
            text_printf(out,
                        "/* So many steps along axis %d mean nothing; then the model's result "
                        "starts. */\n#define %s_%s_DELAY %lld\n",
                        each->signal.axis, file->macro_prefix, upper_case(file->ctx, name),
                        (long long)each->signal.delay);
        if (each->labels)
            text_printf(out, "extern %s;\n", labels_declaration(file, each));
        if (count->kind == EXPR_CONSTANT)
            text_printf(out, "#define %s_%s_COUNT %lld\n", file->macro_prefix,
                        upper_case(file->ctx, name), (long long)count->low);
        if (file->fields.count > 0)
            text_printf(out, "size_t %1$s_%2$s_count(const %1$s_dims *dims);\n", file->prefix,
                        name);
    }
}

static void print_stream(const emitter *file, text *out) {
    if (!file->owner->stream.stride)
        return;
    text_printf(
        out,
        "\n/* A block has a multiple of so many steps. */\n#define %1$s_STREAM_STRIDE %2$lld\n"
        "/* For bindings: each tensor's axis of time, its steps in a stride, and its delay. "
        "*/\n#define %1$s_STREAM_TENSORS ",
        file->macro_prefix, (long long)file->owner->stream.stride);
    for (size_t i = 0; i < port_count(file->owner); i++) {
        port_signal each = port_at(file->owner, i)->signal;
        text_printf(out, "%s{%d, %lld, %lld}", i ? ", " : "{", each.axis, (long long)each.rate,
                    (long long)each.delay);
    }
    text_add(out, "}\n");
}

void print_workspace_type(const emitter *file, text *out, const char *type, const char *macro,
                          size_t bytes) {
    text_printf(out,
                "#define %1$s_%2$s %3$zu\ntypedef union {\n    unsigned char bytes[%1$s_%2$s];\n"
                "    double aligned_for_double;\n    int64_t aligned_for_int64;\n} %4$s_%5$s;\n",
                file->macro_prefix, macro, bytes, file->prefix, type);
}

static void print_workspace(const emitter *file, text *out) {
    text_add(out, "\n/* The workspace is any block aligned as malloc aligns. It need not be "
                  "cleared or kept. */\n");
    if (file->fields.count > 0)
        text_printf(out,
                    "/* 0 if the dimensions are not valid. A workspace serves all smaller "
                    "dimensions too. */\n"
                    "size_t %1$s_workspace_bytes(const %1$s_dims *dims);\n",
                    file->prefix);
    if (file->layout->most_bytes >= 0)
        print_workspace_type(file, out, "workspace", "WORKSPACE_BYTES",
                             (size_t)file->layout->most_bytes);
}

static void print_weights(const emitter *file, text *out) {
    if (file->weights == WEIGHTS_EXTERNAL)
        text_printf(out,
                    "\n/* The weights are the bytes of %s, aligned as malloc aligns, or better "
                    "to 64. */\n#define %s_WEIGHTS_BYTES %zu\n",
                    comment_text(file->ctx, blob_file_name(file)), file->macro_prefix,
                    file->blob_bytes);
    if (file->blob_file)
        text_printf(out, "#define %s_WEIGHTS_FILE \"%s\"\n", file->macro_prefix,
                    blob_file_name(file));
}

static void print_binding_api(const emitter *file, text *out) {
    text_printf(
        out,
        "\n/* For bindings: the same as data, with tensors numbered from the inputs on, and with "
        "the\n"
        " * run-time dimensions as an array. */\n"
        "typedef struct {\n"
        "    const char *name;\n"
        "    int type; /* as ONNX numbers them */\n"
        "    int rank;\n"
        "    const ptrdiff_t *shape; /* a size; -1 - k for dimension k; PTRDIFF_MIN if computed "
        "*/\n"
        "    /* 0: a tensor; 1: whether the optional that follows is present; 2, 3: a sequence's "
        "elements\n"
        "     * and table; 4, 5: a map's keys and values; 6: rows that have a label for each "
        "column;\n"
        "     * 7: the state that grows, which the run changes, and which is empty if all zeros "
        "*/\n"
        "    int role;\n"
        "    int label_type, label_count;\n"
        "    const void *labels;\n"
        "    float scale; /* of quantised codes; otherwise 0 */\n"
        "    int zero_point;\n"
        "} %1$s_tensor_info;\n\n"
        "typedef struct {\n"
        "    const char *name;\n"
        "    int kind; /* 0: set by the caller; 1: set by the run; 2: a capacity; 3: the seed */\n"
        "    size_t min, max;\n"
        "    size_t fallback; /* what a capacity of 0 stands for */\n"
        "    int capacity;    /* the dimension that limits this one, or -1 */\n"
        "} %1$s_dim_info;\n\n"
        "typedef struct {\n"
        "    const char *name, *checksum;\n"
        "    int input_count, output_count;\n"
        "    const %1$s_tensor_info *tensors;\n"
        "    int dim_count;\n"
        "    const %1$s_dim_info *dims;\n"
        "    size_t weights_bytes; /* 0 unless the caller passes the weights */\n"
        "} %1$s_description;\n\n"
        "const %1$s_description *%1$s_describe(void);\n"
        "size_t %1$s_workspace_bytes_v(const size_t *dims);\n"
        "size_t %1$s_count_v(const size_t *dims, int tensor);\n"
        "void %1$s_shape_v(const size_t *dims, int tensor, size_t *shape); /* after a run */\n"
        "int %1$s_run_v(void *workspace, const void *weights, size_t *dims, void *const "
        "tensors[]);\n",
        file->prefix);
}

void print_declarations(const emitter *file, text *out) {
    text_add(out, "\nenum {\n");
    for (int i = 0; i < STATUS_COUNT; i++)
        text_printf(out, "    %s_%s%s /* %s */\n", file->macro_prefix, statuses[i].name,
                    i + 1 < STATUS_COUNT ? "," : "", statuses[i].meaning);
    text_add(out, "};\n");
    if (file->fields.count > 0)
        print_dims(file, out);
    print_for_each_architecture(file, out, print_ports);
    print_for_each_architecture(file, out, print_stream);
    print_for_each_architecture(file, out, print_workspace);
    print_for_each_architecture(file, out, print_weights);
    print_for_each_architecture(file, out, declare_state);
    text_printf(out, "\n/* Gives a status. Calls with separate workspaces may run at once. */\n%s",
                wrap_line(file->ctx, format(file->ctx, "%s;", run_signature(file)), 0));
    print_for_each_architecture(file, out, declare_in_place);
    print_for_each_architecture(file, out, declare_release);
    EACH (function, file->owner->extern_functions)
        text_printf(
            out, "\n/* For you to define. Tensors are as above; a shape has `rank` sizes. */\n%s",
            wrap_line(file->ctx, (*function)->sources[0]->text, 0));
}

/* Prints a hash of the header so far, and gives the source's test of it. */
static const char *print_identity(const emitter *file, text *out) {
    const char *hash = format(file->ctx, "0x%016llxu",
                              (unsigned long long)hash_bytes(0, text_string(out), out->length));
    text_printf(
        out, "\n/* The source builds only with this very header. */\n#define %s_HEADER_HASH %s\n",
        file->macro_prefix, hash);
    return format(
        file->ctx,
        "#if !defined(%1$s_HEADER_HASH) || %1$s_HEADER_HASH != %2$s\n"
        "#error \"%3$s.h is stale: use the one that onnxcc wrote along with %3$s.c\"\n#endif\n",
        file->macro_prefix, hash, file->stem);
}

const char *print_header(emitter *file, text *out) {
    const char *macro = file->macro_prefix, *flags = file->owner->target->compiler_flags;
    text_printf(out, "/* %s\n *\n", banner(file, "h"));
    print_origin(file, out);
    text_add(out,
             " *\n * Tensors are flat and row-major, and must not overlap. For example:\n *\n");
    print_example(file, out);
    text_printf(out,
                " */\n#ifndef ONNXCC_%1$s_H\n#define ONNXCC_%1$s_H\n\n#include "
                "<stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
                macro);
    if (flags)
        text_printf(out, "\n#define %s_CFLAGS \"%s\"\n", macro, flags);
    if (prelude_libraries(file->helpers))
        text_printf(out, "\n#define %s_LIBS \"%s\"\n", macro, prelude_libraries(file->helpers));
    if (file->uses_threads || (file->fallback && file->fallback->uses_threads))
        text_printf(out, "\n#define %s_NEEDS_OPENMP 1\n", macro);
    print_declarations(file, out);
    text_printf(out, "const char *%s_status_string(int status);\n", file->prefix);
    print_for_each_architecture(file, out, declare_self_test);
    print_binding_api(file, out);
    const char *check = print_identity(file, out);
    text_add(out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    return check;
}
