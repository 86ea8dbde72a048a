/* The report as JSON, and as the page that draws that. */
#include "base/json.h"

#include <string.h>

#include "base/output.h"
#include "page.html.h"
#include "tools/inspect/inspect.h"

/* `before` ends with the member's name, or the bracket or comma ahead of an item. */
static void add_string(text *out, const char *before, const char *string) {
    text_add(out, before);
    text_add_json_string(out, string);
}

static void add_numbers(text *out, const char *key, const number_list *numbers) {
    text_printf(out, ", \"%s\": [", key);
    for (size_t i = 0; i < numbers->count; i++)
        text_printf(out, "%s%zu", i ? ", " : "", numbers->at[i]);
    text_add(out, "]");
}

static const char *item_start(size_t position) {
    return position ? ",\n  {" : "\n  {";
}

static void add_ports(const inspection *facts, text *out, const char *key, const port_list *ports) {
    text_printf(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < ports->count; i++) {
        const port *each = &ports->at[i];
        text_add(out, item_start(i));
        add_string(out, "\"name\": ", each->name);
        text_printf(out, ", \"type\": \"%s\", \"shape\": [", occ_type_name(each->type));
        for (int axis = 0; axis < each->shape.rank; axis++) {
            occ_expr *size = each->shape.at[axis];
            if (size->kind == EXPR_CONSTANT)
                text_printf(out, "%s%lld", axis ? ", " : "", (long long)size->low);
            else
                add_string(out, axis ? ", " : "", occ_show(size));
        }
        text_printf(out, "], \"bytes\": %.0f}", bytes_at(&facts->sizes, each->value));
    }
    text_add(out, "]");
}

static void add_dims(const inspection *facts, text *out) {
    const char *separator = "";
    text_add(out, ",\n \"dims\": {");
    EACH (size, facts->owner->symbols) {
        if ((*size)->kind != SYMBOL_INPUT)
            continue;
        add_string(out, separator, (*size)->name);
        text_printf(out, ": %.0f", size_at(&facts->sizes, (*size)->expr));
        separator = ", ";
    }
    text_add(out, "}");
}

static void add_operators(const inspection *facts, text *out) {
    text_add(out, ",\n \"operators\": [");
    for (size_t i = 0; i < facts->operators.count; i++) {
        const operator_use *use = facts->operators.at[i];
        text_add(out, item_start(i));
        add_string(out, "\"domain\": ", use->domain);
        add_string(out, ", \"name\": ", use->name);
        add_string(out, ", \"plugin\": ", use->plugin);
        text_printf(out, ", \"opset\": %d, \"nodes\": %lld}", use->opset, (long long)use->count);
    }
    text_add(out, "]");
}

static void add_steps(const inspection *facts, text *out) {
    text_add(out, ",\n \"steps\": [");
    for (size_t i = 0; i < facts->costs.count; i++) {
        const step_cost *cost = &facts->costs.at[i];
        const step_use *use = &facts->steps[i];
        text_add(out, item_start(i));
        add_json_of_step(out, cost);
        add_string(out, ", \"plugin\": ", use->plugin);
        text_printf(
            out, ", \"macs\": %.0f, \"weight_bytes\": %.0f, \"live_bytes\": %.0f, \"in_loop\": %s",
            cost->multiply_adds, use->weight_bytes, use->live_bytes,
            cost->repeats ? "true" : "false");
        add_numbers(out, "sources", &use->sources);
        add_numbers(out, "ports", &use->ports);
        text_add(out, "}");
    }
    text_add(out, "]");
}

static void add_buffers(const inspection *facts, text *out) {
    text_add(out, ",\n \"buffers\": [");
    for (size_t i = 0; i < facts->buffers.count; i++) {
        const buffer_use *use = &facts->buffers.at[i];
        text_add(out, item_start(i));
        add_string(out, "\"name\": ", use->name);
        add_string(out, ", \"type\": ", use->type);
        text_printf(out, ", \"offset\": %.0f, \"bytes\": %.0f, \"first\": %zu, \"last\": %zu}",
                    use->offset, use->bytes, use->first, use->last);
    }
    text_add(out, "]");
}

const char *inspection_as_json(const inspection *facts) {
    text out = {.ctx = facts->ctx};
    add_string(&out, "{\"model\": ", basename(facts->owner->options->model_path));
    add_string(&out, ", \"target\": ", facts->owner->target->name);
    text_printf(&out,
                ",\n \"weight_bytes\": %.0f, \"workspace_bytes\": %.0f, \"port_bytes\": %.0f, "
                "\"macs\": %.0f",
                facts->weight_bytes, facts->workspace_bytes, facts->port_bytes,
                facts->multiply_adds);
    add_dims(facts, &out);
    add_ports(facts, &out, "inputs", &facts->owner->inputs);
    add_ports(facts, &out, "outputs", &facts->owner->outputs);
    add_operators(facts, &out);
    add_steps(facts, &out);
    add_buffers(facts, &out);
    text_add(&out, "}\n");
    return text_string(&out);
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
