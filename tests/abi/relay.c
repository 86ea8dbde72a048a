/* An accelerator that does its nodes' work by building them again. All that it reads and all that
 * it gives pass through one call each, so the steps around it must really be in order. */
#include <string.h>

#include <onnxcc/kit/layers.h>

#include "relay_kernel.h"

static bool is_listed(occ_node *node, const char *option) {
    return strstr(occ_format(node, ",%s,", occ_option_text(node, option)),
                  occ_format(node, ",%s,", occ_op_type(node)));
}

static bool claims_layer(occ_node *node) {
    return is_listed(node, "relay.ops");
}

static bool claims_stated(occ_node *node) {
    return is_listed(node, "relay.stated");
}

static occ_value **relayed(occ_node *whole, occ_arg *kept, int count, occ_value *const from[]) {
    occ_value **to = occ_allocate(whole, (size_t)count, sizeof(occ_value *));
    occ_expr **bytes = occ_allocate(whole, (size_t)count, sizeof(occ_expr *));
    for (int i = 0; i < count; i++) {
        to[i] = occ_tensor(whole, occ_type_of(from[i]), occ_shape_of(from[i]));
        bytes[i] = occ_times(occ_count(from[i]), occ_type_bits(occ_type_of(from[i])) / 8);
    }
    occ_call(whole, &relay_kernel, kept, occ_writes_each(whole, count, to),
             occ_reads_each(whole, count, from),
             occ_reads(occ_vector(whole, OCC_INT64, count, bytes)),
             occ_pass(occ_size(whole, count)),
             occ_pass(occ_size(whole, occ_option_number(whole, "relay.most_calls"))));
    return to;
}

static void tell_of(occ_node *whole, occ_node *node) {
    occ_node *stated = occ_stated_node(node);
    const char *words =
        occ_format(whole, "%s is '%s' %s from '%s'", occ_node_name(node), occ_domain(node),
                   occ_op_type(stated), occ_value_name(occ_input(stated, 0)));
    for (int i = 0; occ_attr_name(stated, i); i++)
        words = occ_format(whole, "%s, %s: %s", words, occ_attr_name(stated, i),
                           occ_attr_kind(stated, occ_attr_name(stated, i)));
    if (occ_is_op(node, CONV_LAYER) && occ_type_of(occ_input(node, 1)) == OCC_INT8)
        words = occ_format(whole, "%s, of codes", words);
    occ_warn(whole, "%s", words);
}

enum { MOST = 256 };
typedef struct {
    occ_value *old[MOST], *fresh[MOST];
    int count;
} twins;

static occ_value *twin_of(const twins *known, occ_value *x) {
    for (int i = 0; i < known->count; i++)
        if (known->old[i] == x)
            return known->fresh[i];
    return x;
}

static void build_again(twins *known, occ_node *node) {
    occ_value *inputs[MOST];
    for (int i = 0; i < occ_input_count(node); i++)
        inputs[i] = twin_of(known, occ_input(node, i));
    occ_node *again = occ_rebuild_node(node, "", occ_input_count(node), inputs);
    for (int i = 0; i < occ_output_count(node); i++) {
        known->old[known->count] = occ_output(node, i);
        known->fresh[known->count] = occ_output(again, i);
        known->count += occ_wants_output(node, i);
    }
}

static void define(const occ_subgraph *part) {
    occ_node *whole = part->whole;
    const char *mode = occ_option_text(whole, "relay.mode");
    occ_arg *kept = occ_pass_kept(whole, relay_kept, &relay_release_kernel);
    twins known = {.count = occ_input_count(whole)};
    for (int i = 0; i < known.count; i++)
        known.old[i] = occ_input(whole, i);
    memcpy(known.fresh, relayed(whole, kept, known.count, known.old),
           (size_t)known.count * sizeof(occ_value *));
    for (int i = 0; i < part->node_count; i++) {
        if (!strcmp(mode, "tell"))
            tell_of(whole, part->nodes[i]);
        if (strcmp(mode, "cheat") != 0)
            build_again(&known, part->nodes[i]);
    }
    if (!strcmp(mode, "fussy") && part->node_count % 2)
        occ_decline(whole, "it is odd");

    occ_value *results[MOST];
    for (int i = 0; i < occ_output_count(whole); i++)
        results[i] = twin_of(&known, part->outputs[i]);
    occ_value **outputs = relayed(whole, kept, occ_output_count(whole), results);
    for (int i = 0; i < occ_output_count(whole) && strcmp(mode, "forget") != 0; i++)
        occ_set_output(whole, i, outputs[i]);
}

static const occ_accelerator accelerators[] = {
    {.name = "relay", .about = "for tests", .claims = claims_layer, .define = define},
    {.name = "early", .claims = claims_stated, .define = define, .takes_stated_nodes = true},
    {0}};

static const occ_option options[] = {
    {.name = "relay.ops", .about = "with commas"},
    {.name = "relay.stated"},
    {.name = "relay.mode"},
    {"relay.most_calls", OCC_NUMBER_OPTION, "1K", "before it fails"},
    {0}};

OCC_MODULE(.accelerators = accelerators, .options = options)
