/* Fuzzes the whole compiler, with mutations that keep a model well-formed and often valid. */
#include <stdlib.h>

#include "breeding.h"
#include "emit/emit.h"
#include "harness.h"
#include "mutant.h"
#include "options.h"
#include "registry/operators.h"
#include "tools/driver/compile.h"
#include "tools/inspect/inspect.h"

static void load(void *argument) {
    registry *plugins = argument;
    *plugins = *load_plugins(plugins->ctx, (const char *[]){PLUGIN_FOLDER}, 1, true);
}

static registry *loaded_plugins(void) {
    static registry plugins;
    if (!plugins.ctx) {
        plugins.ctx = context_new();
        if (!attempt(plugins.ctx, load, &plugins))
            abort();
    }
    return &plugins;
}

/* A registry belongs to one job, but loading the modules takes far longer than a small job. */
static registry *plugins_for(context *ctx) {
    const registry *loaded = loaded_plugins();
    registry *plugins = duplicate(ctx, loaded, sizeof *loaded);
    plugins->ctx = ctx;
    plugins->operators = NEW(ctx, struct operator_table);
    EACH (op, loaded->operators->all)
        EACH (each, (*op)->claims)
            add_claim(plugins, *each);
    return plugins;
}

static void compile(context *ctx, const char *path) {
    compile_options options = options_of(ctx, read_model(ctx, path)->proto);
    options.model_path = path;
    options.output_path = format(ctx, "%s.c", path);
    planned_model model = plan_model(plugins_for(ctx), &options);
    emit_program(&model);
    inspection facts = inspect_program(model.owner, &model.layout);
    inspection_as_json(&facts);
}

/* Before the first input, so that libFuzzer counts the plugins' code. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    loaded_plugins();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (try_file(compile, bytes, size))
        note_compiled((byte_span){bytes, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    mutant self = {.ctx = context_new(), .plugins = loaded_plugins(), .dice = seed};
    byte_span parent = choose_parent((byte_span){bytes, size}, seed);
    if (open_mutant(&self, parent.at, parent.size)) {
        do
            mutate(&self);
        while (one_in(&self, 4));
        size = save_mutant(&self, bytes, room);
    }
    context_free(self.ctx);
    return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed) {
    mutant self = {.ctx = context_new(), .dice = seed}, donor = self;
    size_t out_size = 0;
    byte_span parent = choose_parent((byte_span){bytes, size}, seed);
    if (one_in(&self, 2) && open_mutant(&self, parent.at, parent.size) &&
        open_mutant(&donor, other, other_size) && graft(&self, &donor))
        out_size = save_mutant(&self, out, room);
    context_free(self.ctx);
    return out_size;
}
