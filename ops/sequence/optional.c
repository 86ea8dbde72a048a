#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void optional(occ_node *node) {
    occ_value *content = occ_input(node, 0);
    occ_set_output(node, 0,
                   content ? occ_optional(node, content) : occ_empty_optional(node, "type"));
}

OCC_PLUGIN({.schema = &onnx_Optional, .since = 15, .define = optional})
