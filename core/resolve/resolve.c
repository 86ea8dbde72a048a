/* Resolves the model: again once more is known of its dimensions, and again while there is another
 * way to choose the ranks that it leaves open. */
#include "resolve/growing.h"

enum { MOST_TRIES = 32, MOST_PASSES = 4 };

typedef struct {
    const program *blank;
    const occ_graph *graph;
    int64_t nodes_defined; /* over all passes */
    program *owner;        /* of the latest pass */
} job;

static void resolve_once(void *argument) {
    const job *work = argument;
    program *owner = work->owner;
    scope *top = new_scope(owner, work->graph, NULL);
    occ_value **outputs = NEW_ARRAY(owner->ctx, occ_value *, work->graph->outputs.count);
    resolve_inputs(owner, top);
    resolve_scope(owner, top, outputs);
    keep_last_indices(owner, work->graph, outputs);
    growing_list growing = resolve_growing_pairs(owner, top, outputs);
    resolve_outputs(owner, work->graph, outputs);
    store_growing_pairs(owner, growing);
    refuse_contradictions(owner);
    note_implied_dimensions(owner);
    warn_of_stale_shapes(owner);
}

static bool resolve_with(job *work, rank_choices *choices) {
    context *ctx = work->blank->ctx;
    size_t earlier = diagnostic_count(ctx);
    work->owner = NULL;
    for (int pass = 1;; pass++) {
        program *owner = duplicate(ctx, work->blank, sizeof *owner);
        owner->resolver = NEW(ctx, resolver);
        *owner->resolver = (resolver){
            .choices = choices, .earlier = work->owner, .nodes_defined = work->nodes_defined};
        owner->current_region = &owner->top;
        owner->trusted_facts = FACTS_OF_REGION;
        work->owner = owner;
        bool is_valid = attempt(ctx, resolve_once, work);
        work->nodes_defined = owner->resolver->nodes_defined;
        if (!is_valid || pass == MOST_PASSES || !would_gain_from_facts(owner))
            return is_valid;
        keep_diagnostics(ctx, earlier);
    }
}

program *resolve_model(const program *blank, const occ_graph *graph) {
    context *ctx = blank->ctx;
    job work = {.blank = blank, .graph = graph};
    size_t earlier = diagnostic_count(ctx);
    rank_choices choices = {0}, best = {0};
    int64_t fewest_stale = INT64_MAX;
    bool is_valid, is_best;
    /* The best try is the first that has the ranks that the model declares, or else the nearest. */
    for (int tries = 1;; tries++) {
        is_valid = resolve_with(&work, &choices);
        int64_t stale = is_valid ? work.owner->resolver->stale_ranks : INT64_MAX;
        is_best = tries == 1 || stale < fewest_stale;
        if (is_best) {
            fewest_stale = stale;
            best = copy_choices(ctx, &choices);
        }
        if (stale == 0 || tries == MOST_TRIES || !choose_differently(ctx, &choices))
            break;
        keep_diagnostics(ctx, earlier);
    }
    if (!is_best) {
        keep_diagnostics(ctx, earlier);
        is_valid = resolve_with(&work, &best);
    }
    if (!is_valid) {
        explain_implied_dimensions(work.owner);
        give_up(ctx);
    }
    work.owner->trusted_facts = FACTS_OF_RUN;
    work.owner->resolver->choices = NEW(ctx, rank_choices); /* for the nodes that fusions build */
    return work.owner;
}
