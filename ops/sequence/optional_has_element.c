#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void optional_has_element(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_set_output(
        node, 0,
        occ_fill(node, (occ_shape){0}, x ? occ_is_present(x) : occ_integer(node, OCC_BOOL, false)));
}

OCC_PLUGIN({.schema = &onnx_OptionalHasElement, .since = 15, .define = optional_has_element})
