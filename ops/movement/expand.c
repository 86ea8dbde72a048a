#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void expand(occ_node *node) {
    occ_value *x = occ_input(node, 0), *sizes = as_list(node, occ_input(node, 1));
    occ_index at =
        occ_index_over(node, occ_broadcast_shapes(node, occ_shape_of(x), sizes_in(node, sizes)));
    occ_set_output(node, 0, occ_formula(node, at, occ_load_broadcast(x, at)));
}

OCC_PLUGIN({.schema = &onnx_Expand, .since = 8, .define = expand})
