#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void optional_get_element(occ_node *node) {
    occ_set_output(node, 0, occ_content(node, occ_input(node, 0)));
}

OCC_PLUGIN({.schema = &onnx_OptionalGetElement, .since = 15, .define = optional_get_element})
