/* Offers each live node to the plugins' fusions. */
#include <string.h>

#include "optimise/passes.h"
#include "resolve/resolve.h"

typedef struct fusion_run {
    occ_node *root;
    const occ_fusion *fusion;
    const module *from;
    step *last_before; /* new steps collect after this, at the end of the region */
    bool replaced;
} fusion_run;

/* Otherwise onnxcc's own kernels would take the place of a board's Conv. */
static bool is_overridden(const occ_node *node, const occ_fusion *fusion, const module *from) {
    return fusion->phase != OCC_CANONICALISE && node->overriding_folder &&
           node->overriding_folder < from->folder;
}

bool occ_is_op(const occ_node *node, const char *op) {
    if (!node || !node->op_type || node->is_extern)
        return false;
    const fusion_run *run = node->program->fusing;
    if (run && is_overridden(node, run->fusion, run->from))
        return false;
    size_t length = strlen(node->domain);
    if (length && (strncmp(op, node->domain, length) != 0 || strncmp(op + length, "::", 2) != 0))
        return false;
    return !strcmp(op + (length ? length + 2 : 0), node->op_type);
}

bool occ_is_elementwise(const occ_node *node) {
    return node && node->is_elementwise;
}

occ_node *occ_producer(const occ_value *x) {
    x = current_version(x);
    return x && x->producer && x->producer->op_type ? x->producer : NULL;
}

occ_node *occ_reader(const occ_value *x, int position) {
    x = current_version(x);
    const fusion_run *run = x->program->fusing;
    bool may_merge =
        !x->program->options->unoptimised || (run && run->fusion->phase == OCC_INTERFACE);
    bool are_known = may_merge && !x->has_other_readers;
    return are_known && (size_t)position < x->reading_nodes.count ? x->reading_nodes.at[position]
                                                                  : NULL;
}

occ_node *occ_only_reader(const occ_value *x) {
    return occ_reader(x, 1) ? NULL : occ_reader(x, 0);
}

enum { MOST_PASSED = 16 };
typedef struct {
    occ_node *at[MOST_PASSED];
    int count;
} passed_nodes;

/* False unless all that follows from `x` goes into `old`. Collects the nodes on the way, last
 * first. */
static bool leads_only_to(const occ_value *x, const occ_value *old, int depth,
                          passed_nodes *passed) {
    if (x == old)
        return true;
    if (!x || depth == MOST_PASSED || !occ_reader(x, 0))
        return false;
    occ_node *reader;
    for (int i = 0; (reader = occ_reader(x, i)); i++) {
        bool is_known = false;
        for (int j = 0; j < passed->count; j++)
            is_known |= passed->at[j] == reader;
        if (is_known)
            continue;
        if (reader->output_count != 1 ||
            !leads_only_to(occ_output(reader, 0), old, depth + 1, passed) ||
            passed->count == MOST_PASSED)
            return false;
        passed->at[passed->count++] = reader;
    }
    return true;
}

/* The nodes between the root and the value that it replaces are done with: no other fusion is
 * offered them, and the new call or layer gets the credit. */
static void retire_nodes(const passed_nodes *passed, const fusion_run *run, step *call) {
    context *ctx = run->root->program->ctx;
    for (int i = 0; i < passed->count; i++) {
        passed->at[i]->live_in = 0;
        if (call)
            PUSH(ctx, call->absorbed, passed->at[i]);
        else if (run->fusion->phase == OCC_LOWER)
            PUSH(ctx, run->root->absorbed, passed->at[i]);
    }
}

step *keep_fused_steps(program *owner, step *place) {
    step *last_call = NULL;
    const char *first_obstacle = NULL;
    for (step *fresh = owner->fusing->last_before->next, *next; fresh; fresh = next) {
        next = fresh->next;
        const char *obstacle = move_with_constants(fresh, place);
        first_obstacle = first_obstacle ? first_obstacle : obstacle;
        /* A formula that the fusion made while it looked ahead stays behind, unless it is read. */
        bool may_stay =
            next && fresh->kind == STEP_ASSIGN && fresh->target.value->writers.count == 1;
        if (obstacle && !may_stay)
            refuse_current(owner, "a fusion %s after the value that it replaces", first_obstacle);
        last_call = fresh->kind == STEP_CALL ? fresh : last_call;
    }
    return last_call;
}

bool could_be_alike(const occ_value *a, const occ_value *b) {
    bool is_alike = a->type == b->type && a->rank == b->rank;
    for (int axis = 0; is_alike && axis < a->rank; axis++)
        is_alike =
            a->dims[axis] == b->dims[axis] || !occ_is(occ_equal(a->dims[axis], b->dims[axis]), 0);
    return is_alike;
}

