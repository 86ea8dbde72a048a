/* Interpolation is separable, so it takes one pass for each axis, with small tables of positions
 * and weights. Nearest neighbours take one pass in all. */
#include "resample.h"

#include <math.h>
#include <string.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/sample.h>

typedef struct {
    const resampling *how;
    resampled_axis axis;
    occ_expr *length; /* of the input */
} axis_job;

typedef struct {
    occ_expr *numerator, *denominator;
} fraction;

resampled_axis scaled_axis(occ_node *node, occ_expr *length, occ_expr *scale) {
    enum { LARGEST_TERM = 64 };
    occ_require(
        node,
        occ_and(occ_less(occ_like(scale, 0), scale), occ_less(scale, occ_like(scale, INFINITY))),
        "scales has the value %s, but each must be above 0 and finite", occ_show(scale));
    double known = 0;
    if (occ_known_real(scale, &known) && known <= LARGEST_TERM) {
        for (int original = 1; original <= LARGEST_TERM; original *= 2) {
            if (known * original != floor(known * original))
                continue;
            resampled_axis axis = {.grown = occ_size(node, (int64_t)(known * original)),
                                   .original = occ_size(node, original)};
            axis.size = occ_div(occ_mul(length, axis.grown), axis.original);
            return axis;
        }
    }
    occ_expr *size = occ_cast(occ_mul(occ_cast(length, OCC_FLOAT), scale), OCC_SIZE);
    return (resampled_axis){.size = size, .grown = scale, .original = occ_like(scale, 1)};
}

static fraction cropped_position(const axis_job *job, occ_expr *at, occ_expr *size) {
    occ_expr *start = occ_cast(job->axis.crop_start, occ_expr_type(at));
    occ_expr *end = occ_cast(job->axis.crop_end, occ_expr_type(at));
    occ_expr *last = occ_plus(occ_cast(job->length, occ_expr_type(at)), -1);
    occ_expr *step = occ_div(occ_mul(occ_mul(at, occ_sub(end, start)), last), occ_plus(size, -1));
    occ_expr *middle = occ_mul(occ_mul(occ_add(start, end), occ_like(at, 0.5)), last);
    return (fraction){occ_select(occ_equals(size, 1), middle, occ_add(occ_mul(start, last), step)),
                      occ_like(at, 1)};
}

/* Where output `at` lies in the input, worked out in the type of `at`. */
static fraction source_position(const axis_job *job, occ_expr *at) {
    occ_type type = occ_expr_type(at);
    occ_expr *grown = occ_cast(job->axis.grown, type),
             *original = occ_cast(job->axis.original, type);
    occ_expr *size = occ_cast(job->axis.size, type), *length = occ_cast(job->length, type);
    occ_expr *centre = occ_mul(occ_plus(occ_times(at, 2), 1), original);
    fraction half_pixel = {occ_sub(centre, grown), occ_times(grown, 2)};
    switch (job->how->map) {
    case MAP_HALF_PIXEL: break;
    case MAP_PYTORCH_HALF_PIXEL:
        half_pixel.numerator =
            occ_select(occ_equals(size, 1), occ_like(at, 0), half_pixel.numerator);
        break;
    case MAP_HALF_PIXEL_SYMMETRIC:
        half_pixel.numerator =
            occ_add(half_pixel.numerator, occ_sub(occ_mul(length, grown), occ_mul(size, original)));
        break;
    case MAP_HALF_PIXEL_FOR_NEAREST: half_pixel.numerator = centre; break;
    case MAP_ALIGN_CORNERS:
        return (fraction){occ_mul(at, occ_plus(length, -1)),
                          occ_max(occ_plus(size, -1), occ_like(at, 1))};
    case MAP_ASYMMETRIC: return (fraction){occ_mul(at, original), grown};
    case MAP_CROP: return cropped_position(job, at, size);
    }
    return half_pixel;
}

