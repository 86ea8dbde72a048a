#include <onnxcc/kit/sample.h>

occ_expr *cubic_weight(occ_expr *distance, double a) {
    occ_expr *d = occ_abs(distance);
    occ_expr *inner = occ_sub(occ_mul(d, occ_like(d, a + 2)), occ_like(d, a + 3));
    inner = occ_plus(occ_mul(inner, occ_mul(d, d)), 1);
    occ_expr *outer = occ_plus(occ_mul(occ_plus(occ_mul(occ_plus(d, -5), d), 8), d), -4);
    outer = occ_select(occ_less(d, occ_like(d, 2)), occ_mul(outer, occ_like(d, a)), occ_like(d, 0));
    return occ_select(occ_less_equal(d, occ_like(d, 1)), inner, outer);
}

static occ_expr *pixel_for(const sampler *how, occ_expr *position, occ_expr *length) {
    occ_expr *last = occ_plus(length, -1);
    if (how->outside == OUTSIDE_ZERO || how->outside == OUTSIDE_BORDER)
        return occ_max(occ_min(position, last), occ_like(last, 0));
    bool repeats_edge = how->outside == OUTSIDE_MIRROR_AT_EDGE;
    occ_expr *period = occ_max(occ_times(repeats_edge ? length : last, 2), occ_like(last, 1));
    occ_expr *phase = occ_mod(position, period);
    return occ_min(phase, occ_sub(occ_plus(period, -(int)repeats_edge), phase));
}

static occ_expr *sampled_from(occ_node *node, const sampler *how, occ_index at, int axis);

/* The sample over the later axes, with this one at a whole position. */
static occ_expr *at_pixel(occ_node *node, const sampler *how, occ_index at, int axis,
                          occ_expr *whole) {
    occ_expr *position = occ_cast(whole, OCC_SIZE), *length = occ_dim(how->image, axis);
    occ_expr *value =
        sampled_from(node, how, occ_with(at, axis, pixel_for(how, position, length)), axis + 1);
    if (how->outside != OUTSIDE_ZERO)
        return value;
    return occ_select(occ_within(position, length), value,
                      occ_integer(node, occ_expr_type(value), 0));
}

/* `offset` counts from the pixel at or below the position. */
static occ_expr *weighted_pixel(occ_node *node, const sampler *how, occ_index at, int axis,
                                occ_expr *offset) {
    occ_type type = occ_expr_type(at.at[axis]);
    occ_expr *below = occ_unary(OCC_FLOOR, at.at[axis]);
    occ_expr *distance = occ_sub(occ_sub(at.at[axis], below), occ_cast(offset, type));
    occ_expr *weight = how->mode == SAMPLE_CUBIC ? cubic_weight(distance, -0.75)
                                                 : occ_sub(occ_like(below, 1), occ_abs(distance));
    return occ_mul(
        weight,
        occ_cast(at_pixel(node, how, at, axis, occ_add(below, occ_cast(offset, type))), type));
}

static occ_expr *sampled_from(occ_node *node, const sampler *how, occ_index at, int axis) {
    enum { UNROLLED_AXES = 2 };
    if (axis == at.rank)
        return occ_load(how->image, at);
    if (how->mode == SAMPLE_NEAREST)
        return at_pixel(node, how, at, axis, occ_unary(OCC_ROUND, at.at[axis]));
    int taps = how->mode == SAMPLE_CUBIC ? 4 : 2, first = 1 - taps / 2;
    occ_op combine = how->takes_largest ? OCC_MAX : OCC_ADD;
    if (axis < at.rank - UNROLLED_AXES) {
        occ_index tap = occ_index_over(node, OCC_AXES(occ_size(node, taps)));
        return occ_reduce(combine, tap,
                          weighted_pixel(node, how, at, axis, occ_plus(tap.at[0], first)));
    }
    occ_expr *total = weighted_pixel(node, how, at, axis, occ_size(node, first));
    for (int tap = 1; tap < taps; tap++)
        total = occ_binary(combine, total,
                           weighted_pixel(node, how, at, axis, occ_size(node, first + tap)));
    return total;
}

occ_expr *sampled(occ_node *node, const sampler *how, occ_index at) {
    for (int axis = 2; axis < at.rank; axis++)
        occ_require(node, occ_less(occ_size(node, 0), occ_dim(how->image, axis)),
                    "input %s has no pixel to sample", occ_describe(how->image));
    return sampled_from(node, how, at, 2);
}

occ_value *formula_across_channels(occ_node *node, occ_index at, occ_expr *element) {
    int order[OCC_MAX_RANK] = {0, at.rank - 1};
    for (int axis = 2; axis < at.rank; axis++)
        order[axis] = axis - 1;
    occ_index loops =
        occ_join(occ_join(OCC_AXES(at.at[0]), occ_part(at, 2, at.rank)), OCC_AXES(at.at[1]));
    return occ_transposed(node, occ_formula(node, loops, element), order);
}
