#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/sample.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The samples of one bin along one axis. */
typedef struct {
    occ_expr *count, *variable, *position;
} bin_samples;

static occ_expr *corner(occ_node *node, occ_value *regions, occ_expr *region, int column) {
    occ_expr *x = occ_load(regions, OCC_AXES(region, occ_size(node, column)));
    return occ_mul(x, occ_like(x, occ_attr_float(node, "spatial_scale")));
}

static bin_samples samples_along(occ_node *node, occ_value *regions, occ_index at, int axis,
                                 occ_expr *bins) {
    occ_type type = occ_type_of(regions);
    occ_expr *start = corner(node, regions, at.at[0], 1 - axis);
    occ_expr *extent = occ_sub(corner(node, regions, at.at[0], 3 - axis), start);
    if (occ_attr_choice(node, "coordinate_transformation_mode", "output_half_pixel|half_pixel"))
        start = occ_sub(start, occ_like(start, 0.5));
    else
        extent = occ_max(extent, occ_like(extent, 1));
    occ_expr *size = occ_div(extent, occ_cast(bins, type));
    bin_samples samples = {.count = size_attribute(node, "sampling_ratio", 0)};
    if (occ_is(samples.count, 0))
        samples.count = occ_max(occ_cast(occ_unary(OCC_CEIL, size), OCC_SIZE), samples.count);
    samples.variable = occ_index_over(node, OCC_AXES(samples.count)).at[0];
    occ_expr *centre = occ_add(occ_cast(samples.variable, type), occ_like(size, 0.5));
    samples.position = occ_add(occ_add(start, occ_mul(occ_cast(at.at[2 + axis], type), size)),
                               occ_div(occ_mul(centre, size), occ_cast(samples.count, type)));
    return samples;
}

static void roi_align(occ_node *node) {
    occ_value *x = occ_input(node, 0), *regions = working_input(node, 1),
              *images = occ_input(node, 2);
    check_rank(node, "X", x, 4);
    check_rank(node, "batch_indices", images, 1);
    check_shape(node, "rois", occ_input(node, 1), OCC_AXES(occ_dim(images, 0), occ_size(node, 4)));
    occ_shape bins =
        OCC_AXES(size_attribute(node, "output_height", 1), size_attribute(node, "output_width", 1));
    sampler how = {x, SAMPLE_LINEAR, OUTSIDE_BORDER, occ_attr_choice(node, "mode", "avg|max")};

    occ_index at = occ_index_over(node,
                                  occ_join(OCC_AXES(occ_dim(regions, 0), occ_dim(x, 1)), bins)),
              over = {0};
    occ_index from =
        OCC_AXES(occ_checked(occ_load(images, OCC_AXES(at.at[0])), occ_dim(x, 0)), at.at[1]);
    occ_expr *zero = occ_real(node, occ_type_of(regions), 0), *count = occ_like(zero, 1),
             *is_near = occ_integer(node, OCC_BOOL, 1);
    for (int axis = 0; axis < 2; axis++) {
        bin_samples samples = samples_along(node, regions, at, axis, bins.at[axis]);
        occ_expr *length = occ_cast(occ_dim(x, 2 + axis), occ_type_of(regions));
        is_near = occ_and(is_near, occ_and(occ_less_equal(occ_like(zero, -1), samples.position),
                                           occ_less_equal(samples.position, length)));
        occ_append(&from, occ_clamp(samples.position, zero, occ_plus(length, -1)));
        occ_append(&over, samples.variable);
        count = occ_mul(count, occ_cast(samples.count, occ_type_of(regions)));
    }
    occ_expr *sample = occ_select(is_near, sampled(node, &how, from), zero);
    occ_expr *y = how.takes_largest ? occ_reduce(OCC_MAX, over, sample)
                                    : occ_div(occ_sum(over, sample), count);
    set_rounded_output(node, 0, occ_formula(node, at, occ_select(occ_equals(count, 0), zero, y)));
}

OCC_PLUGIN({.schema = &onnx_RoiAlign, .since = 10, .define = roi_align})
