/* Gathers the facts that each form of the report shows. */
#include "tools/inspect/inspect.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "plan/buffers.h"

static int by_operator(const void *a, const void *b) {
    const operator_use *x = *(operator_use *const *)a, *y = *(operator_use *const *)b;
    int order = strcmp(x->domain, y->domain);
    order = order ? order : strcmp(x->name, y->name);
    order = order ? order : x->opset - y->opset;
    return order ? order : strcmp(x->plugin, y->plugin);
}

static void list_operators_used(inspection *facts) {
    context *ctx = facts->ctx;
    map uses = {0};
    EACH (each, facts->owner->nodes) {
        const occ_node *node = *each;
        if (!node->output_names)
            continue;
        const char *key =
            format(ctx, "%d %s::%s %s", node->opset, node->domain, node->op_type, node->provider);
        operator_use *use = map_get(&uses, key);
        if (!use) {
            use = NEW(ctx, operator_use);
            *use = (operator_use){node->domain, node->op_type, node->provider, node->opset, 0};
            map_put(ctx, &uses, key, use);
            PUSH(ctx, facts->operators, use);
        }
        use->count++;
    }
    if (facts->operators.count > 0)
        qsort(facts->operators.at, facts->operators.count, sizeof(operator_use *), by_operator);
}

/* A kernel's plugin may be a fusion's, and not that of the node. */
static const char *plugin_behind(const step *each) {
    Dl_info module;
    if (each->node->is_extern)
        return each->node->provider;
    return each->kernel && dladdr(each->kernel, &module) ? module.dli_fname : "";
}

static void add_number(context *ctx, number_list *numbers, size_t number) {
    EACH (known, *numbers)
        if (*known == number)
            return;
    PUSH(ctx, *numbers, number);
}

static void note_port(const inspection *facts, step_use *use, const occ_value *x) {
    if (x->storage == STORED_IN_INPUT)
        add_number(facts->ctx, &use->ports, (size_t)x->port);
    if (x->storage == STORED_IN_OUTPUT)
        add_number(facts->ctx, &use->ports, facts->owner->inputs.count + (size_t)x->port);
}

/* `writers` has, by value, the latest step to write it, or the first to use it for a weight. */
static void follow_step(inspection *facts, size_t position, map *writers) {
    context *ctx = facts->ctx;
    step *each = facts->costs.at[position].step;
    step_use *use = &facts->steps[position];
    value_list read = {0}, written = {0};
    add_read(each, &read);
    add_written(each, &written);
    EACH (x, written) {
        PUSH(ctx, read, *x); /* it goes on from what an earlier step left there */
        note_port(facts, use, *x);
    }
    EACH (x, read) {
        const step_use *writer = map_get_pointer(writers, *x);
        if ((*x)->storage == STORED_IN_INPUT)
            note_port(facts, use, *x);
        if (writer && (*x)->storage != STORED_IN_WEIGHTS)
            add_number(ctx, &use->sources, (size_t)(writer - facts->steps));
        if (!writer && (*x)->storage == STORED_IN_WEIGHTS) {
            use->weight_bytes += (double)fixed_bytes(*x);
            map_put_pointer(ctx, writers, *x, use);
        }
    }
    EACH (x, written)
        map_put_pointer(ctx, writers, *x, use);
    use->plugin = plugin_behind(each);
    facts->weight_bytes += use->weight_bytes;
    facts->multiply_adds += facts->costs.at[position].multiply_adds;
}

/* The plan's clock ticks before every step. Gives, for each time, how many have had a cost. */
static size_t *costs_by_time(const inspection *facts, const plan *layout) {
    size_t *done = NEW_ARRAY(facts->ctx, size_t, layout->steps.count + 1);
    for (size_t i = 0; i < layout->steps.count; i++)
        done[i + 1] = done[i] + (done[i] < facts->costs.count &&
                                 facts->costs.at[done[i]].step == layout->steps.at[i]);
    return done;
}

static void list_buffers(inspection *facts, const plan *layout) {
    const size_t *done = costs_by_time(facts, layout), end = layout->steps.count;
    double *changes = NEW_ARRAY(facts->ctx, double, facts->costs.count + 2), live = 0;
    EACH (each, layout->buffers) {
        const occ_value *x = (*each)->value;
        size_t first = done[(*each)->first ? (*each)->first - 1 : 0];
        size_t after = done[(*each)->last < end ? (*each)->last : end];
        buffer_use use = {x->name ? x->name : "",
                          show_type(x),
                          size_at(&facts->sizes, x->position),
                          size_at(&facts->sizes, (*each)->bytes),
                          first,
                          after > first ? after - 1 : first};
        changes[use.first] += use.bytes;
        changes[use.last + 1] -= use.bytes;
        PUSH(facts->ctx, facts->buffers, use);
    }
    for (size_t i = 0; i < facts->costs.count; i++) {
        live += changes[i]; /* which counts twice what overlaps */
        facts->steps[i].live_bytes = live < facts->workspace_bytes ? live : facts->workspace_bytes;
    }
}

inspection inspect_program(program *owner, const plan *layout) {
    inspection facts = {.ctx = owner->ctx, .owner = owner, .sizes = choose_sizes(owner, NULL)};
    facts.costs = find_costs(&facts.sizes, layout);
    facts.steps = NEW_ARRAY(facts.ctx, step_use, facts.costs.count);
    facts.workspace_bytes = size_at(&facts.sizes, layout->workspace_bytes);
    for (size_t i = 0; !owner->options->io_in_workspace && i < port_count(owner); i++)
        facts.port_bytes += bytes_at(&facts.sizes, port_at(owner, i)->value);
    map writers = {0};
    for (size_t i = 0; i < facts.costs.count; i++)
        follow_step(&facts, i, &writers);
    list_operators_used(&facts);
    list_buffers(&facts, layout);
    return facts;
}