static occ_expr *real_position(const axis_job *job, occ_expr *at, occ_type type) {
    fraction position = source_position(job, occ_cast(at, type));
    return occ_div(position.numerator, position.denominator);
}

static occ_expr *clamped_to_input(const axis_job *job, occ_expr *position) {
    position = occ_cast(position, OCC_SIZE);
    return occ_max(occ_min(position, occ_plus(job->length, -1)), occ_like(position, 0));
}

static bool is_unchanged(const axis_job *job) {
    const resampled_axis *axis = &job->axis;
    return !axis->size || (axis->grown == axis->original && axis->size == job->length &&
                           job->how->map != MAP_HALF_PIXEL_FOR_NEAREST &&
                           (job->how->map != MAP_CROP ||
                            (occ_is(axis->crop_start, 0) && occ_is(axis->crop_end, 1))));
}

/* Nearest neighbours --------------------------------------------------------------------------- */

static occ_expr *quotient_floor(fraction x) {
    return occ_unary(OCC_FLOOR, occ_div(x.numerator, x.denominator));
}

static occ_expr *quotient_ceil(fraction x) {
    return occ_expr_type(x.numerator) == OCC_SIZE
               ? occ_ceil_div(x.numerator, x.denominator)
               : occ_unary(OCC_CEIL, occ_div(x.numerator, x.denominator));
}

static fraction plus_half(fraction x, int sign) {
    return (fraction){occ_add(occ_times(x.numerator, 2), occ_times(x.denominator, sign)),
                      occ_times(x.denominator, 2)};
}

static occ_expr *rounded_position(const axis_job *job, occ_expr *at) {
    bool is_exact = occ_expr_type(job->axis.grown) == OCC_SIZE && job->how->map != MAP_CROP;
    fraction x = source_position(job, occ_cast(at, is_exact ? OCC_SIZE : OCC_FLOAT));
    switch (job->how->nearest) {
    case NEAREST_HALF_DOWN: return quotient_ceil(plus_half(x, -1));
    case NEAREST_HALF_UP: return quotient_floor(plus_half(x, 1));
    case NEAREST_FLOOR: return quotient_floor(x);
    case NEAREST_CEIL: return quotient_ceil(x);
    default:
        return occ_select(occ_less(job->axis.grown, job->axis.original), quotient_ceil(x),
                          quotient_floor(x));
    }
}

static occ_expr *nearest_source(occ_node *node, const axis_job *job, occ_expr *at) {
    bool is_whole = occ_is(job->axis.original, 1) && occ_expr_type(job->axis.grown) == OCC_SIZE &&
                    occ_known_int(job->axis.grown, NULL);
    if (is_whole && job->how->map != MAP_CROP)
        return clamped_to_input(job, rounded_position(job, at));
    occ_index each = occ_index_over(node, OCC_AXES(job->axis.size));
    occ_expr *source = clamped_to_input(job, rounded_position(job, each.at[0]));
    return occ_load(occ_formula(node, each, occ_cast(source, OCC_INT32)), OCC_AXES(at));
}

static occ_value *nearest(occ_node *node, occ_value *x, const axis_job jobs[], occ_index at) {
    occ_index from = at;
    for (int axis = 0; axis < at.rank; axis++)
        if (!is_unchanged(&jobs[axis]))
            from.at[axis] = nearest_source(node, &jobs[axis], at.at[axis]);
    return occ_formula(node, at, occ_load(x, from));
}

/* Interpolation -------------------------------------------------------------------------------- */

/* What distances are multiplied by, so that shrinking with antialias widens the filter. */
static occ_expr *filter_scale(occ_node *node, const axis_job *job) {
    occ_expr *one = occ_real(node, OCC_DOUBLE, 1);
    occ_expr *scale =
        occ_div(occ_cast(job->axis.grown, OCC_DOUBLE), occ_cast(job->axis.original, OCC_DOUBLE));
    return job->how->antialias
               ? occ_select(occ_less(occ_like(one, 0), scale), occ_min(scale, one), one)
               : one;
}

