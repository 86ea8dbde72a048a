#include "front/survey/survey.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 100 };

typedef struct {
    const char *title; /* "com.example::Swish opset 1" */
    const source_node *first;
    int64_t uses;
} missing_operator;

typedef struct {
    context *ctx;
    registry *plugins;
    const pair_list *extern_ops;
    map by_title, warned_domains, extern_ops_used;
    LIST(missing_operator *) missing;
    int depth;
} surveyor;

static double survey_graph(surveyor *self, const occ_graph *graph);

static void note_missing(surveyor *self, const source_node *node) {
    context *ctx = self->ctx;
    const char *title =
        format(ctx, "%s%s%s opset %d", printable(ctx, node->domain), *node->domain ? "::" : "",
               printable(ctx, node->op_type), node->opset);
    missing_operator *entry = map_get(&self->by_title, title);
    if (!entry) {
        entry = NEW(ctx, missing_operator);
        *entry = (missing_operator){.title = title, .first = node};
        map_put(ctx, &self->by_title, title, entry);
        PUSH(ctx, self->missing, entry);
    }
    entry->uses++;
}

static void warn_of_newer_opset(surveyor *self, const source_node *node, const occ_schema *schema) {
    if (!schema->newest_opset || node->opset <= schema->newest_opset ||
        map_get(&self->warned_domains, node->domain))
        return;
    map_put(self->ctx, &self->warned_domains, node->domain, node);
    warn(self->ctx,
         "the model imports opset %d of %s, but its plugins know only up to %d; operators "
         "are taken to be unchanged since then",
         node->opset, *node->domain ? printable(self->ctx, node->domain) : "ai.onnx",
         schema->newest_opset);
}

static double survey_function(surveyor *self, function *callee) {
    if (callee->is_expanding)
        fail(self->ctx, "the function '%s' calls itself; ONNX does not allow recursion",
             printable(self->ctx, callee->name));
    if (callee->expanded_nodes == 0) {
        callee->is_expanding = true;
        callee->expanded_nodes = 1 + survey_graph(self, callee->body);
        EACH (fallback, callee->defaults)
            callee->expanded_nodes += fallback->graph ? survey_graph(self, fallback->graph) : 0;
        callee->is_expanding = false;
    }
    return callee->expanded_nodes;
}

static const char *extern_function_for(surveyor *self, const source_node *node) {
    EACH (option, *self->extern_ops) {
        operator_name wanted = split_operator_name(self->ctx, option->key);
        if (!strcmp(wanted.domain, node->domain) && !strcmp(wanted.name, node->op_type)) {
            map_put_pointer(self->ctx, &self->extern_ops_used, option, node);
            return option->value;
        }
    }
    return NULL;
}

/* ONNX Runtime takes a domain that it knows, and that is not imported, at its newest opset. */
static void choose_opset(surveyor *self, source_node *node) {
    int newest = newest_opset_of(self->plugins, node->domain, node->op_type);
    if (newest)
        node->opset = newest;
    else if (!node->callee && !node->extern_function)
        fail(self->ctx,
             "%s is in the domain '%s', for which the model imports no opset, and no plugin "
             "provides it\n"
             "hint: add the domain to the model's opset_import, and plugins with --plugin-dir DIR",
             source_label(self->ctx, node),
             *node->domain ? printable(self->ctx, node->domain) : "ai.onnx");
}

/* Gives the number of nodes once functions are expanded. */
static double survey_graph(surveyor *self, const occ_graph *graph) {
    if (++self->depth > DEEPEST_NESTING)
        fail(self->ctx, "functions and subgraphs nest deeper than the limit of %d",
             DEEPEST_NESTING);
    double count = 0;
    EACH (each, graph->nodes) {
        source_node *node = *each;
        node->extern_function = extern_function_for(self, node);
        if (node->lacks_opset)
            choose_opset(self, node);
        bool is_internal =
            !strcmp(node->domain, "onnxcc"); /* they trust the fusions that build them */
        const implementation *found =
            is_internal ? NULL
                        : find_operator(self->plugins, node->domain, node->op_type, node->opset);
        if (node->extern_function) {
            node->callee = NULL;
        } else if (found) {
            node->callee = NULL; /* a function only stands in for a plugin */
            warn_of_newer_opset(self, node, found->entry->schema);
        } else if (!node->callee) {
            note_missing(self, node);
        }
        count += node->callee ? survey_function(self, node->callee) : 1;
        EACH (setting, node->attributes)
            count += setting->graph ? survey_graph(self, setting->graph) : 0;
    }
    self->depth--;
    return count;
}

static int by_domain_and_title(const void *a, const void *b) {
    const missing_operator *first = *(missing_operator *const *)a,
                           *second = *(missing_operator *const *)b;
    int order = strcmp(first->first->domain, second->first->domain);
    return order ? order : strcmp(first->title, second->title);
}

static void describe_missing(surveyor *self, const missing_operator *entry, int width, text *out) {
    const source_node *node = entry->first;
    text_printf(out, "  %-*s    %s", width, entry->title,
                plural(self->ctx, entry->uses, "node", "nodes"));
    const char *name = node->name ? node->name : node->outputs.count ? node->output_names[0] : NULL;
    if (name)
        text_printf(out, "%s %s'%s'", entry->uses > 1 ? ", first" : ":",
                    node->name ? "" : "the one that makes ", printable(self->ctx, name));
    const char *elsewhere = other_opsets(self->plugins, node->domain, node->op_type, node->opset);
    if (elsewhere)
        text_printf(out, " (%s)", elsewhere);
    text_add(out, "\n");
}

static OCC_NORETURN void fail_with_missing(surveyor *self, const char *model_path) {
    qsort(self->missing.at, self->missing.count, sizeof(missing_operator *), by_domain_and_title);
    size_t width = 0;
    EACH (entry, self->missing)
        width = strlen((*entry)->title) > width ? strlen((*entry)->title) : width;
    text lines = {.ctx = self->ctx};
    EACH (entry, self->missing)
        describe_missing(self, *entry, (int)width, &lines);
    fail(self->ctx,
         "%s uses %s that no plugin provides\n%s"
         "hint: add plugins with --plugin-dir DIR; 'onnxcc ops' lists what is loaded",
         model_path, plural(self->ctx, (int64_t)self->missing.count, "operator", "operators"),
         text_string(&lines));
}

void survey_model(registry *plugins, const compile_options *options, const occ_graph *graph) {
    const char *model_path = options->model_path;
    surveyor self = {.ctx = plugins->ctx, .plugins = plugins, .extern_ops = &options->extern_ops};
    double nodes = survey_graph(&self, graph);
    EACH (option, options->extern_ops)
        if (!map_get_pointer(&self.extern_ops_used, option))
            report(self.ctx, "--extern-op names %s, which the model does not use",
                   printable(self.ctx, option->key));
    if (self.missing.count > 0)
        fail_with_missing(&self, model_path);
    if (self.extern_ops_used.count < options->extern_ops.count)
        give_up(self.ctx);
    if (nodes > MOST_NODES)
        fail(self.ctx,
             "%s has %.3g nodes once its functions are expanded, which passes the limit of %d",
             model_path, nodes, MOST_NODES);
}
