/* For a target that has several instruction sets. The plainest variant takes its vector functions
 * from whichever set the C compiler offers. Each better one is the steps once more, and NAME_run
 * picks among them. The weights, and all that is the same for every CPU, exist once. */
#include <string.h>

#include "emit/emitter.h"

/* Below this many iterations, a run is over before wider vectors would show. */
enum { LEAST_WORK = 4096 };

static const char *unless_plain(const emitter *file, const char *condition) {
    return format(file->ctx, "!defined(%s_PLAIN_C) && (%s)", file->macro_prefix, condition);
}

static occ_source *joined_choices(const emitter *file, const occ_choice *choices) {
    text all = {.ctx = file->ctx};
    text_add(&all, "#ifdef __clang__\n/* What one instruction set needs, another may not. */\n"
                   "#pragma clang diagnostic ignored \"-Wunused-function\"\n#endif\n");
    for (const occ_choice *each = choices; each->sources; each++) {
        if (each->condition)
            text_printf(&all, "#%s %s\n", each == choices ? "if" : "elif",
                        unless_plain(file, each->condition));
        else
            text_add(&all, "#else\n");
        for (const occ_source *const *source = each->sources; *source; source++)
            text_add(&all, (*source)->text);
    }
    text_add(&all, "#endif\n");
    return duplicate(file->ctx, &(occ_source){"instruction sets", text_finish(&all)},
                     sizeof(occ_source));
}

const occ_source *const *variant_sources(const emitter *file, const occ_variant *variant) {
    LIST(const occ_source *) all = {0};
    if (variant->choices)
        PUSH(file->ctx, all, joined_choices(file, variant->choices));
    for (const occ_source *const *each = variant->sources; each && *each; each++)
        PUSH(file->ctx, all, *each);
    PUSH(file->ctx, all, NULL);
    return all.at;
}

static bool has_better_variants(const emitter *file) {
    const occ_variant *variants = file->owner->target->variants;
    if (!variants || !variants[1].name)
        return false;
    double work = 0;
    EACH (each, file->layout->steps) {
        if ((*each)->kind == STEP_CALL || (*each)->kind == STEP_REPEAT)
            return true;
        work += estimate_work(*each, LIKELY_ITERATIONS);
    }
    return work >= LEAST_WORK || file->layout->rough_bytes;
}

static const char *variant_name(const emitter *file, const occ_variant *variant) {
    return format(file->ctx, "%s_run_%s", file->prefix, variant->name);
}

static void print_variant_run(emitter *file, const occ_variant *variant, text *out) {
    print_run(file,
              format(file->ctx, "static %s", steps_signature(file, variant_name(file, variant))),
              out);
}

void print_first_run(emitter *file, text *out) {
    file->chooses_at_run_time = has_better_variants(file);
    if (file->chooses_at_run_time)
        print_variant_run(file, file->owner->target->variants, out);
    else
        print_run(file, steps_signature(file, steps_name(file)), out);
    define_copying_run(file, out);
}

/* False if it would only repeat the one before. */
static bool print_variant(emitter *file, const occ_variant *variant, text *out) {
    context *ctx = file->ctx;
    text helpers = {.ctx = ctx};
    prelude_change_target(file->helpers, variant_sources(file, variant), variant->name);
    file->lanes = variant->lanes;
    file->variant = variant->name;
    file->functions = (text){.ctx = ctx};
    file->function_names = (map){0};
    text run = {.ctx = ctx};
    print_variant_run(file, variant, &run);
    const char *steps = prelude_translate(file->helpers, text_string(&file->functions));
    const char *calls = prelude_translate(file->helpers, text_string(&run));
    prelude_print(file->helpers, &helpers);
    if (helpers.length == 0)
        return false;
    /* Headers come before the pragmas, which would otherwise change their functions too. */
    const char *includes = text_string(&helpers), *definitions = includes;
    while (!strncmp(definitions, "#include", strlen("#include")))
        definitions = strchr(definitions, '\n') + 1;
    text_printf(
        out,
        "\n/* For CPUs with %1$s. */\n%3$.*2$s#if defined(__clang__)\n"
        "#pragma clang attribute push(__attribute__((target(\"%1$s\"))), apply_to = function)\n"
        "#else\n#pragma GCC push_options\n#pragma GCC target(\"%1$s\")\n#endif\n\n",
        variant->features, (int)(definitions - includes), includes);
    text_printf(out, "%s%s%s", definitions, steps, calls);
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

/* Where the compiler's flags promise the features, the CPU is not asked. */
static void print_test(const emitter *file, const occ_variant *variant, text *out) {
    text given = {.ctx = file->ctx}, asked = {.ctx = file->ctx};
    for (const char *next = variant->features; *next;) {
        size_t length = strcspn(next, ",");
        const char *feature = duplicate(file->ctx, next, length);
        text_printf(&given, "%sdefined(__%s__)", given.length ? " && " : "",
                    upper_case(file->ctx, clean_identifier(file->ctx, feature, false)));
        text_printf(&asked, "%s__builtin_cpu_supports(\"%s\")",
                    asked.length ? " &&\n           " : "", feature);
        next += length + (next[length] == ',');
    }
    text_printf(out,
                "\nstatic bool %s_has_%s(void) {\n#if %s\n    return true;\n#else\n"
                "    __builtin_cpu_init();\n    return %s;\n#endif\n}\n",
                file->prefix, variant->name, text_string(&given), text_string(&asked));
}

void print_better_variants(emitter *file, text *out) {
    const occ_variant *plainest = file->owner->target->variants;
    if (!file->chooses_at_run_time)
        return;
    const char *choices = "", *opening = "", *closing = "";
    if (plainest[1].condition) {
        opening = format(file->ctx, "#if %s\n", unless_plain(file, plainest[1].condition));
        closing = "#endif\n";
    }
    text_printf(out, "\n%s", opening);
    for (const occ_variant *each = plainest + 1; each->name; each++) {
        if (!print_variant(file, each, out))
            continue;
        print_test(file, each, out);
        choices = format(file->ctx, "    if (%s_has_%s())\n%s%s", file->prefix, each->name,
                         call_of(file, each, 8), choices);
    }
    text_printf(
        out, "%s\n%s%s%s%s%s}\n", closing,
        wrap_line(file->ctx, format(file->ctx, "%s {", steps_signature(file, steps_name(file))), 0),
        opening, choices, closing, call_of(file, plainest, 4));
}
