#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void depth_to_space(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_rank(node, "input", x, 4);
    occ_expr *block = size_attribute(node, "blocksize", 1), *area = occ_mul(block, block);
    occ_expr *channels =
        exact_quotient(node, "the number of channels", occ_dim(x, 1), "blocksize squared", area);
    occ_index at =
        occ_index_over(node, OCC_AXES(occ_dim(x, 0), channels, occ_mul(occ_dim(x, 2), block),
                                      occ_mul(occ_dim(x, 3), block)));
    occ_expr *place = occ_add(occ_mul(occ_mod(at.at[2], block), block), occ_mod(at.at[3], block));
    occ_expr *channel = occ_attr_choice(node, "mode", "DCR|CRD")
                            ? occ_add(occ_mul(at.at[1], area), place)
                            : occ_add(occ_mul(place, channels), at.at[1]);
    occ_index from =
        OCC_AXES(at.at[0], channel, occ_div(at.at[2], block), occ_div(at.at[3], block));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, from)));
}

OCC_PLUGIN({.schema = &onnx_DepthToSpace, .since = 1, .define = depth_to_space})
