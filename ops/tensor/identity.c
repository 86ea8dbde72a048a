#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void identity(occ_node *node) {
    occ_set_output(node, 0, occ_input(node, 0));
}

OCC_PLUGIN({.schema = &onnx_Identity, .since = 1, .define = identity})
