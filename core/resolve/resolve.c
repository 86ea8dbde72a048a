/* Resolves the model, trying again while there is another way to settle its branches' ranks. */
#include "resolve/resolver.h"

enum { MOST_TRIES = 32 };

typedef struct {
    program *owner;
    const occ_graph *graph;
} job;

static void resolve_once(void *argument) {
    const job *work = argument;
    program *owner = work->owner;
    scope *top = new_scope(owner, work->graph, NULL);
    occ_value **outputs = NEW_ARRAY(owner->ctx, occ_value *, work->graph->outputs.count);
    resolve_inputs(owner, top);
    resolve_scope(owner, top, outputs);
    resolve_outputs(owner, work->graph, outputs);
    warn_of_stale_shapes(owner);
}

/* Changes the latest choice that has not been tried both ways. */
static bool choose_differently(resolver *state) {
    state->choices.count = state->choices_made;
    while (state->choices.count > 0 && state->choices.at[state->choices.count - 1])
        state->choices.count--;
    if (state->choices.count > 0)
        state->choices.at[state->choices.count - 1] = true;
    return state->choices.count > 0;
}

program *resolve_model(const program *blank, const occ_graph *graph) {
    context *ctx = blank->ctx;
    resolver *state = NEW(ctx, resolver);
    size_t earlier = diagnostic_count(ctx);
    for (int tries = 1;; tries++) {
        program *owner = duplicate(ctx, blank, sizeof *blank);
        *state = (resolver){.choices = state->choices, .nodes_defined = state->nodes_defined};
        owner->resolver = state;
        owner->current_region = &owner->top;
        if (attempt(ctx, resolve_once, &(job){owner, graph}))
            return owner;
        if (tries == MOST_TRIES || !choose_differently(state))
            give_up(ctx);
        keep_diagnostics(ctx, earlier);
    }
}
