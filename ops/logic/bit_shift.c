#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bit_shift_element(occ_node *node, occ_expr *const in[]) {
    bool goes_right = occ_attr_choice(node, "direction", "LEFT|RIGHT");
    return occ_binary(goes_right ? OCC_SHIFT_RIGHT : OCC_SHIFT_LEFT, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_BitShift, .since = 11, .elementwise = bit_shift_element})
