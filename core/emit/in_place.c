/* --io-in-workspace: the run finds its inputs in the workspace and leaves its outputs there. The
 * usual run function remains, and copies them in and out. */
#include "emit/emitter.h"

const char *steps_name(const emitter *file) {
    return file->owner->options->io_in_workspace
               ? format(file->ctx, "%s_run_in_place", file->prefix)
               : run_name(file);
}

const char *steps_signature(const emitter *file, const char *name) {
    return file->owner->options->io_in_workspace
               ? format(file->ctx, "int %s(%s)", name, leading_parameters(file))
               : signature_named(file, name);
}

static const char *offset_macro(const emitter *file, size_t position) {
    return format(file->ctx, "%s_%s_OFFSET", file->macro_prefix,
                  upper_case(file->ctx, label_of(file, port_at(file->owner, position))));
}

void declare_in_place(const emitter *file, text *out) {
    if (!file->owner->options->io_in_workspace)
        return;
    text_add(out,
             "\n/* The same with no copies: the tensors are at these offsets in the workspace, in "
             "bytes.\n"
             " * A run destroys its inputs, and writing the next ones destroys its outputs. */\n");
    for (size_t i = 0; i < port_count(file->owner); i++)
        text_printf(out, "#define %s %lld\n", offset_macro(file, i),
                    (long long)port_at(file->owner, i)->value->position->low);
    text_printf(out, "%s;\n\n", steps_signature(file, steps_name(file)));
}

static void print_copies(const emitter *file, size_t first, size_t end, text *out) {
    for (size_t i = first; i < end; i++) {
        const port *each = port_at(file->owner, i);
        const char *own = name_of(file, each),
                   *inside = format(file->ctx, "memory + %s", offset_macro(file, i));
        bool is_input = i < file->owner->inputs.count;
        if (fixed_bytes(each->value) == 0)
            text_printf(out, "    (void)memory, (void)%s;\n", own);
        else
            text_printf(out, "    memmove(%s, %s, %zu);\n", is_input ? inside : own,
                        is_input ? own : inside, fixed_bytes(each->value));
    }
}

void define_copying_run(const emitter *file, text *out) {
    if (!file->owner->options->io_in_workspace)
        return;
    text_printf(out, "\n%s",
                wrap_line(file->ctx, format(file->ctx, "%s {", run_signature(file)), 0));
    if (port_count(file->owner) > 0)
        text_add(out, "    unsigned char *const memory = (unsigned char *)workspace;\n");
    print_copies(file, 0, file->owner->inputs.count, out);
    text_printf(out, "    const int status = %s(%s);\n    if (status)\n        return status;\n",
                steps_name(file), leading_arguments(file));
    print_copies(file, file->owner->inputs.count, port_count(file->owner), out);
    text_printf(out, "    return %s_OK;\n}\n", file->macro_prefix);
}