void redefine_value(occ_node *node, occ_value *old, occ_value *replacement) {
    program *owner = node->program;
    occ_index at = occ_index_over(node, occ_shape_of(old));
    old->writers.count = 0;
    old->formula = add_assignment(node, at, old, at, occ_load(replacement, at));
    old->replacement = replacement;
    while (old->ports.count)
        PUSH(owner->ctx, replacement->ports, old->ports.at[--old->ports.count]);
    if (replacement->live_in != owner->liveness) {
        replacement->reading_nodes = old->reading_nodes;
        old->reading_nodes = (__typeof__(old->reading_nodes)){0};
        replacement->has_other_readers = old->has_other_readers;
    } else {
        replacement->has_other_readers = true;
    }
    replacement->name = replacement->name ? replacement->name : old->name;
}

void occ_replace(occ_node *root, occ_value *old, occ_value *replacement) {
    program *owner = root->program;
    fusion_run *run = owner->fusing;
    if (!run || old->writers.count == 0 || old->writers.at[0]->region != owner->current_region)
        occ_refuse(root, "a fusion replaces %s, which is out of its reach", occ_describe(old));
    if (!could_be_alike(old, replacement))
        occ_refuse(root, "a fusion replaces %s with %s", occ_describe(old),
                   occ_describe(replacement));
    if (replacement->is_open)
        settle_value(replacement);

    passed_nodes passed = {0};
    if (run->replaced || !leads_only_to(occ_output(root, 0), old, 0, &passed))
        passed.count = 0;

    step *place = old->writers.at[0];
    redefine_value(root, old, replacement);
    step *last_call = keep_fused_steps(owner, place);
    if (last_call)
        last_call->replaces = place;
    retire_nodes(&passed, run, last_call);
    run->replaced = true;
}

void occ_note(occ_node *node, const char *pattern, ...) {
    program *owner = node->program;
    node = occ_stated_node(node);
    if (node->has_note)
        return;
    node->has_note = true;
    note fresh = {.first = node, .nodes = 1};
    FORMAT_ARGUMENTS(fresh.text, owner->ctx, pattern);
    EACH (earlier, owner->notes) {
        if (!strcmp(earlier->text, fresh.text)) {
            earlier->nodes++;
            return;
        }
    }
    PUSH(owner->ctx, owner->notes, fresh);
}

static void enter_fusion(void *argument) {
    const fusion_run *run = argument;
    run->fusion->apply(run->root);
}

static void apply_fusion(void *argument) {
    const fusion_run *run = argument;
    call_plugin(run->root->program->ctx, run->from->plugin, run->root, enter_fusion, argument);
}

static bool try_fusion(occ_node *root, const known_fusion *fusion, region *within) {
    program *owner = root->program;
    fusion_run run = {root, fusion->entry, fusion->from, within->last, false};
    size_t earlier = diagnostic_count(owner->ctx);
    owner->fusing = &run;
    root->fused_by = fusion->from->path;
    owner->current_region = within;
    if (!run_for_node(root, apply_fusion, &run)) {
        if (!root->declined)
            give_up(owner->ctx);
        keep_diagnostics(owner->ctx, earlier);
    }
    while (run.last_before->next)
        remove_step(run.last_before->next);
    owner->fusing = NULL;
    root->fused_by = NULL;
    owner->current_region = &owner->top;
    return run.replaced;
}

/* The region of a node that still has work to do at run time, or NULL. */
static region *working_region(const occ_node *node) {
    for (int i = 0; node->live_in == node->program->liveness && i < node->output_count; i++) {
        const occ_value *y = node->outputs[i];
        if (y && y->producer == node && !y->replacement && !y->is_constant && !y->is_narrowed &&
            y->writers.count > 0 && y->live_in == node->program->liveness)
            return y->writers.at[0]->region;
    }
    return NULL;
}

static bool is_for(const known_fusion *fusion, const occ_node *node, occ_phase phase) {
    return fusion->entry->phase == phase && occ_is_op(node, fusion->entry->root) &&
           !is_overridden(node, fusion->entry, fusion->from);
}

/* Finding the live steps takes time, so it waits until some fusion has a node to look at. */
static void offer(occ_node *node, occ_phase phase, bool *is_marked) {
    program *owner = node->program;
    EACH (fusion, owner->plugins->fusions) {
        if (!is_for(fusion, node, phase))
            continue;
        if (!*is_marked && (!owner->liveness || owner->serial != owner->serial_when_marked))
            mark_live(owner);
        *is_marked = true;
        region *within = working_region(node);
        if (!within || try_fusion(node, fusion, within))
            break;
    }
}

void offer_to_fusions(occ_node *node, occ_phase phase) {
    offer(node, phase, &(bool){true});
}

void run_fusions(program *owner, occ_phase phase) {
    bool is_marked = false;
    for (size_t i = 0, count = owner->nodes.count; i < count; i++)
        offer(owner->nodes.at[i], phase, &is_marked);
}
