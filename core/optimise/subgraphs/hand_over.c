/* Asks each accelerator which nodes it claims, and has it define their subgraphs. A region's steps
 * are moved to its end one task at a time, so that each definition's steps land in their place. */
#include "optimise/subgraphs/tasks.h"
#include "resolve/resolve.h"

typedef struct {
    context *ctx;
    program *owner;
    const known_accelerator *accelerator;
    map claims;  /* by step: its claimed node */
    map claimed; /* by node */
    LIST(region *) regions;
    map needed; /* values that are read outside their subgraph */
    int taken;
} turn;

/* One entry into the plugin: the question about a node, or else the definition of a subgraph. */
typedef struct {
    const known_accelerator *accelerator;
    occ_node *node;
    const occ_subgraph *part;
    bool is_claimed;
} errand;

static void enter_plugin(void *argument) {
    errand *work = argument;
    if (work->part)
        work->accelerator->entry->define(work->part);
    else
        work->is_claimed = work->accelerator->entry->claims(work->node);
}

static void enter_guarded(void *argument) {
    const errand *work = argument;
    call_plugin(work->node->program->ctx, work->accelerator->from->plugin, work->node, enter_plugin,
                argument);
}

/* False if the plugin declined. */
static bool run_errand(errand *work) {
    context *ctx = work->node->program->ctx;
    size_t earlier = diagnostic_count(ctx);
    if (run_for_node(work->node, enter_guarded, work))
        return true;
    if (!work->node->declined)
        give_up(ctx);
    keep_diagnostics(ctx, earlier);
    return false;
}

static void drop_steps_after(step *last) {
    while (last->next)
        remove_step(last->next);
}

/* An override keeps its nodes from the plugins of later folders, here as with fusions. A layer is
 * only offered whole, since a kernel may yet take the place of its parts. */
static bool is_free(const turn *self, const occ_node *node) {
    for (const occ_node *outer = node; outer; outer = outer->parent) {
        bool is_overridden =
            outer->overriding_folder && outer->overriding_folder < self->accelerator->from->folder;
        bool is_layer = outer != node && outer->description && !outer->outputs[0]->replacement;
        if (is_overridden || is_layer || outer->is_extern || map_get_pointer(&self->claimed, outer))
            return false;
    }
    return true;
}

static void offer_node(turn *self, occ_node *node) {
    step_list steps = is_free(self, node) ? steps_to_claim(node) : (step_list){0};
    if (steps.count == 0)
        return;
    region *within = self->owner->current_region = steps.at[0]->region;
    step *last = within->last;
    errand question = {.accelerator = self->accelerator, .node = node};
    bool is_claimed = run_errand(&question) && question.is_claimed;
    drop_steps_after(last);
    if (!is_claimed)
        return;
    map_put_pointer(self->ctx, &self->claimed, node, node);
    EACH (each, steps)
        map_put_pointer(self->ctx, &self->claims, *each, node);
    if (!map_get_pointer(&self->claimed, within))
        PUSH(self->ctx, self->regions, within);
    map_put_pointer(self->ctx, &self->claimed, within, within);
}

static void find_needed(turn *self, task_list tasks) {
    map makers = {0};
    EACH (each, tasks) {
        EACH (x, (*each)->needs) {
            task *maker = map_get_pointer(&makers, *x);
            if (maker && leader_of(maker) != leader_of(*each))
                map_put_pointer(self->ctx, &self->needed, *x, *x);
        }
        const occ_node *node = (*each)->claimed;
        for (int i = 0; node && i < node->output_count; i++)
            if (node->outputs[i] && !node->outputs[i]->is_constant &&
                !node->outputs[i]->replacement)
                map_put_pointer(self->ctx, &makers, node->outputs[i], *each);
    }
    map_free(self->ctx, &makers);
}

static occ_subgraph outline_subgraph(turn *self, const task *leader) {
    context *ctx = self->ctx;
    value_list inputs = {0}, outputs = {0};
    LIST(occ_node *) nodes = {0};
    map known = {0};
    EACH (member, leader->members) {
        occ_node *node = (*member)->claimed;
        PUSH(ctx, nodes, node);
        for (int i = 0; i < node->input_count; i++) {
            occ_value *x = occ_input(node, i);
            if (x && !x->is_constant && !map_get_pointer(&known, x)) {
                map_put_pointer(ctx, &known, x, x);
                PUSH(ctx, inputs, x);
            }
        }
        for (int i = 0; i < node->output_count; i++) {
            occ_value *y = node->outputs[i];
            if (y && !map_get_pointer(&known, y) && map_get_pointer(&self->needed, y))
                PUSH(ctx, outputs, y);
            if (y)
                map_put_pointer(ctx, &known, y, y);
        }
    }
    map_free(ctx, &known);
    const char *name = self->accelerator->entry->name;
    occ_node *whole = NEW(ctx, occ_node);
    *whole = (occ_node){.program = self->owner,
                        .name = format(ctx, "%s_%d", name, self->taken + 1),
                        .domain = "",
                        .op_type = name,
                        .opset = 1,
                        .input_count = (int)inputs.count,
                        .output_count = (int)outputs.count,
                        .inputs = inputs.at,
                        .outputs = NEW_ARRAY(ctx, occ_value *, outputs.count),
                        .scope = leader->claimed->scope,
                        .provider = self->accelerator->from->path,
                        .is_third_party = true};
    return (occ_subgraph){whole, (int)nodes.count, nodes.at, outputs.at};
}

