#include <stdlib.h>
#include <string.h>

#include "ir/dump.h"
#include "ir/verify.h"
#include "optimise/passes.h"

enum {
    OPTIONAL = 1 << 0,    /* -O0 leaves it out */
    LEAVES_DEAD = 1 << 1, /* so the live steps are found again after it, and the others dropped */
    FOR_WHOLES = 1 << 2   /* --stream leaves it out, for no index shows what its kernels read */
};

typedef struct {
    const char *name;
    unsigned traits;
    /* A pass has at most one of these. Those on nodes run first, while dead steps must stay. */
    void (*on_nodes)(program *owner);
    void (*on_steps)(program *owner, step_list live);
} pass;

static void canonicalise(program *owner) {
    run_fusions(owner, OCC_CANONICALISE);
}

static void claim_stated_nodes(program *owner) {
    run_accelerators(owner, true);
}

static void claim_layers(program *owner) {
    run_accelerators(owner, false);
}

static void quantise(program *owner) {
    run_fusions(owner, OCC_QUANTISE);
}

static void offer_to_target(program *owner) {
    run_fusions(owner, OCC_TARGET);
}

static void cut_into_bands(program *owner) {
    run_fusions(owner, OCC_BANDS);
}

static void lower(program *owner) {
    run_fusions(owner, OCC_LOWER);
}

static void stream(program *owner) {
    if (owner->tensor_limit)
        run_fusions(owner, OCC_STREAM);
}

static void choose_kernels(program *owner) {
    run_fusions(owner, OCC_KERNELS);
}

static const pass passes[] = {
    {"resolve", .traits = 0}, /* only so that its result can be dumped and verified too */
    {"interface", .on_nodes = choose_interface},
    {"canonicalise", OPTIONAL, .on_nodes = canonicalise},
    {"claim", FOR_WHOLES, .on_nodes = claim_stated_nodes},
    {"quantise", OPTIONAL, .on_nodes = quantise},
    {"target", FOR_WHOLES, .on_nodes = offer_to_target},
    {"bands", OPTIONAL | FOR_WHOLES, .on_nodes = cut_into_bands},
    {"lower", .on_nodes = lower},
    {"blocks", .on_nodes = cut_into_blocks},
    {"narrow", OPTIONAL, .on_nodes = narrow_values},
    {"accelerate", FOR_WHOLES, .on_nodes = claim_layers},
    {"stream", OPTIONAL, .on_nodes = stream},
    {"kernels", LEAVES_DEAD, .on_nodes = choose_kernels},
    {"state", LEAVES_DEAD, .on_steps = arrange_states},
    {"merge", OPTIONAL | LEAVES_DEAD, .on_steps = merge_duplicates},
    {"fold", LEAVES_DEAD, .on_steps = choose_weights},
    {"moves", OPTIONAL | LEAVES_DEAD, .on_steps = inline_moves},
    {"layout", LEAVES_DEAD, .on_steps = choose_layouts},
    {"fuse", OPTIONAL | LEAVES_DEAD, .on_steps = fuse_formulas},
    {"address", LEAVES_DEAD, .on_steps = lower_loads},
    {"epilogue", OPTIONAL | LEAVES_DEAD, .on_steps = fuse_epilogues},
    {"parts", OPTIONAL | LEAVES_DEAD, .on_steps = write_parts_in_place},
    {"carry", LEAVES_DEAD, .on_steps = share_state_buffers},
    {"loops", .on_steps = reshape_loops},
    {"borders", OPTIONAL | LEAVES_DEAD, .on_steps = split_borders},
    {"sums", LEAVES_DEAD, .on_steps = split_long_sums},
};

const char *pass_name_at(size_t position) {
    return position < COUNT_OF(passes) ? passes[position].name : NULL;
}

static void run_pass(program *owner, const pass *each) {
    if ((each->traits & OPTIONAL && owner->options->unoptimised) ||
        (each->traits & FOR_WHOLES && owner->stream.stride))
        return;
    if (each->on_nodes)
        each->on_nodes(owner);
    if (each->on_steps)
        each->on_steps(owner, owner->live_steps);
    if (each->traits & LEAVES_DEAD)
        remove_dead_steps(owner);
}

/* The dump comes first, so that it can show what the verifier rejects. */
static void examine(program *owner, const pass *each, bool verifies) {
    const char *wanted = owner->options->dump_after;
    bool dumps = wanted && (!strcmp(wanted, each->name) || !strcmp(wanted, "all"));
    if ((dumps || verifies) && !each->on_steps)
        mark_live(owner);
    if (dumps) {
        text *out = owner->options->dump;
        text_printf(out, "## after %s\n", each->name);
        dump_program(owner, out);
        text_add(out, "\n");
    }
    if (verifies)
        verify_program(owner, owner->live_steps, each->name);
}

void optimise(program *owner) {
    const char *verifies = getenv("ONNXCC_VERIFY_PASSES");
    if (owner->options->dump_after)
        text_free(owner->options->dump); /* of an earlier try at fitting --max-ram */
    if (owner->options->threads > 1) /* the emitter needs it, and names symbols before it prints */
        (void)occ_worker_count(stand_in_node(owner, "the threads"));
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        run_pass(owner, &passes[i]);
        examine(owner, &passes[i], verifies && !strcmp(verifies, "1"));
    }
}
