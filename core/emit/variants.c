/* For a target that chooses at run time: the steps once more for each better CPU, and a NAME_run
 * that picks among them. The weights, and all that is the same for every CPU, exist once. */
#include <string.h>

#include "emit/emitter.h"

static const char *variant_name(const emitter *file, const occ_variant *variant) {
    return format(file->ctx, "%s_run_%s", file->prefix, variant->name);
}

static void print_variant_run(emitter *file, const occ_variant *variant, text *out) {
    print_run(file,
              format(file->ctx, "static %s", steps_signature(file, variant_name(file, variant))),
              out);
}

void print_first_run(emitter *file, text *out) {
    if (file->owner->target->variants)
        print_variant_run(file, file->owner->target->variants, out);
    else
        print_run(file, steps_signature(file, steps_name(file)), out);
    define_copying_run(file, out);
}

/* False if it would only repeat the one before. */
static bool print_variant(emitter *file, const occ_variant *variant, text *out) {
    context *ctx = file->ctx;
    text helpers = {.ctx = ctx};
    prelude_change_target(file->helpers, variant->sources, variant->name);
    file->lanes = variant->lanes;
    file->functions = (text){.ctx = ctx};
    file->function_names = (map){0};
    text run = {.ctx = ctx};
    print_variant_run(file, variant, &run);
    const char *steps = prelude_translate(file->helpers, text_string(&file->functions));
    const char *calls = prelude_translate(file->helpers, text_string(&run));
    prelude_print(file->helpers, &helpers);
    if (helpers.length == 0)
        return false;
    text_printf(
        out,
        "\n/* For CPUs with %1$s. */\n#if defined(__clang__)\n"
        "#pragma clang attribute push(__attribute__((target(\"%1$s\"))), apply_to = function)\n"
        "#else\n#pragma GCC push_options\n#pragma GCC target(\"%1$s\")\n#endif\n\n",
        variant->features);
    text_printf(out, "%s%s%s", text_string(&helpers), steps, calls);
    text_add(out, "\n#if defined(__clang__)\n#pragma clang attribute pop\n#else\n"
                  "#pragma GCC pop_options\n#endif\n");
    return true;
}

static const char *call_of(const emitter *file, const occ_variant *variant, int indent) {
    text call = {.ctx = file->ctx};
    text_printf(&call, "return %s(%s", variant_name(file, variant), leading_arguments(file));
    for (size_t i = 0; !file->owner->options->io_in_workspace && i < port_count(file->owner); i++)
        text_printf(&call, ", %s", name_of(file, port_at(file->owner, i)));
    text_add(&call, ");");
    return wrap_line(file->ctx, text_finish(&call), indent);
}

static const char *test_for(const emitter *file, const occ_variant *variant) {
    text test = {.ctx = file->ctx};
    for (const char *next = variant->features; *next;) {
        size_t length = strcspn(next, ",");
        text_printf(&test, "%s__builtin_cpu_supports(\"%.*s\")", test.length ? " &&\n        " : "",
                    (int)length, next);
        next += length + (next[length] == ',');
    }
    return text_finish(&test);
}

void print_better_variants(emitter *file, text *out) {
    const occ_variant *plainest = file->owner->target->variants;
    if (!plainest)
        return;
    const char *choices = call_of(file, plainest, 4);
    for (const occ_variant *each = plainest + 1; each->name; each++)
        if (print_variant(file, each, out))
            choices = format(file->ctx, "    if (%s)\n%s%s", test_for(file, each),
                             call_of(file, each, 8), choices);
    text_printf(
        out, "\n%s    __builtin_cpu_init();\n%s}\n",
        wrap_line(file->ctx, format(file->ctx, "%s {", steps_signature(file, steps_name(file))), 0),
        choices);
}
