#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void center_crop_pad(occ_node *node) {
    occ_value *x = occ_input(node, 0), *axes = occ_attr_constant(node, "axes");
    occ_shape sizes = sizes_in(node, occ_input(node, 1));
    if (!axes && sizes.rank != occ_rank(x))
        occ_refuse(node, "shape has %s, but input %s has %d",
                   occ_plural(node, sizes.rank, "axis", "axes"), occ_describe(x), occ_rank(x));
    occ_shape shape = spread_over_axes(node, axes, sizes, "shape", occ_shape_of(x));

    occ_index at = occ_index_over(node, shape), from = at;
    occ_expr *inside = occ_integer(node, OCC_BOOL, 1), *zero = occ_size(node, 0),
             *two = occ_size(node, 2);
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_expr *excess = occ_sub(occ_dim(x, axis), shape.at[axis]);
        occ_expr *cropped = occ_div(occ_max(excess, zero), two),
                 *padded = occ_div(occ_max(occ_neg(excess), zero), two);
        from.at[axis] = occ_add(at.at[axis], occ_sub(cropped, padded));
        inside = occ_and(inside, occ_within(from.at[axis], occ_dim(x, axis)));
    }
    occ_set_output(
        node, 0,
        occ_formula(node, at,
                    occ_select(inside, occ_load(x, from), occ_integer(node, occ_type_of(x), 0))));
}

OCC_PLUGIN({.schema = &onnx_CenterCropPad, .since = 18, .define = center_crop_pad})
