/* The report as tables. */
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "tools/inspect/inspect.h"

static void print_ports(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    table rows = {.ctx = ctx, .alignments = "lllr"};
    for (size_t i = 0; i < port_count(facts->owner); i++) {
        const port *each = port_at(facts->owner, i);
        add_row(
            &rows, i < facts->owner->inputs.count ? "input" : "output", printable(ctx, each->name),
            format(ctx, "%s%s", occ_type_name(each->type), show_shape(facts->owner, each->shape)),
            show_size(ctx, bytes_at(&facts->sizes, each->value)));
    }
    text_add(out, "\nInterface\n");
    print_table(&rows, out);
}

static void print_operators(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    table rows = {.ctx = ctx, .alignments = "lrrl"};
    add_row(&rows, "operator", "opset", "nodes", "plugin");
    EACH (each, facts->operators) {
        const operator_use *use = *each;
        add_row(
            &rows,
            printable(ctx, format(ctx, "%s%s%s", use->domain, *use->domain ? "::" : "", use->name)),
            format(ctx, "%d", use->opset), format(ctx, "%lld", (long long)use->count),
            printable(ctx, use->plugin));
    }
    text_add(out, "\nOperators\n");
    print_table(&rows, out);
}

static void print_steps(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    table rows = {.ctx = ctx, .alignments = "rrrrllll"};
    add_row(&rows, "step", "flash", "RAM", "MACs", "operators", "kernel", "result", "nodes");
    for (size_t i = 0; i < facts->costs.count; i++) {
        const step_cost *cost = &facts->costs.at[i];
        const step_use *use = &facts->steps[i];
        add_row(&rows, format(ctx, "%zu", i),
                use->weight_bytes > 0 ? show_size(ctx, use->weight_bytes) : "",
                show_size(ctx, use->live_bytes),
                cost->multiply_adds > 0 ? show_amount(ctx, cost->multiply_adds) : "",
                format(ctx, "%s%s", cost->operators, cost->repeats ? " (in a loop)" : ""),
                printable(ctx, basename(use->plugin)), cost->result, show_nodes(ctx, cost));
    }
    text_add(out, "\nFused steps\n");
    print_table(&rows, out);
}

/* "20 Conv, 17 Relu, 1 Gemm", in the order in which they first come. */
static const char *count_operators(context *ctx, const taken_subgraph *part) {
    map counts = {0};
    LIST(const char *) names = {0};
    EACH (node, part->nodes) {
        size_t *count = map_get(&counts, (*node)->op_type);
        if (!count) {
            map_put(ctx, &counts, (*node)->op_type, count = NEW(ctx, size_t));
            PUSH(ctx, names, (*node)->op_type);
        }
        ++*count;
    }
    text out = {.ctx = ctx};
    EACH (name, names)
        text_printf(&out, "%s%zu %s", out.length ? ", " : "", *(size_t *)map_get(&counts, *name),
                    printable(ctx, *name));
    return text_string(&out);
}

static void print_subgraphs(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    if (facts->owner->subgraphs.count == 0)
        return;
    table rows = {.ctx = ctx, .alignments = "llrlll"};
    add_row(&rows, "subgraph", "plugin", "nodes", "first", "last", "operators");
    EACH (part, facts->owner->subgraphs)
        add_row(&rows, part->whole->name, printable(ctx, basename(part->whole->provider)),
                format(ctx, "%zu", part->nodes.count),
                printable(ctx, occ_node_name(part->nodes.at[0])),
                printable(ctx, occ_node_name(part->nodes.at[part->nodes.count - 1])),
                count_operators(ctx, part));
    text_add(out, "\nTaken by accelerators\n");
    print_table(&rows, out);
}

static void print_stream(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    const program *owner = facts->owner;
    if (!owner->stream.stride)
        return;
    table rows = {.ctx = ctx, .alignments = "lrrr"};
    add_row(&rows, "output", "steps in a stride", "delay", "receptive field");
    EACH (each, owner->outputs) {
        port_signal timing = each->signal;
        if (timing.rate)
            add_row(&rows, printable(ctx, each->name), format(ctx, "%lld", (long long)timing.rate),
                    format(ctx, "%lld", (long long)timing.delay),
                    isinf(timing.receptive_field) ? "all the past"
                                                  : format(ctx, "%.0f", timing.receptive_field));
    }
    text_printf(out, "\nStream, with a stride of %s\n",
                plural(ctx, owner->stream.stride, "input step", "input steps"));
    print_table(&rows, out);
    rows = (table){.ctx = ctx, .alignments = "rrll"};
    add_row(&rows, "steps", "RAM", "tensor", "made by");
    EACH (each, owner->stream.histories)
        add_row(&rows, each->steps ? format(ctx, "%lld", (long long)each->steps) : "",
                show_size(ctx, (double)fixed_bytes(each->stored)),
                printable(ctx, each->stored->name), node_label(each->node));
    text_add(out, "\nHistories\n");
    print_table(&rows, out);
}

static void add_total(table *rows, const char *label, double bytes) {
    add_row(rows, label, format(rows->ctx, "%.0f", bytes),
            bytes < 1000 ? "bytes" : format(rows->ctx, "bytes (%s)", show_size(rows->ctx, bytes)));
}

static void print_totals(const inspection *facts, text *out) {
    context *ctx = facts->ctx;
    bool has_loop = false;
    EACH (cost, facts->costs)
        has_loop |= cost->repeats;
    table rows = {.ctx = ctx, .alignments = "lrl"};
    add_total(&rows, "flash for weights", facts->weight_bytes);
    add_total(&rows, "RAM for the workspace", facts->workspace_bytes);
    add_total(&rows, "RAM for inputs and outputs", facts->port_bytes);
    add_row(&rows, "multiply-accumulates", format(ctx, "%.0f", facts->multiply_adds),
            has_loop ? "with one turn of each loop" : "");
    text_add(out, "\nTotals\n");
    print_table(&rows, out);
}

const char *inspection_as_text(const inspection *facts) {
    text out = {.ctx = facts->ctx};
    const char *sizes = show_sizes(&facts->sizes);
    text_printf(&out, "%s, for target %s%s%s\n",
                printable(facts->ctx, facts->owner->options->model_path),
                facts->owner->target->name, *sizes ? " at " : "", sizes);
    print_ports(facts, &out);
    print_operators(facts, &out);
    print_subgraphs(facts, &out);
    print_steps(facts, &out);
    print_stream(facts, &out);
    print_totals(facts, &out);
    return text_string(&out);
}
