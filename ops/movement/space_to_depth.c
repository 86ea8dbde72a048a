#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void space_to_depth(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_rank(node, "input", x, 4);
    occ_expr *block = size_attribute(node, "blocksize", 1), *batch = occ_dim(x, 0),
             *channels = occ_dim(x, 1);
    occ_expr *height = exact_quotient(node, "the height", occ_dim(x, 2), "blocksize", block);
    occ_expr *width = exact_quotient(node, "the width", occ_dim(x, 3), "blocksize", block);
    static const int orders[][6] = {{0, 3, 5, 1, 2, 4}, {0, 1, 3, 5, 2, 4}};
    occ_value *blocks =
        occ_reshaped(node, x, OCC_AXES(batch, channels, height, block, width, block));
    blocks = occ_transposed(node, blocks, orders[occ_attr_choice(node, "mode", "DCR|CRD")]);
    occ_set_output(
        node, 0,
        occ_reshaped(node, blocks,
                     OCC_AXES(batch, occ_mul(channels, occ_mul(block, block)), height, width)));
}

OCC_PLUGIN({.schema = &onnx_SpaceToDepth, .since = 1, .define = space_to_depth})
