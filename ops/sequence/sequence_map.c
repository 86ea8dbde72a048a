#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/items.h"

static occ_value **apply_body(occ_node *node, occ_expr *position) {
    occ_value **inputs = occ_allocate(node, (size_t)occ_input_count(node), sizeof(occ_value *));
    occ_value **outputs = occ_allocate(node, (size_t)occ_output_count(node), sizeof(occ_value *));
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *x = occ_input(node, i);
        inputs[i] = occ_form_of(x) == OCC_SEQUENCE ? occ_sequence_item(node, x, position) : x;
    }
    occ_expand(node, occ_attr_graph(node, "body"), inputs, outputs);
    return outputs;
}

static void map_item(occ_node *node, occ_expr *position, occ_value *results[]) {
    occ_value **outputs = apply_body(node, position);
    for (int i = 0; i < occ_output_count(node); i++)
        results[i] = appended(node, results[i], outputs[i]);
}

static void sequence_map(occ_node *node) {
    const occ_graph *body = occ_attr_graph(node, "body");
    int count = occ_output_count(node);
    if (occ_graph_input_count(body) != occ_input_count(node) ||
        occ_graph_output_count(body) != count)
        occ_refuse(node, "body must have as many inputs and outputs as the node");
    occ_expr *length = occ_sequence_length(occ_input(node, 0));
    for (int i = 1; i < occ_input_count(node); i++)
        if (occ_form_of(occ_input(node, i)) == OCC_SEQUENCE)
            length = occ_same(node, length, occ_sequence_length(occ_input(node, i)),
                              "its sequences differ in length");
    occ_value **results = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++) {
        occ_type declared = occ_graph_output_type(body, i);
        results[i] =
            occ_sequence(node, declared ? declared : occ_type_of(occ_input(node, 0)), 0, NULL);
    }
    for_each_item(node, length, map_item, count, results);
    for (int i = 0; i < count; i++)
        occ_set_output(node, i, results[i]);
}

OCC_PLUGIN({.schema = &onnx_SequenceMap, .since = 17, .define = sequence_map})