/* How many inputs on each side of its position an output reads. */
static occ_expr *filter_reach(occ_node *node, const axis_job *job) {
    occ_expr *radius = occ_real(node, OCC_DOUBLE, job->how->mode == RESAMPLE_CUBIC ? 2 : 1);
    return occ_cast(occ_unary(OCC_CEIL, occ_div(radius, filter_scale(node, job))), OCC_SIZE);
}

/* `at` is a tap and an output. The result may lie outside the input. */
static occ_expr *tap_position(occ_node *node, const axis_job *job, occ_index at) {
    occ_expr *below = occ_unary(OCC_FLOOR, real_position(job, at.at[1], OCC_DOUBLE));
    return occ_add(below,
                   occ_cast(occ_sub(occ_plus(at.at[0], 1), filter_reach(node, job)), OCC_DOUBLE));
}

static occ_expr *tap_weight(occ_node *node, const axis_job *job, occ_index at) {
    occ_expr *tap = tap_position(node, job, at), *zero = occ_like(tap, 0);
    occ_expr *distance =
        occ_mul(occ_sub(tap, real_position(job, at.at[1], OCC_DOUBLE)), filter_scale(node, job));
    occ_expr *weight = job->how->mode == RESAMPLE_CUBIC
                           ? cubic_weight(distance, job->how->cubic_coefficient)
                           : occ_max(occ_sub(occ_like(tap, 1), occ_abs(distance)), zero);
    if (job->how->exclude_outside)
        return occ_select(occ_within(tap, occ_cast(job->length, OCC_DOUBLE)), weight, zero);
    return weight;
}

static occ_value *weight_table(occ_node *node, const axis_job *job, occ_shape shape,
                               occ_type type) {
    occ_index at = occ_index_over(node, shape);
    occ_expr *weight = tap_weight(node, job, at);
    if (job->how->antialias || job->how->exclude_outside) {
        occ_index tap = occ_index_over(node, OCC_AXES(shape.at[0]));
        occ_expr *total = occ_sum(tap, tap_weight(node, job, occ_with(at, 0, tap.at[0])));
        weight = occ_select(occ_equals(total, 0), weight, occ_div(weight, total));
    }
    return occ_formula(node, at, occ_cast(weight, type));
}

static occ_expr *weighted_tap(occ_value *x, occ_index at, int axis, occ_value *sources,
                              occ_value *weights, occ_expr *tap) {
    occ_index entry = OCC_AXES(tap, at.at[axis]);
    return occ_mul(occ_load(weights, entry),
                   occ_load(x, occ_with(at, axis, occ_load(sources, entry))));
}

static occ_value *interpolate_axis(occ_node *node, occ_value *x, int axis, const axis_job *job) {
    enum { MOST_UNROLLED = 4 };
    occ_expr *taps = occ_times(filter_reach(node, job), 2);
    occ_index entry = occ_index_over(node, OCC_AXES(taps, job->axis.size));
    occ_value *sources = occ_formula(
        node, entry, occ_cast(clamped_to_input(job, tap_position(node, job, entry)), OCC_INT32));
    occ_value *weights = weight_table(node, job, occ_shape_of(sources), occ_type_of(x));

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, job->axis.size));
    int64_t count = 0;
    if (!occ_known_int(taps, &count) || count > MOST_UNROLLED) {
        occ_index tap = occ_index_over(node, OCC_AXES(taps));
        return occ_formula(node, at,
                           occ_sum(tap, weighted_tap(x, at, axis, sources, weights, tap.at[0])));
    }
    occ_expr *sum = weighted_tap(x, at, axis, sources, weights, occ_size(node, 0));
    for (int tap = 1; tap < count; tap++)
        sum = occ_add(sum, weighted_tap(x, at, axis, sources, weights, occ_size(node, tap)));
    return occ_formula(node, at, sum);
}

