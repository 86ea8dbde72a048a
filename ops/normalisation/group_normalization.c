#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void group_normalization(occ_node *node) {
    check_precision(node, "stash_type");
    occ_value *x = widened(node, occ_input(node, 0));
    occ_shape shape = occ_shape_of(x);
    occ_expr *groups = occ_size(node, occ_attr_int(node, "num_groups")), *channels = occ_dim(x, 1);
    occ_require(
        node,
        occ_and(occ_less(occ_size(node, 0), groups), occ_equals(occ_mod(channels, groups), 0)),
        "num_groups is %s, which does not divide the channels of input %s", occ_show(groups),
        occ_describe(occ_input(node, 0)));
    occ_shape split = OCC_AXES(shape.at[0], groups, occ_div(channels, groups));
    occ_value *grouped = occ_reshaped(node, x, occ_join(split, occ_part(shape, 2, shape.rank)));
    occ_value *y = standardised(
        node, grouped,
        moments_of(node, grouped, axis_range(node, 2, shape.rank + 1, shape.rank + 1)));

    occ_value *parameters[2];
    for (int i = 0; i < 2; i++) {
        occ_value *given = occ_input(node, 1 + i);
        if (occ_opset(node) < 21) { /* there was one for each group */
            check_shape(node, i ? "bias" : "scale", given, OCC_AXES(groups));
            occ_index at = occ_index_over(node, OCC_AXES(channels));
            given =
                occ_formula(node, at, occ_load(given, OCC_AXES(occ_div(at.at[0], split.at[2]))));
        }
        parameters[i] = channel_parameter(node, given, OCC_AXES(channels), x);
    }
    set_normalised(node, occ_reshaped(node, y, shape), parameters[0], parameters[1]);
}

OCC_PLUGIN({.schema = &onnx_GroupNormalization, .since = 18, .define = group_normalization})
