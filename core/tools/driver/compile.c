#include "tools/driver/compile.h"

#include <string.h>

#include "front/survey/survey.h"
#include "optimise/optimise.h"
#include "resolve/resolve.h"
#include "tools/driver/target_names.h"

/* Every variant of a longer graph would cost the C compiler minutes. */
enum { MOST_NODES_FOR_VARIANTS = 30000 };

/* With no kernels: each step is a formula. */
static const occ_target plain = {
    .name = "generic", .about = "portable C99", .base = "generic", .lanes = 1};

static const occ_target *find_target(const registry *plugins, const char *name) {
    const occ_target *found = target_named(plugins, name);
    if (found || !strcmp(name, plain.name))
        return found ? found : &plain;
    refuse_target(plugins, name);
}

/* Microkernels come first, since the other sources look for them. */
static void take_tiles(context *ctx, occ_target *whole, const occ_target *given) {
    LIST(const occ_source *) sources = {0};
    for (const occ_tile *tile = whole->tiles = given->tiles; tile->rows; tile++) {
        if (tile->rows < 1 || tile->columns < 1 || tile->depth < 1 || !(tile->cycles > 0))
            fail(ctx, "each tile of the target '%s' needs sizes and cycles above 0", given->name);
        bool is_listed = false;
        EACH (each, sources)
            is_listed |= *each == tile->microkernel;
        if (tile->microkernel && !is_listed)
            PUSH(ctx, sources, tile->microkernel);
    }
    if (sources.count == 0)
        return;
    if (!whole->sources)
        fail(ctx, "the target '%s' has microkernels, so it needs a base that is for one CPU",
             given->name);
    for (const occ_source *const *each = whole->sources; *each; each++)
        PUSH(ctx, sources, *each);
    PUSH(ctx, sources, NULL);
    whole->sources = sources.at;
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
        if (given->tiles)
            take_tiles(plugins->ctx, whole, given);
        return whole;
    }
    occ_target *whole = complete_target(plugins, find_target(plugins, given->base), depth + 1);
    whole->name = given->name;
    whole->about = given->about ? given->about : whole->about;
    whole->compiler_flags = given->compiler_flags ? given->compiler_flags : whole->compiler_flags;
    if (given->tiles)
        take_tiles(plugins->ctx, whole, given);
    return whole;
}

/* The first target that has a fallback is for those who name none. */
static const char *default_target(const registry *plugins) {
    EACH (each, plugins->targets)
        if ((*each)->fallback)
            return (*each)->name;
    return plain.name;
}

static const occ_target *fallback_of(const registry *plugins, const occ_target *target) {
    return complete_target(plugins, find_target(plugins, target->fallback), 0);
}

static const occ_target *choose_target(const registry *plugins, const compile_options *options) {
    const char *name = options->target ? options->target : default_target(plugins);
    const occ_target *target = complete_target(plugins, find_target(plugins, name), 0);
    /* These options are for microcontrollers. */
    if (target->fallback && (options->max_ram || options->program_memory))
        target = fallback_of(plugins, target);
    if (options->program_memory && strcmp(target->name, plain.name) != 0)
        fail(plugins->ctx, "--program-memory is for the target generic, and not %s", target->name);
    return options->program_memory ? &plain : target;
}

static planned_model plan_from(const program *blank, const occ_graph *graph) {
    program *resolved =
        blank->options->stream.name ? resolve_signals(*blank, graph) : resolve_model(blank, graph);
    note_progress(blank->ctx, "optimising", -1);
    optimise(resolved);
    return (planned_model){resolved, make_plan(resolved), NULL};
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

/* Packing for a computer can make weights many times larger, so only the second plan tells whether
 * they suit a microcontroller. */
static planned_model plan_with_fallback(program blank, const occ_graph *graph) {
    enum { SMALL_BYTES = 5 << 18, MOST_GROWTH = 24 };
    context *ctx = blank.ctx;
    planned_model tuned = plan_from(&blank, graph);
    if (weight_bytes_of(&tuned.layout) > (double)MOST_GROWTH * SMALL_BYTES)
        return tuned;
    size_t warnings = diagnostic_count(ctx);
    blank.target = fallback_of(blank.plugins, blank.target);
    planned_model small = plan_from(&blank, graph);
    keep_diagnostics(ctx, warnings);
    if (weight_bytes_of(&small.layout) <= SMALL_BYTES)
        tuned.fallback = duplicate(ctx, &small, sizeof small);
    return tuned;
}

static void check_stream_options(context *ctx, const compile_options *options) {
    const char *other = options->states.count      ? "--state"
                        : options->lasts.count     ? "--last"
                        : options->self_test       ? "--self-test"
                        : options->io_in_workspace ? "--io-in-workspace"
                        : options->entry           ? "onnx2c's interface"
                                                   : NULL;
    if (options->stream.name && other)
        fail(ctx, "--stream cannot be used with %s\nhint: leave one of them out", other);
}

planned_model plan_model(registry *plugins, const compile_options *options) {
    context *ctx = plugins->ctx;
    check_stream_options(ctx, options);
    const occ_target *target = choose_target(plugins, options);
    note_progress(ctx, "reading the model", -1);
    model_file *file = read_model(ctx, options->model_path);
    occ_graph *graph = import_model(file);
    edit_graph(ctx, graph, options);
    survey_model(plugins, options, graph);
    program blank = {.ctx = ctx,
                     .options = options,
                     .file = file,
                     .graph = graph,
                     .plugins = plugins,
                     .target = target,
                     .states = paired_states(ctx, graph, &options->states)};
    if (target->fallback && !options->target && graph->nodes.count > MOST_NODES_FOR_VARIANTS)
        blank.target = fallback_of(plugins, target);
    if (options->max_ram)
        return plan_within_ram(blank, graph);
    return blank.target->fallback && options->output_path && !options->is_timed &&
                   !options->library_path
               ? plan_with_fallback(blank, graph)
               : plan_from(&blank, graph);
}
