#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

typedef struct {
    occ_expr *first, *count;
} stretch;

static stretch stretch_of(occ_expr *start, occ_expr *end, occ_expr *step, occ_expr *size) {
    occ_expr *zero = occ_like(size, 0), *goes_back = occ_less(step, zero);
    occ_expr *back = occ_cast(goes_back, OCC_SIZE), *last = occ_sub(size, back);
    occ_expr *first = occ_clamp(occ_from_end(start, size), zero, last);
    end = occ_clamp(occ_from_end(end, size), occ_neg(back), last);
    /* The last few elements, in a form that does not mention the size twice. */
    if (occ_is(goes_back, 0) && end == size && occ_is(occ_less(start, zero), 1))
        return (stretch){first, occ_ceil_div(occ_min(size, occ_neg(start)), step)};
    occ_expr *distance = occ_select(goes_back, occ_sub(first, end), occ_sub(end, first));
    return (stretch){first, occ_ceil_div(occ_max(distance, zero), occ_abs(step))};
}

static occ_shape per_axis(occ_node *node, const char *name, int position, occ_shape otherwise) {
    occ_value *given = attribute_or_input(node, name, position);
    occ_value *axes = attribute_or_input(node, "axes", 3);
    if (!given)
        return otherwise;
    occ_shape values = sizes_in(node, given);
    if (values.rank != sizes_in(node, attribute_or_input(node, "starts", 1)).rank)
        occ_refuse(node, "%s and starts differ in length", name);
    return spread_over_axes(node, axes, values, name, otherwise);
}

static void slice(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_shape shape = occ_shape_of(x);
    occ_shape starts = per_axis(node, "starts", 1, filled(shape.rank, occ_size(node, 0)));
    occ_shape ends = per_axis(node, "ends", 2, shape);
    occ_shape steps = per_axis(node, "steps", 4, filled(shape.rank, occ_size(node, 1)));
    for (int axis = 0; axis < shape.rank; axis++) {
        occ_require(node, occ_not(occ_equals(steps.at[axis], 0)), "steps is 0 for axis %d", axis);
        steps.at[axis] =
            occ_clamp(steps.at[axis], occ_lowest(node, OCC_SIZE), occ_highest(node, OCC_SIZE));
        stretch part = stretch_of(starts.at[axis], ends.at[axis], steps.at[axis], shape.at[axis]);
        starts.at[axis] = part.first;
        shape.at[axis] = occ_bounded(node, part.count, shape.at[axis]);
    }
    occ_index at = occ_index_over(node, shape), from = at;
    for (int axis = 0; axis < shape.rank; axis++)
        from.at[axis] = occ_add(starts.at[axis], occ_mul(at.at[axis], steps.at[axis]));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, from)));
}

OCC_PLUGIN({.schema = &onnx_Slice, .since = 1, .define = slice})
