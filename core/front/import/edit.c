/* The changes that options make to the graph: new names, more outputs, or fewer. */
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "front/import/import.h"

static void consider_tensors(nearest *match, const tensor_list *tensors) {
    EACH (tensor, *tensors)
        if (*tensor)
            consider_name(match, (*tensor)->name);
}

static source_tensor *tensor_named(context *ctx, const occ_graph *graph, const char *option,
                                   const char *name) {
    source_tensor *tensor = map_get(&graph->tensors, name);
    if (tensor)
        return tensor;
    nearest match = {.typed = name};
    consider_tensors(&match, &graph->inputs);
    EACH (node, graph->nodes)
        consider_tensors(&match, &(*node)->outputs);
    fail(ctx, "%s names '%s', but the model's main graph has no such tensor%s", option,
         printable(ctx, name), suggestion(ctx, match.best));
}

static void give_name(source_tensor *tensor, const char *name) {
    tensor->name = name;
    for (size_t i = 0; tensor->producer && i < tensor->producer->outputs.count; i++)
        if (tensor->producer->outputs.at[i] == tensor)
            tensor->producer->output_names[i] = name;
}

/* All are looked up first, so that two may swap names. An old name still finds its tensor. */
static void rename_tensors(context *ctx, occ_graph *graph, const pair_list *renames) {
    tensor_list renamed = {0};
    EACH (each, *renames)
        PUSH(ctx, renamed, tensor_named(ctx, graph, "--rename", each->key));
    for (size_t i = 0; i < renamed.count; i++)
        give_name(renamed.at[i], renames->at[i].value);
    EACH (tensor, renamed) {
        const source_tensor *holder = map_get(&graph->tensors, (*tensor)->name);
        if (holder && holder != *tensor && !strcmp(holder->name, (*tensor)->name))
            fail(ctx, "--rename gives the name '%s' to a second tensor",
                 printable(ctx, holder->name));
        map_put(ctx, &graph->tensors, (*tensor)->name, *tensor);
    }
}

static void add_output(context *ctx, occ_graph *graph, const char *option, const char *name) {
    source_tensor *tensor = tensor_named(ctx, graph, option, name);
    EACH (output, graph->outputs)
        if (*output == tensor)
            return;
    PUSH(ctx, graph->outputs, tensor);
}

static void add_matching_outputs(context *ctx, occ_graph *graph, const tensor_list *outputs,
                                 const char *pattern) {
    bool matches = false;
    EACH (output, *outputs) {
        if (wildcard_part(ctx, pattern, (*output)->name)) {
            add_output(ctx, graph, "--outputs-only", (*output)->name);
            matches = true;
        }
    }
    if (!matches)
        fail(ctx, "--outputs-only names '%s', which matches none of the model's outputs",
             printable(ctx, pattern));
}

static void choose_outputs(context *ctx, occ_graph *graph, const char *list) {
    tensor_list own = graph->outputs;
    graph->outputs = (tensor_list){0};
    const char *separators = map_get(&graph->tensors, list) ? "" : ","; /* a name may hold commas */
    char *rest = format(ctx, "%s", list);
    for (const char *name; (name = strsep(&rest, separators));) {
        if (is_wildcard(graph, name))
            add_matching_outputs(ctx, graph, &own, name);
        else
            add_output(ctx, graph, "--outputs-only", name);
    }
}

static void need_producers(context *ctx, map *needed, const tensor_list *tensors) {
    EACH (tensor, *tensors)
        if (*tensor && (*tensor)->producer)
            map_put_pointer(ctx, needed, (*tensor)->producer, *tensor);
}

static void drop_unneeded_nodes(context *ctx, occ_graph *graph) {
    map needed = {0};
    need_producers(ctx, &needed, &graph->outputs);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        if (map_get_pointer(&needed, graph->nodes.at[i])) {
            need_producers(ctx, &needed, &graph->nodes.at[i]->inputs);
            need_producers(ctx, &needed, &graph->nodes.at[i]->captures);
        }
    }
    size_t kept = 0;
    EACH (node, graph->nodes)
        if (map_get_pointer(&needed, *node))
            graph->nodes.at[kept++] = *node;
    graph->nodes.count = kept;
    map_free(ctx, &needed);
}

void edit_graph(context *ctx, occ_graph *graph, const compile_options *options) {
    rename_tensors(ctx, graph, &options->renames);
    if (options->only_outputs)
        choose_outputs(ctx, graph, options->only_outputs);
    EACH (name, options->kept)
        add_output(ctx, graph, "--keep", *name);
    if (options->only_outputs)
        drop_unneeded_nodes(ctx, graph);
}
