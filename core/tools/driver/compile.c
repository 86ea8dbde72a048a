#include "tools/driver/compile.h"

#include <string.h>

#include "base/nearest.h"
#include "front/survey/survey.h"
#include "optimise/optimise.h"
#include "resolve/resolve.h"

/* With no kernels: each step is a formula. */
static const occ_target plain = {
    .name = "generic", .about = "portable C99", .base = "generic", .lanes = 1};

static const occ_target *find_target(const registry *plugins, const char *name) {
    nearest match = {.typed = name};
    text known = {.ctx = plugins->ctx};
    EACH (each, plugins->targets) {
        if (!strcmp((*each)->name, name))
            return *each;
        consider_name(&match, (*each)->name);
        text_printf(&known, "%s%s", known.length ? ", " : "", (*each)->name);
    }
    if (!strcmp(name, plain.name))
        return &plain;
    if (match.best)
        fail(plugins->ctx, "no plugin provides the target '%s'\nhint: did you mean '%s'?",
             printable(plugins->ctx, name), match.best);
    fail(plugins->ctx, "no plugin provides the target '%s'\nhint: the targets are: %s",
         printable(plugins->ctx, name), known.length ? text_string(&known) : plain.name);
}

/* With what it takes from the targets that it stands for or is based on. */
static occ_target *complete_target(const registry *plugins, const occ_target *given, size_t depth) {
    if (depth > plugins->targets.count)
        fail(plugins->ctx, "the target '%s' is based on itself", given->name);
    if (given->choose)
        return complete_target(plugins, find_target(plugins, given->choose()), depth + 1);
    if (given == &plain || !given->base) {
        occ_target *whole = duplicate(plugins->ctx, given, sizeof *given);
        whole->base = given->name;
        whole->lanes = given->lanes > 1 ? given->lanes : 1;
        return whole;
    }
    occ_target *whole = complete_target(plugins, find_target(plugins, given->base), depth + 1);
    whole->name = given->name;
    whole->about = given->about ? given->about : whole->about;
    whole->compiler_flags = given->compiler_flags ? given->compiler_flags : whole->compiler_flags;
    return whole;
}

static const occ_target *choose_target(const registry *plugins, const compile_options *options) {
    const occ_target *target = find_target(plugins, options->target ? options->target : plain.name);
    if (options->program_memory && strcmp(target->name, plain.name) != 0)
        fail(plugins->ctx, "--program-memory is for the target generic, and not %s", target->name);
    if (options->program_memory)
        return &plain;
    return complete_target(plugins, target, 0);
}

static planned_model plan_from(const program *blank, const occ_graph *graph) {
    program *resolved = resolve_model(blank, graph);
    note_progress(blank->ctx, "optimising", -1);
    optimise(resolved);
    return (planned_model){resolved, make_plan(resolved)};
}

/* Asks the plugins for ever smaller tensors. The limits do not depend on what is allowed, so the
 * least that a refusal names will be reached if it is asked for. */
static planned_model plan_within_ram(program blank, const occ_graph *graph) {
    enum { MOST_TRIES = 8 };
    int64_t allowed = blank.options->max_ram;
    planned_model best = plan_from(&blank, graph);
    int64_t at_first = ram_needed(best.owner, &best.layout);
    size_t warnings = diagnostic_count(blank.ctx);
    for (int tries = 1; ram_needed(best.owner, &best.layout) > allowed; tries++) {
        if (tries > MOST_TRIES || !(blank.tensor_limit = at_first >> tries))
            refuse_for_ram(best.owner, &best.layout);
        planned_model next = plan_from(&blank, graph);
        keep_diagnostics(blank.ctx, warnings);
        if (ram_needed(next.owner, &next.layout) < ram_needed(best.owner, &best.layout))
            best = next;
    }
    return best;
}

planned_model plan_model(registry *plugins, const compile_options *options) {
    context *ctx = plugins->ctx;
    const occ_target *target = choose_target(plugins, options);
    note_progress(ctx, "reading the model", -1);
    model_file *file = read_model(ctx, options->model_path);
    occ_graph *graph = import_model(file);
    edit_graph(ctx, graph, options);
    survey_model(plugins, options, graph);
    program blank = {
        .ctx = ctx, .options = options, .file = file, .plugins = plugins, .target = target};
    return options->max_ram ? plan_within_ram(blank, graph) : plan_from(&blank, graph);
}
