#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void size(occ_node *node) {
    occ_set_output(node, 0, occ_fill(node, (occ_shape){0}, occ_count(occ_input(node, 0))));
}

OCC_PLUGIN({.schema = &onnx_Size, .since = 1, .define = size})
