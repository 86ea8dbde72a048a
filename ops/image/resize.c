#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/resample.h"

typedef enum { STRETCH, NOT_LARGER, NOT_SMALLER } aspect_policy;

typedef struct {
    int count;
    int at[OCC_MAX_RANK];
} axis_list;

static axis_list resized_axes(occ_node *node, int rank) {
    occ_ints given = occ_attr_ints(node, "axes");
    axis_list axes = {0};
    bool is_listed[OCC_MAX_RANK] = {0};
    for (int i = 0; i < (given.count ? given.count : rank); i++) {
        int axis = given.count ? occ_axis(node, "an entry of axes", given.at[i], rank) : i;
        if (is_listed[axis])
            occ_refuse(node, "axes lists axis %d twice", axis);
        is_listed[axis] = true;
        axes.at[axes.count++] = axis;
    }
    return axes;
}

/* Exporters pass an empty tensor for an operand that they leave out. */
static occ_value *given_input(occ_node *node, int position) {
    occ_value *x = occ_input(node, position);
    return x && !occ_is(occ_count(x), 0) ? x : NULL;
}

static resampled_axis sized_axis(occ_node *node, occ_expr *length, occ_expr *size) {
    size = occ_cast(size, OCC_SIZE);
    occ_require(node, occ_less_equal(occ_size(node, 0), size), "sizes has the negative value %s",
                occ_show(size));
    if (!occ_is(length, 0) && occ_is(occ_mod(size, length), 0))
        return (resampled_axis){
            .size = size, .grown = occ_div(size, length), .original = occ_size(node, 1)};
    return (resampled_axis){.size = size, .grown = size, .original = length};
}

/* Gives every axis the least or the greatest of their scales. */
static void keep_aspect_ratio(resampling *how, const occ_value *x, axis_list axes,
                              aspect_policy policy) {
    resampled_axis chosen = how->axes[axes.at[0]];
    for (int i = 1; i < axes.count; i++) {
        resampled_axis other = how->axes[axes.at[i]];
        occ_expr *is_less =
            occ_less(occ_mul(other.grown, chosen.original), occ_mul(chosen.grown, other.original));
        occ_expr *wins = policy == NOT_LARGER ? is_less : occ_not(is_less);
        chosen.grown = occ_select(wins, other.grown, chosen.grown);
        chosen.original = occ_select(wins, other.original, chosen.original);
    }
    for (int i = 0; i < axes.count; i++) {
        occ_expr *twice = occ_times(occ_mul(occ_dim(x, axes.at[i]), chosen.grown), 2);
        chosen.size = occ_div(occ_add(twice, chosen.original), occ_times(chosen.original, 2));
        how->axes[axes.at[i]] = chosen;
    }
}

static void read_sizes(occ_node *node, resampling *how, const occ_value *x, axis_list axes) {
    occ_value *scales = given_input(node, 2), *sizes = given_input(node, 3);
    if (!scales == !sizes)
        occ_refuse(node, "exactly one of scales and sizes must be given, but %s",
                   scales ? "both are" : "neither is");
    check_shape(node, scales ? "scales" : "sizes", scales ? scales : sizes,
                OCC_AXES(occ_size(node, axes.count)));
    for (int i = 0; i < axes.count; i++) {
        occ_expr *length = occ_dim(x, axes.at[i]);
        how->axes[axes.at[i]] = scales ? scaled_axis(node, length, occ_element(scales, i))
                                       : sized_axis(node, length, occ_element(sizes, i));
    }
    aspect_policy policy = (aspect_policy)occ_attr_choice(node, "keep_aspect_ratio_policy",
                                                          "stretch|not_larger|not_smaller");
    if (sizes && policy != STRETCH)
        keep_aspect_ratio(how, x, axes, policy);
}

static void read_crop(occ_node *node, resampling *how, axis_list axes) {
    occ_value *roi = given_input(node, 1);
    if (!roi)
        occ_refuse(node, "tf_crop_and_resize needs the input roi");
    check_shape(node, "roi", roi, OCC_AXES(occ_times(occ_size(node, axes.count), 2)));
    for (int i = 0; i < axes.count; i++) {
        how->axes[axes.at[i]].crop_start = occ_cast(occ_element(roi, i), OCC_DOUBLE);
        how->axes[axes.at[i]].crop_end = occ_cast(occ_element(roi, axes.count + i), OCC_DOUBLE);
    }
}

static void resize(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    resampling how = {
        .mode = (resample_mode)occ_attr_choice(node, "mode", "nearest|linear|cubic"),
        .map = (coordinate_map)occ_attr_choice(
            node, "coordinate_transformation_mode",
            "half_pixel|pytorch_half_pixel|align_corners|asymmetric|tf_crop_and_resize|"
            "half_pixel_symmetric|tf_half_pixel_for_nn"),
        .nearest = (nearest_rule)occ_attr_choice(node, "nearest_mode",
                                                 "round_prefer_floor|round_prefer_ceil|floor|ceil"),
        .antialias = flag_attribute(node, "antialias"),
        .exclude_outside = flag_attribute(node, "exclude_outside"),
        .cubic_coefficient = occ_attr_float(node, "cubic_coeff_a"),
        .extrapolation = occ_attr_float(node, "extrapolation_value")};
    axis_list axes = resized_axes(node, occ_rank(x));
    read_sizes(node, &how, x, axes);
    if (how.map == MAP_CROP)
        read_crop(node, &how, axes);
    occ_set_output(node, 0, resample(node, x, &how));
}

static void resize_10(occ_node *node) {
    occ_set_output(node, 0, resample_by_scales(node, occ_input(node, 0), occ_input(node, 1)));
}

OCC_PLUGIN({.schema = &onnx_Resize, .since = 10, .define = resize_10},
           {.schema = &onnx_Resize, .since = 11, .define = resize})
