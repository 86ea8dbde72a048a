/* One file with onnx2c's interface: a void function whose parameters are arrays. */
#include "emit/emitter.h"

static const char *array_parameter(const emitter *file, size_t position) {
    const port *each = port_at(file->owner, position);
    bool is_plain = (each->role == ROLE_TENSOR || each->role == ROLE_LABELLED_ROWS) &&
                    each->type != OCC_STRING && !is_complex(each->type) && !is_packed(each->type);
    if (!is_plain || fixed_count(each->value) < 0)
        fail(file->ctx,
             "onnx2c's interface has only arrays of numbers with fixed sizes, but '%s' is %s\n"
             "hint: 'onnxcc MODEL -o NAME.c' has no such limit",
             printable(file->ctx, each->name), port_summary(file, position));
    text out = {.ctx = file->ctx};
    text_printf(&out, "%s%s %s%s", position < file->owner->inputs.count ? "const " : "",
                facts_of(each->type)->stored, each->shape.rank ? "" : "*", name_of(file, each));
    for (int axis = 0; axis < each->shape.rank; axis++)
        text_printf(&out, "[%lld]",
                    each->shape.at[axis]->low ? (long long)each->shape.at[axis]->low : 1);
    return text_finish(&out);
}

/* The function has no status to give, so a failed run must not leave results that look right. */
static void print_spoiling(const emitter *file, text *out) {
    text_add(
        out,
        "    /* The run has failed. With all bits set, a float is NaN and an integer -1. */\n");
    EACH (output, file->owner->outputs)
        if (fixed_bytes(output->value) > 0)
            text_printf(out, "    memset(%s, %s, %zu);\n", name_of(file, output),
                        output->type == OCC_BOOL ? "0" : "0xff", fixed_bytes(output->value));
}

void print_entry(const emitter *file, text *out) {
    context *ctx = file->ctx;
    const entry_options *options = file->owner->options->entry;
    text head = {.ctx = ctx}, call = {.ctx = ctx};
    if (prelude_takes(file->helpers, file->prefix))
        fail(ctx, "the generated code already uses the name '%s'\nhint: choose another with -f",
             file->prefix);
    if (file->layout->most_bytes < 0)
        fail(ctx, "onnx2c's interface has a fixed workspace, but this model's depends on its data\n"
                  "hint: 'onnxcc MODEL -o NAME.c' has no such limit");
    if (file->owner->seed && options->has_no_globals)
        fail(ctx, "with -n, onnx2c's interface has nowhere to keep the seed of this model's random "
                  "numbers\nhint: leave out -n, or use 'onnxcc MODEL -o NAME.c'");
    text_printf(&head, "void %s(", file->prefix);
    text_printf(&call, "if (!%s(&workspace%s", run_name(file), file->fields.count ? ", &dims" : "");
    for (size_t i = 0; i < port_count(file->owner); i++) {
        text_printf(&head, "%s%s", i ? ", " : "", array_parameter(file, i));
        text_printf(&call, ", (%s)%s", port_type(file, i), name_of(file, port_at(file->owner, i)));
    }
    text_add(&head, port_count(file->owner) ? ") {" : "void) {");
    text_add(&call, "))");
    text_printf(out, "\n" C_LINKAGE "%s    %s%s_workspace workspace;\n",
                wrap_line(ctx, text_string(&head), 0), options->has_no_globals ? "" : "static ",
                file->prefix);
    if (file->owner->seed) /* which must last from call to call */
        text_printf(out, "    static %s_dims dims;\n", file->prefix);
    else if (file->fields.count > 0)
        text_printf(out, "    %s_dims dims;\n    memset(&dims, 0, sizeof dims);\n", file->prefix);
    text_printf(out, "%s        return;\n", wrap_line(ctx, text_string(&call), 4));
    print_spoiling(file, out);
    text_add(out, "}\n");
}
