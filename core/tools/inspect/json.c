/* The report as JSON, and as the page that draws that. */
#include "base/json.h"

#include <math.h>
#include <string.h>

#include "base/output.h"
#include "page.html.h"
#include "tools/inspect/inspect.h"

static void add_numbers(context *ctx, json_t *array, const number_list *numbers) {
    EACH (number, *numbers)
        json_push(ctx, array, json_integer((json_int_t)*number));
}

static void add_ports(const inspection *facts, json_t *array, const port_list *ports) {
    context *ctx = facts->ctx;
    EACH (each, *ports) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "name", json_text(ctx, each->name));
        json_put(ctx, row, "type", json_string(occ_type_name(each->type)));
        json_t *shape = json_put(ctx, row, "shape", json_array());
        for (int axis = 0; axis < each->shape.rank; axis++) {
            occ_expr *size = each->shape.at[axis];
            json_push(ctx, shape,
                      size->kind == EXPR_CONSTANT ? json_integer(size->low)
                                                  : json_text(ctx, occ_show(size)));
        }
        json_put(ctx, row, "bytes", json_count(bytes_at(&facts->sizes, each->value)));
        port_signal timing = each->signal;
        if (!timing.rate)
            continue;
        json_put(ctx, row, "time_axis", json_integer(timing.axis));
        json_put(ctx, row, "steps_in_stride", json_integer(timing.rate));
        json_put(ctx, row, "delay", json_integer(timing.delay));
        json_put(ctx, row, "receptive_field",
                 isinf(timing.receptive_field) ? json_null() : json_count(timing.receptive_field));
    }
}

static void add_dims(const inspection *facts, json_t *object) {
    EACH (size, facts->owner->symbols)
        if ((*size)->kind == SYMBOL_INPUT)
            json_put(facts->ctx, object, (*size)->name,
                     json_count(size_at(&facts->sizes, (*size)->expr)));
}

static void add_operators(const inspection *facts, json_t *array) {
    context *ctx = facts->ctx;
    EACH (use, facts->operators) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "domain", json_text(ctx, (*use)->domain));
        json_put(ctx, row, "name", json_text(ctx, (*use)->name));
        json_put(ctx, row, "plugin", json_text(ctx, (*use)->plugin));
        json_put(ctx, row, "opset", json_integer((*use)->opset));
        json_put(ctx, row, "nodes", json_integer((*use)->count));
    }
}

static void add_subgraphs(const inspection *facts, json_t *array) {
    context *ctx = facts->ctx;
    EACH (part, facts->owner->subgraphs) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "name", json_text(ctx, part->whole->name));
        json_put(ctx, row, "accelerator", json_text(ctx, part->whole->op_type));
        json_put(ctx, row, "plugin", json_text(ctx, part->whole->provider));
        json_t *nodes = json_put(ctx, row, "nodes", json_array());
        EACH (node, part->nodes)
            json_push(ctx, nodes, json_text(ctx, occ_node_name(*node)));
    }
}

static void add_steps(const inspection *facts, json_t *array) {
    context *ctx = facts->ctx;
    for (size_t i = 0; i < facts->costs.count; i++) {
        const step_cost *cost = &facts->costs.at[i];
        const step_use *use = &facts->steps[i];
        json_t *row = json_push(ctx, array, json_object());
        add_json_of_step(ctx, row, cost);
        json_put(ctx, row, "plugin", json_text(ctx, use->plugin));
        json_put(ctx, row, "macs", json_count(cost->multiply_adds));
        json_put(ctx, row, "weight_bytes", json_count(use->weight_bytes));
        json_put(ctx, row, "live_bytes", json_count(use->live_bytes));
        json_put(ctx, row, "in_loop", json_boolean(cost->repeats));
        add_numbers(ctx, json_put(ctx, row, "sources", json_array()), &use->sources);
        add_numbers(ctx, json_put(ctx, row, "ports", json_array()), &use->ports);
    }
}

static void add_buffers(const inspection *facts, json_t *array) {
    context *ctx = facts->ctx;
    EACH (use, facts->buffers) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "name", json_text(ctx, use->name));
        json_put(ctx, row, "type", json_text(ctx, use->type));
        json_put(ctx, row, "offset", json_count(use->offset));
        json_put(ctx, row, "bytes", json_count(use->bytes));
        json_put(ctx, row, "first", json_integer((json_int_t)use->first));
        json_put(ctx, row, "last", json_integer((json_int_t)use->last));
    }
}

static void add_histories(const inspection *facts, json_t *array) {
    context *ctx = facts->ctx;
    EACH (each, facts->owner->stream.histories) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "name", json_text(ctx, each->stored->name));
        json_put(ctx, row, "node", json_text(ctx, node_label(each->node)));
        json_put(ctx, row, "steps", json_integer(each->steps));
        json_put(ctx, row, "bytes", json_count((double)fixed_bytes(each->stored)));
    }
}

const char *inspection_as_json(const inspection *facts) {
    context *ctx = facts->ctx;
    const program *owner = facts->owner;
    json_t *root = json_root(ctx, json_object());
    json_put(ctx, root, "model", json_text(ctx, basename(owner->options->model_path)));
    json_put(ctx, root, "target", json_text(ctx, owner->target->name));
    json_put(ctx, root, "weight_bytes", json_count(facts->weight_bytes));
    json_put(ctx, root, "workspace_bytes", json_count(facts->workspace_bytes));
    json_put(ctx, root, "port_bytes", json_count(facts->port_bytes));
    json_put(ctx, root, "macs", json_count(facts->multiply_adds));
    add_dims(facts, json_put(ctx, root, "dims", json_object()));
    add_ports(facts, json_put(ctx, root, "inputs", json_array()), &owner->inputs);
    add_ports(facts, json_put(ctx, root, "outputs", json_array()), &owner->outputs);
    add_operators(facts, json_put(ctx, root, "operators", json_array()));
    add_subgraphs(facts, json_put(ctx, root, "subgraphs", json_array()));
    add_steps(facts, json_put(ctx, root, "steps", json_array()));
    add_buffers(facts, json_put(ctx, root, "buffers", json_array()));
    if (owner->stream.stride)
        add_histories(facts, json_put(ctx, root, "histories", json_array()));
    return json_print(ctx, root);
}

void write_inspection_page(const inspection *facts, const char *path) {
    static const char marker[] = "@REPORT@";
    const char *place = strstr(page_html, marker);
    text page = {.ctx = facts->ctx};
    text_add_bytes(&page, page_html, (size_t)(place - page_html));
    /* With no '<', a model's text cannot end the script that holds it. */
    for (const char *c = inspection_as_json(facts); *c; c++)
        text_add(&page, *c == '<' ? "\\u003c" : (char[]){*c, '\0'});
    text_add(&page, place + strlen(marker));
    output_file *file = text_output(facts->ctx, path, text_string(&page));
    commit_outputs(&file, 1);
}
