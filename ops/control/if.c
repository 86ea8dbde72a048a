#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void choose_branch(occ_node *node) {
    const occ_graph *yes = occ_attr_graph(node, "then_branch"),
                    *no = occ_attr_graph(node, "else_branch");
    int count = occ_output_count(node);
    if (occ_graph_output_count(yes) != count)
        occ_refuse(node, "has %s, but then_branch has %d",
                   occ_plural(node, count, "output", "outputs"), occ_graph_output_count(yes));
    occ_value **outputs = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    occ_branch(node, occ_scalar(node, occ_input(node, 0)), yes, no, outputs);
    for (int i = 0; i < count; i++)
        occ_set_output(node, i, outputs[i]);
}

OCC_PLUGIN({.schema = &onnx_If, .since = 1, .define = choose_branch})
