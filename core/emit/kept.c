/* The static structs that kernels keep from run to run, and NAME_release, which empties them. */
#include "emit/emitter.h"

const char *kept_name(emitter *file, const step *call, const kept_struct *kept) {
    const char *name = name_of(file, kept);
    if (name)
        return name;
    name = numbered_name(file, "kept");
    map_put_pointer(file->ctx, &file->names, kept, name);
    PUSH(file->ctx, file->kept, kept);
    text_printf(&file->functions, "\n/* What %s keeps from run to run. */\nstatic %s %s;\n",
                call->kernel->function,
                prelude_use(file->helpers, call->kernel->sources, kept->type), name);
    return name;
}

void declare_release(const emitter *file, text *out) {
    if (file->kept.count > 0)
        text_printf(out,
                    "/* Frees what kernels have set up and kept, which the next run sets up again. "
                    "No run may be\n * under way. */\nvoid %s_release(void);\n",
                    file->prefix);
}

void define_release(emitter *file, text *out) {
    if (file->kept.count == 0)
        return;
    text_printf(out, "\nvoid %s_release(void) {\n", file->prefix);
    EACH (each, file->kept) {
        const occ_kernel *release = (*each)->release;
        text_printf(out, "    %1$s(&%2$s);\n    memset(&%2$s, 0, sizeof %2$s);\n",
                    prelude_use(file->helpers, release->sources, release->function),
                    name_of(file, *each));
    }
    text_add(out, "}\n");
    if (file->owner->options->library_path)
        text_printf(out,
                    "\n__attribute__((destructor)) static void %s(void) {\n    %s_release();\n}\n",
                    claim_name(file, "on_unloading"), file->prefix);
}
