/* Offers each live node to the plugins' fusions. */
#include <string.h>

#include "optimise/passes.h"
#include "resolve/resolve.h"

typedef struct fusion_run {
    occ_node *root;
    const occ_fusion *fusion;
    step *last_before; /* new steps collect after this, at the end of the region */
    bool replaced;
} fusion_run;

bool occ_is_op(const occ_node *node, const char *op) {
    if (!node || !node->op_type)
        return false;
    size_t length = strlen(node->domain);
    if (length && (strncmp(op, node->domain, length) != 0 || strncmp(op + length, "::", 2) != 0))
        return false;
    return !strcmp(op + (length ? length + 2 : 0), node->op_type);
}

occ_node *occ_producer(const occ_value *x) {
    x = current_version(x);
    return x && x->producer && x->producer->op_type ? x->producer : NULL;
}

occ_node *occ_only_reader(const occ_value *x) {
    x = current_version(x);
    return x->program->options->unoptimised || x->has_other_readers ? NULL : x->only_reader;
}

/* Credits the new steps with the nodes between the root and the value that they replace. */
static void credit_nodes(step *last, const occ_node *root, const occ_value *old) {
    enum { LONGEST_CHAIN = 8 };
    occ_node *chain[LONGEST_CHAIN];
    int count = 0;
    for (const occ_value *x = root->outputs[0];
         x && x != old && x->only_reader && count < LONGEST_CHAIN;) {
        chain[count++] = x->only_reader;
        x = x->only_reader->outputs[0];
    }
    while (count > 0 && count < LONGEST_CHAIN)
        PUSH(root->program->ctx, last->absorbed, chain[--count]);
}

void occ_replace(occ_node *root, occ_value *old, occ_value *replacement) {
    program *owner = root->program;
    fusion_run *run = owner->fusing;
    if (!run || old->writers.count == 0 || old->writers.at[0]->region != owner->current_region)
        occ_refuse(root, "a fusion replaces %s, which is out of its reach", occ_describe(old));
    if (old->type != replacement->type || old->rank != replacement->rank)
        occ_refuse(root, "a fusion replaces %s with %s", occ_describe(old),
                   occ_describe(replacement));
    if (replacement->is_open)
        settle_value(replacement);

    step *place = old->writers.at[0];
    occ_index at = occ_index_over(root, occ_shape_of(old));
    old->writers.count = 0;
    old->formula = add_assignment(root, at, old, at, occ_load(replacement, at));
    old->replacement = replacement;
    if (replacement->live_in != owner->liveness) {
        replacement->only_reader = old->only_reader;
        replacement->has_other_readers = old->has_other_readers;
    } else {
        replacement->has_other_readers = true;
    }
    replacement->name = replacement->name ? replacement->name : old->name;

    step *last_call = NULL;
    while (run->last_before->next) {
        step *fresh = run->last_before->next;
        remove_step(fresh);
        insert_step(place->region, fresh, place);
        last_call = fresh->kind == STEP_CALL ? fresh : last_call;
    }
    if (last_call && !run->replaced)
        credit_nodes(last_call, root, old);
    run->replaced = true;
}

static void apply_fusion(void *argument) {
    const fusion_run *run = argument;
    run->fusion->apply(run->root);
}

static bool try_fusion(occ_node *root, const occ_fusion *fusion, region *within) {
    program *owner = root->program;
    fusion_run run = {root, fusion, within->last, false};
    size_t earlier = diagnostic_count(owner->ctx);
    owner->fusing = &run;
    owner->current_region = within;
    if (!run_for_node(root, apply_fusion, &run)) {
        if (!root->declined)
            give_up(owner->ctx);
        keep_diagnostics(owner->ctx, earlier);
    }
    while (run.last_before->next)
        remove_step(run.last_before->next);
    owner->fusing = NULL;
    owner->current_region = &owner->top;
    return run.replaced;
}

/* The region of a node that still has work to do at run time, or NULL. */
static region *working_region(const occ_node *node) {
    for (int i = 0; node->live_in == node->program->liveness && i < node->output_count; i++) {
        const occ_value *y = node->outputs[i];
        if (y && y->producer == node && !y->replacement && !y->is_constant &&
            y->writers.count > 0 && y->live_in == node->program->liveness)
            return y->writers.at[0]->region;
    }
    return NULL;
}

void run_fusions(program *owner, occ_phase phase) {
    bool is_marked = false;
    for (size_t i = 0, count = owner->nodes.count; i < count; i++) {
        occ_node *node = owner->nodes.at[i];
        EACH (fusion, owner->plugins->fusions) {
            if ((*fusion)->phase != phase || !occ_is_op(node, (*fusion)->root))
                continue;
            if (!is_marked)
                mark_live(owner);
            is_marked = true;
            region *within = working_region(node);
            if (!within || try_fusion(node, *fusion, within))
                break;
        }
    }
}
