#include "front/survey/needs.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/table.h"
#include "front/import/import.h"

typedef struct {
    const char *domain, *name;
    int opset;
    int64_t nodes;      /* as written, so that a function's body counts once */
    const char *plugin; /* that is asked first, or NULL */
    bool is_function;   /* of the model's own, which stands in for a plugin */
} need;

typedef struct {
    context *ctx;
    registry *plugins;
    LIST(const occ_graph *) graphs;
    map graphs_seen, by_key;
    LIST(need *) needs;
} census;

static void add_graph(census *self, const occ_graph *graph) {
    if (!graph || map_get_pointer(&self->graphs_seen, graph))
        return;
    map_put_pointer(self->ctx, &self->graphs_seen, graph, graph);
    PUSH(self->ctx, self->graphs, graph);
}

static need need_of(registry *plugins, const source_node *node) {
    int newest = node->lacks_opset ? newest_opset_of(plugins, node->domain, node->op_type) : 0;
    need own = {
        .domain = node->domain, .name = node->op_type, .opset = newest ? newest : node->opset};
    const implementation *found = strcmp(own.domain, "onnxcc") != 0
                                      ? find_operator(plugins, own.domain, own.name, own.opset)
                                      : NULL;
    own.plugin = found ? found->from->path : NULL;
    own.is_function = !found && node->callee;
    return own;
}

static void count_node(census *self, const source_node *node) {
    need own = need_of(self->plugins, node);
    const char *key =
        format(self->ctx, "%d %d %s::%s", own.is_function, own.opset, own.domain, own.name);
    need *known = map_get(&self->by_key, key);
    if (!known) {
        map_put(self->ctx, &self->by_key, key, known = duplicate(self->ctx, &own, sizeof own));
        PUSH(self->ctx, self->needs, known);
    }
    known->nodes++;
    EACH (setting, node->attributes)
        add_graph(self, setting->graph);
    if (!own.is_function)
        return;
    add_graph(self, node->callee->body);
    EACH (fallback, node->callee->defaults)
        add_graph(self, fallback->graph);
}

static int by_operator(const void *left, const void *right) {
    const need *a = *(need *const *)left, *b = *(need *const *)right;
    int order = strcmp(a->domain, b->domain);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : (a->opset > b->opset) - (a->opset < b->opset);
}

static const char *provider_of(const census *self, const need *each) {
    if (each->plugin || each->is_function)
        return each->plugin ? printable(self->ctx, each->plugin) : "a function of the model";
    const char *elsewhere = other_opsets(self->plugins, each->domain, each->name, each->opset);
    return elsewhere ? format(self->ctx, "missing (%s)", elsewhere) : "missing";
}

static bool passes(const need *each, listing_filter filter) {
    const char *domain = filter.domain && !strcmp(filter.domain, "ai.onnx") ? "" : filter.domain;
    return (!filter.opset || filter.opset == each->opset) &&
           (!domain || !strcmp(domain, each->domain));
}

static const char *show_needs(const census *self, listing_filter filter, bool json) {
    context *ctx = self->ctx;
    json_t *array = json_root(ctx, json_array());
    table rows = {.ctx = ctx, .alignments = "lrrl"};
    add_row(&rows, "operator", "opset", "nodes", "plugin");
    EACH (listed, self->needs) {
        const need *each = *listed;
        if (!passes(each, filter))
            continue;
        const char *name =
            format(ctx, "%s%s%s", each->domain, *each->domain ? "::" : "", each->name);
        add_row(&rows, printable(ctx, name), format(ctx, "%d", each->opset),
                format(ctx, "%lld", (long long)each->nodes), provider_of(self, each));
        json_push(ctx, array,
                  json_pack("{so so si sI so sb}", "domain", json_text(ctx, each->domain), "name",
                            json_text(ctx, each->name), "opset", each->opset, "nodes",
                            (json_int_t)each->nodes, "plugin",
                            each->plugin ? json_text(ctx, each->plugin) : json_null(),
                            "is_function", each->is_function));
    }
    text out = {.ctx = ctx};
    print_table(&rows, &out);
    return json ? json_print(ctx, array) : text_string(&out);
}

void list_needs(registry *plugins, const char *model_path, listing_filter filter, bool json,
                const char **report) {
    context *ctx = plugins->ctx;
    census self = {.ctx = ctx, .plugins = plugins};
    add_graph(&self, import_model(read_model(ctx, model_path)));
    for (size_t i = 0; i < self.graphs.count; i++) {
        const occ_graph *graph = self.graphs.at[i];
        EACH (node, graph->nodes)
            count_node(&self, *node);
    }
    if (self.needs.count > 0)
        qsort(self.needs.at, self.needs.count, sizeof(need *), by_operator);
    *report = show_needs(&self, filter, json);

    int64_t missing = 0;
    EACH (each, self.needs)
        missing += !(*each)->plugin && !(*each)->is_function;
    if (missing > 0)
        fail(ctx,
             "%s uses %s that no plugin provides\n"
             "hint: add plugins with --plugin-dir DIR; 'onnxcc new-plugin' starts one",
             printable(ctx, model_path), plural(ctx, missing, "operator", "operators"));
}