static void check_definition(const turn *self, const occ_subgraph *part, const step *last_before) {
    occ_node *whole = part->whole;
    for (int i = 0; i < whole->output_count; i++)
        if (!whole->outputs[i] || !could_be_alike(part->outputs[i], whole->outputs[i]))
            occ_refuse(whole, "its accelerator gives %s for %s",
                       whole->outputs[i] ? occ_describe(whole->outputs[i]) : "nothing",
                       occ_describe(part->outputs[i]));
    value_list read = {0};
    for (step *each = last_before->next; each; each = each->next)
        add_read(each, &read);
    for (int i = 0; i < whole->output_count; i++)
        PUSH(self->ctx, read, whole->outputs[i]);
    map inside = {0};
    for (int i = 0; i < part->node_count; i++)
        for (int j = 0; j < part->nodes[i]->output_count; j++)
            if (part->nodes[i]->outputs[j])
                map_put_pointer(self->ctx, &inside, part->nodes[i]->outputs[j], part);
    EACH (x, read)
        if (!(*x)->is_constant && map_get_pointer(&inside, current_version(*x)))
            occ_refuse(whole, "its accelerator reads %s, which is its own to work out",
                       occ_describe(*x));
    map_free(self->ctx, &inside);
}

/* For the reports: the last call stands for all the nodes, and for the arithmetic of their steps.
 */
static void give_credit(turn *self, const occ_subgraph *part, const step *last_before) {
    step *call = NULL;
    for (step *each = last_before->next; each; each = each->next)
        call = each->kind == STEP_CALL && !each->replaces ? each : call;
    for (int i = part->node_count; call && i-- > 0;)
        PUSH(self->ctx, call->absorbed, part->nodes[i]);
    for (int i = 0; call && !call->replaces && i < part->whole->output_count; i++)
        call = call->replaces = part->outputs[i]->writers.at[0];

    taken_subgraph record = {.whole = part->whole};
    map listed = {0};
    for (int i = 0; i < part->node_count; i++) {
        node_list stated = nodes_of(self->ctx, &(step){.kind = STEP_CALL, .node = part->nodes[i]});
        EACH (node, stated) {
            if (map_get_pointer(&listed, *node))
                continue;
            map_put_pointer(self->ctx, &listed, *node, *node);
            PUSH(self->ctx, record.nodes, *node);
            occ_note((occ_node *)*node, "runs on the accelerator %s", part->whole->op_type);
        }
    }
    map_free(self->ctx, &listed);
    PUSH(self->ctx, self->owner->subgraphs, record);
    self->taken++;
}

static void hand_over(turn *self, const task *leader) {
    occ_subgraph part = outline_subgraph(self, leader);
    if (part.whole->output_count == 0)
        return;
    step *last_before = self->owner->current_region->last;
    size_t node_count = self->owner->nodes.count;
    if (!run_errand(&(errand){self->accelerator, part.whole, &part, false})) {
        drop_steps_after(last_before);
        self->owner->nodes.count = node_count;
        return;
    }
    check_definition(self, &part, last_before);
    give_credit(self, &part, last_before);
    for (int i = 0; i < part.whole->output_count; i++)
        redefine_value(part.whole, part.outputs[i], part.whole->outputs[i]);
}

/* A subgraph's own steps follow its definition. Most are dead by then, but a check may need some.
 */
static void place_task(turn *self, const task *leader) {
    if (leader->claimed)
        hand_over(self, leader);
    EACH (member, leader->members) {
        EACH (each, (*member)->steps) {
            remove_step(*each);
            insert_step((*each)->region, *each, NULL);
            (*each)->rank_in_order = ++self->owner->serial;
        }
    }
}

static void release(turn *self, task *leader, task_list *ready) {
    if (--leader->waits_for == 0)
        PUSH(self->ctx, *ready, leader);
}

/* Each subgraph takes its last node's place, and what reads it moves down as far as it must. */
static void rewrite_region(turn *self, region *within) {
    task_list tasks = find_tasks(self->owner, within, &self->claims), ready = {0};
    grow_subgraphs(self->ctx, tasks);
    find_needed(self, tasks);
    EACH (each, tasks) {
        leader_of(*each)->waits_for++; /* for its own turn in the old order */
        EACH (follower, (*each)->after)
            leader_of(*follower)->waits_for++;
    }
    self->owner->current_region = within;
    EACH (each, tasks) {
        release(self, leader_of(*each), &ready);
        for (size_t i = 0; i < ready.count; i++) {
            const task *next = ready.at[i];
            place_task(self, next);
            EACH (follower, next->after)
                release(self, leader_of(*follower), &ready);
        }
        ready.count = 0;
    }
}

static void give_turn(program *owner, const known_accelerator *accelerator) {
    turn self = {.ctx = owner->ctx, .owner = owner, .accelerator = accelerator};
    mark_live(owner);
    /* A node is listed after those that it was defined through, and is offered before them. */
    for (size_t i = owner->nodes.count; i-- > 0;)
        offer_node(&self, owner->nodes.at[i]);
    EACH (within, self.regions) {
        if (within != self.regions.at)
            mark_live(owner);
        rewrite_region(&self, *within);
    }
    owner->current_region = &owner->top;
    map *tables[] = {&self.claims, &self.claimed, &self.needed};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        map_free(self.ctx, tables[i]);
}

void run_accelerators(program *owner, bool takes_stated_nodes) {
    EACH (each, owner->plugins->accelerators)
        if (each->entry->takes_stated_nodes == takes_stated_nodes)
            give_turn(owner, each);
}