static occ_expr *rounded_sample(occ_node *node, occ_expr *x, occ_type type) {
    if (!occ_is_integer(type))
        return occ_cast(x, type);
    occ_expr *low = occ_cast(occ_lowest(node, type), occ_expr_type(x));
    occ_expr *high = occ_cast(occ_highest(node, type), occ_expr_type(x));
    return occ_cast(occ_clamp(occ_unary(OCC_ROUND, x), low, high), type);
}

static occ_value *interpolate(occ_node *node, occ_value *x, const void *each_axis) {
    const axis_job *jobs = each_axis;
    occ_type type = occ_type_of(x);
    if (!occ_is_float(type) && !occ_is_integer(type))
        occ_refuse(node, "input %s cannot be interpolated, so mode must be nearest",
                   occ_describe(x));
    x = occ_converted(node, x, occ_is_float(type) ? working_type(type) : OCC_DOUBLE);
    /* Last axis first: it alone cannot use vectors, so it is done before the others grow. */
    for (int axis = occ_rank(x) - 1; axis >= 0; axis--)
        if (!is_unchanged(&jobs[axis]))
            x = interpolate_axis(node, x, axis, &jobs[axis]);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    return occ_formula(node, at, rounded_sample(node, occ_load(x, at), type));
}

static occ_value *extrapolate(occ_node *node, occ_value *y, const axis_job jobs[], double value) {
    occ_index at = occ_index_over(node, occ_shape_of(y));
    occ_expr *inside = occ_integer(node, OCC_BOOL, 1);
    for (int axis = 0; axis < at.rank; axis++) {
        if (is_unchanged(&jobs[axis]))
            continue;
        occ_expr *position = real_position(&jobs[axis], at.at[axis], OCC_FLOAT);
        occ_expr *last = occ_cast(occ_plus(jobs[axis].length, -1), OCC_FLOAT);
        inside = occ_and(inside, occ_and(occ_less_equal(occ_like(last, 0), position),
                                         occ_less_equal(position, last)));
    }
    occ_expr *element = occ_load(y, at);
    return occ_formula(node, at, occ_select(inside, element, occ_like(element, value)));
}

occ_value *resample(occ_node *node, occ_value *x, const resampling *how) {
    axis_job jobs[OCC_MAX_RANK] = {0};
    occ_shape shape = occ_shape_of(x);
    for (int axis = 0; axis < shape.rank; axis++) {
        axis_job *job = &jobs[axis];
        *job = (axis_job){how, how->axes[axis], shape.at[axis]};
        if (!job->axis.size)
            continue;
        occ_require(node,
                    occ_or(occ_less(occ_size(node, 0), job->length), occ_equals(job->axis.size, 0)),
                    "axis %d of input %s is empty, so it cannot grow to %s", axis, occ_describe(x),
                    occ_show(job->axis.size));
        shape.at[axis] = job->axis.size;
    }
    /* Sizes from data get their default capacities here, together, rather than one in each pass. */
    occ_index at = occ_index_over(node, shape);
    occ_value *y = how->mode == RESAMPLE_NEAREST ? nearest(node, x, jobs, at)
                                                 : mapped_by_parts(node, x, interpolate, jobs);
    return how->map == MAP_CROP ? extrapolate(node, y, jobs, how->extrapolation) : y;
}

occ_value *resample_by_scales(occ_node *node, occ_value *x, occ_value *scales) {
    resampling how = {.map = MAP_ASYMMETRIC, .nearest = NEAREST_BY_SCALE};
    how.mode = strcmp(occ_attr_string(node, "mode"), "bilinear") /* its name in opset 1 */
                   ? (resample_mode)occ_attr_choice(node, "mode", "nearest|linear")
                   : RESAMPLE_LINEAR;
    check_shape(node, "scales", scales, OCC_AXES(occ_size(node, occ_rank(x))));
    for (int axis = 0; axis < occ_rank(x); axis++)
        how.axes[axis] = scaled_axis(node, occ_dim(x, axis), occ_element(scales, axis));
    return resample(node, x, &how);
}
