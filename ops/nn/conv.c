#include <onnxcc/plugin.h>

#include "common/window.h"
#include "schemas.h"

static void conv(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *bias = occ_input(node, 2);
    window shape = conv_window(node, x, weights, bias);
    occ_expr *filters = occ_dim(weights, 0), *depth = occ_dim(weights, 1);
    occ_index at = occ_index_over(node, occ_join(OCC_AXES(occ_dim(x, 0), filters), shape.output));
    occ_expr *filter = at.at[1], *within_group = occ_index_over(node, OCC_AXES(depth)).at[0];
    occ_expr *group =
        occ_div(filter, occ_div(filters, occ_size(node, occ_attr_int(node, "group"))));
    occ_expr *channel = occ_add(occ_mul(group, depth), within_group);

    window_taps taps = taps_inside(node, &shape, occ_part(at, 2, at.rank));
    occ_expr *product =
        occ_mul(occ_load(x, occ_join(OCC_AXES(at.at[0], channel), taps.source)),
                occ_load(weights, occ_join(OCC_AXES(filter, within_group), taps.tap)));
    occ_expr *sum = occ_sum(occ_join(OCC_AXES(within_group), taps.over), product);
    occ_set_output(
        node, 0,
        occ_formula(node, at, bias ? occ_add(sum, occ_load(bias, OCC_AXES(filter))) : sum));
}

OCC_PLUGIN({.schema = &onnx_Conv, .since = 1, .define = conv})
