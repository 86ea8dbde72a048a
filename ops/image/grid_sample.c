#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/sample.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static sampler sampler_for(occ_node *node, occ_value *x) {
    const char *modes = occ_opset(node) < 20 ? "bilinear|nearest|bicubic" : "linear|nearest|cubic";
    sampler how = {
        .image = x,
        .mode = (sample_mode)occ_attr_choice(node, "mode", modes),
        .outside = (outside_rule)occ_attr_choice(node, "padding_mode", "zeros|border|reflection")};
    if (how.outside == OUTSIDE_MIRROR_AT_EDGE && flag_attribute(node, "align_corners"))
        how.outside = OUTSIDE_MIRROR_AT_CENTRE;
    return how;
}

/* From -1..1 to pixels. */
static occ_expr *in_pixels(occ_node *node, occ_expr *normalised, occ_expr *length) {
    occ_expr *half = occ_like(normalised, 0.5), *size = occ_cast(length, occ_expr_type(half));
    if (flag_attribute(node, "align_corners"))
        return occ_mul(occ_mul(occ_plus(normalised, 1), half), occ_plus(size, -1));
    return occ_mul(occ_plus(occ_mul(occ_plus(normalised, 1), size), -1), half);
}

static occ_value *sampled_on_grid(occ_node *node, occ_value *x, const void *unused) {
    (void)unused;
    occ_value *grid = occ_input(node, 1);
    int rank = occ_rank(x);
    check_least_rank(node, "X", x, 3);
    check_rank(node, "like X, grid", grid, rank);
    check_shape(
        node, "grid", grid,
        occ_with(occ_with(occ_shape_of(grid), 0, occ_dim(x, 0)), -1, occ_size(node, rank - 2)));
    sampler how = sampler_for(node, x);
    occ_type type = occ_type_of(x);
    bool needs_double = type == OCC_DOUBLE || (occ_is_integer(type) && occ_type_bits(type) > 16 &&
                                               how.mode != SAMPLE_NEAREST);
    occ_type precision = needs_double ? OCC_DOUBLE : working_type(occ_type_of(grid));

    occ_index at = occ_index_over(
        node, occ_join(occ_part(occ_shape_of(x), 0, 2), occ_part(occ_shape_of(grid), 1, rank - 1)));
    occ_index point = occ_join(OCC_AXES(at.at[0]), occ_part(at, 2, rank)), from = at;
    for (int axis = 2; axis < rank; axis++) {
        occ_expr *normalised =
            occ_load(grid, occ_join(point, OCC_AXES(occ_size(node, rank - 1 - axis))));
        from.at[axis] = in_pixels(node, occ_cast(normalised, precision), occ_dim(x, axis));
    }
    return formula_across_channels(node, at, occ_cast(sampled(node, &how, from), type));
}

static void grid_sample(occ_node *node) {
    occ_set_output(node, 0, mapped_by_parts(node, occ_input(node, 0), sampled_on_grid, NULL));
}

OCC_PLUGIN({.schema = &onnx_GridSample, .since = 16, .define = grid_sample})
