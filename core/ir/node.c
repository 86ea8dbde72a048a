/* A node's operands and results, and the messages that name it. */
#include <onnxcc/plugin.h>

#include "ir/program.h"

static const char *operator_label(const occ_node *node) {
    context *ctx = node->program->ctx;
    return format(ctx, "%s%s%s, opset %d", printable(ctx, node->domain), *node->domain ? "::" : "",
                  printable(ctx, node->op_type), node->opset);
}

const char *node_label(const occ_node *node) {
    context *ctx = node->program->ctx;
    if (!node->op_type)
        return node->name;
    if (!node->output_names && node->parent)
        return node_label(node->parent);
    const char *label = "a node";
    if (node->name)
        label = format(ctx, "node '%s'", printable(ctx, node->name));
    else if (node->output_names && node->output_count > 0)
        label = format(ctx, "the node that makes '%s'", printable(ctx, node->output_names[0]));
    label = format(ctx, "%s (%s)", label, operator_label(node));
    return node->parent ? format(ctx, "%s in %s", label, node_label(node->parent)) : label;
}

void occ_refuse(occ_node *node, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, node->program->ctx, pattern);
    fail(node->program->ctx, "%s: %s", node_label(node), message);
}

void occ_decline(occ_node *node, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, node->program->ctx, pattern);
    node->declined = true;
    occ_refuse(node, "%s", message);
}

void refuse_current(program *owner, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, owner->ctx, pattern);
    if (owner->current_node)
        occ_refuse(owner->current_node, "%s", message);
    fail(owner->ctx, "%s", message);
}

void occ_warn(occ_node *node, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, node->program->ctx, pattern);
    warn(node->program->ctx, "%s: %s", node_label(node), message);
}

occ_node *stand_in_node(program *owner, const char *label) {
    occ_node *node = NEW(owner->ctx, occ_node);
    *node = (occ_node){.program = owner, .name = label, .domain = ""};
    return node;
}

const char *occ_op_type(const occ_node *node) {
    return node->op_type;
}

int occ_opset(const occ_node *node) {
    return node->opset;
}

void make_unique(occ_node *node) {
    for (; node && !node->is_unique; node = node->parent)
        node->is_unique = true;
}

uint32_t occ_fresh_number(occ_node *node) {
    make_unique(node);
    return ++node->program->fresh_numbers;
}

occ_expr *occ_run_seed(occ_node *node) {
    program *owner = node->program;
    make_unique(node);
    if (!owner->seed) {
        owner->seed = new_value(owner, OCC_UINT64, OCC_NO_AXES);
        owner->seed->storage = STORED_IN_SEED;
        owner->seed->name = "seed";
    }
    return occ_load(owner->seed, OCC_NO_AXES);
}

int occ_input_count(const occ_node *node) {
    return node->input_count;
}

occ_value *occ_input(const occ_node *node, int position) {
    return position >= 0 && position < node->input_count ? current_version(node->inputs[position])
                                                         : NULL;
}

int occ_output_count(const occ_node *node) {
    return node->output_count;
}

bool occ_wants_output(const occ_node *node, int position) {
    return position >= 0 && position < node->output_count &&
           (!node->output_names || *node->output_names[position]);
}

occ_value *occ_output(const occ_node *node, int position) {
    return occ_wants_output(node, position) ? current_version(node->outputs[position]) : NULL;
}

void occ_set_output(occ_node *node, int position, occ_value *y) {
    if (occ_wants_output(node, position))
        node->outputs[position] = y;
}

void *occ_allocate(occ_node *node, size_t count, size_t size) {
    return allocate(node->program->ctx, count, size);
}

const char *occ_format(occ_node *node, const char *pattern, ...) {
    const char *string;
    FORMAT_ARGUMENTS(string, node->program->ctx, pattern);
    return string;
}

const char *occ_plural(occ_node *node, int64_t count, const char *one, const char *many) {
    return plural(node->program->ctx, count, one, many);
}

const occ_target *occ_target_of(const occ_node *node) {
    return node->program->target;
}

int64_t occ_tensor_limit(const occ_node *node) {
    return node->program->tensor_limit;
}

occ_type occ_precision(const occ_node *node) {
    return node->program->options->allows_bfloat16 ? OCC_BFLOAT16 : OCC_FLOAT;
}

int occ_threads(const occ_node *node) {
    return node->program->options->threads;
}

occ_expr *occ_worker(occ_node *node) {
    program *owner = node->program;
    if (!owner->worker)
        owner->worker = new_index(occ_size(node, occ_threads(node)));
    return owner->worker;
}

occ_expr *occ_worker_count(occ_node *node) {
    program *owner = node->program;
    if (!owner->worker_count)
        owner->worker_count =
            owner->options->counts_threads
                ? new_symbol(owner, SYMBOL_THREADS, "threads", 1, occ_threads(node))->expr
                : occ_size(node, occ_threads(node));
    return owner->worker_count;
}

occ_node *occ_stated_node(occ_node *node) {
    while (!node->output_names && node->parent)
        node = node->parent;
    return node;
}

const char *occ_node_name(const occ_node *node) {
    node = occ_stated_node((occ_node *)node);
    return node->name ? node->name : node->output_count > 0 ? node->output_names[0] : "";
}

const char *occ_domain(const occ_node *node) {
    return node->domain;
}

const char *occ_value_name(const occ_value *x) {
    return x->name ? x->name : "";
}
