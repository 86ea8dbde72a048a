#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* A corner's coordinate in pixels; halves round away from zero. */
static occ_expr *corner(occ_node *node, occ_value *regions, occ_expr *region, int column) {
    occ_expr *x = occ_load(regions, OCC_AXES(region, occ_size(node, column)));
    x = occ_mul(x, occ_like(x, occ_attr_float(node, "spatial_scale")));
    occ_expr *rounded = occ_unary(OCC_FLOOR, occ_add(occ_abs(x), occ_like(x, 0.5)));
    return occ_select(occ_less(x, occ_like(x, 0)), occ_neg(rounded), rounded);
}

static occ_expr *bin_edge(occ_op rounding, occ_expr *bin, occ_expr *size, occ_expr *start,
                          occ_expr *length) {
    occ_expr *edge =
        occ_add(start, occ_unary(rounding, occ_mul(occ_cast(bin, occ_expr_type(size)), size)));
    return occ_clamp(occ_cast(edge, OCC_SIZE), occ_like(length, 0), length);
}

static void max_roi_pool(occ_node *node) {
    occ_value *x = occ_input(node, 0), *regions = working_input(node, 1);
    check_rank(node, "X", x, 4);
    check_rank(node, "rois", regions, 2);
    check_shape(node, "rois", occ_input(node, 1), OCC_AXES(occ_dim(regions, 0), occ_size(node, 5)));
    occ_shape bins = shape_attribute(node, "pooled_shape"), counts = bins;
    if (bins.rank != 2 || occ_is(bins.at[0], 0) || occ_is(bins.at[1], 0))
        occ_refuse(node, "pooled_shape is %s, but must be a height and a width",
                   occ_show_shape(node, bins));

    occ_index at = occ_index_over(node,
                                  occ_join(OCC_AXES(occ_dim(regions, 0), occ_dim(x, 1)), bins)),
              from = at;
    from.at[0] =
        occ_checked(occ_load(regions, OCC_AXES(at.at[0], occ_size(node, 0))), occ_dim(x, 0));
    occ_index over = {0};
    for (int axis = 0; axis < 2; axis++) {
        occ_expr *start = corner(node, regions, at.at[0], 2 - axis), *bin = at.at[2 + axis];
        occ_expr *extent =
            occ_max(occ_plus(occ_sub(corner(node, regions, at.at[0], 4 - axis), start), 1),
                    occ_like(start, 1));
        occ_expr *size = occ_div(extent, occ_cast(bins.at[axis], occ_expr_type(start))),
                 *length = occ_dim(x, 2 + axis);
        occ_expr *first = bin_edge(OCC_FLOOR, bin, size, start, length);
        counts.at[axis] =
            occ_max(occ_sub(bin_edge(OCC_CEIL, occ_plus(bin, 1), size, start, length), first),
                    occ_size(node, 0));
        over = occ_join(over, occ_index_over(node, OCC_AXES(counts.at[axis])));
        from.at[2 + axis] = occ_add(first, over.at[axis]);
    }
    occ_expr *largest = occ_reduce(OCC_MAX, over, occ_load(x, from));
    occ_expr *is_empty = occ_or(occ_equals(counts.at[0], 0), occ_equals(counts.at[1], 0));
    occ_set_output(node, 0,
                   occ_formula(node, at, occ_select(is_empty, occ_like(largest, 0), largest)));
}

OCC_PLUGIN({.schema = &onnx_MaxRoiPool, .since = 1, .define = max_roi_pool})
