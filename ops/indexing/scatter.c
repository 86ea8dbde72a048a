#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The earlier name of ScatterElements. */
static void scatter(occ_node *node) {
    const char *op =
        occ_format(node, "ScatterElements<axis = %lld>", (long long)occ_attr_int(node, "axis"));
    occ_set_output(
        node, 0,
        occ_build(node, op, 11, occ_input(node, 0), occ_input(node, 1), occ_input(node, 2)));
}

OCC_PLUGIN({.schema = &onnx_Scatter, .since = 9, .define = scatter})
