#include <onnxcc/kit/padding.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Negative pads crop first; the rest is added to what remains. */
typedef struct {
    occ_shape skipped, kept, before, result;
} padding;

static padding padding_of(occ_node *node, occ_value *x) {
    pad_amounts pads = pad_amounts_of(node);
    padding each = {pads.begin, pads.begin, pads.begin, pads.begin};
    occ_expr *zero = occ_size(node, 0);
    for (int axis = 0; axis < occ_rank(x); axis++) {
        occ_expr *begin = pads.begin.at[axis], *end = pads.end.at[axis], *size = occ_dim(x, axis);
        each.skipped.at[axis] = occ_max(occ_neg(begin), zero);
        each.kept.at[axis] =
            occ_max(occ_add(occ_sub(size, each.skipped.at[axis]), occ_min(end, zero)), zero);
        each.before.at[axis] = occ_max(begin, zero);
        each.result.at[axis] = occ_add(size, occ_add(begin, end));
    }
    return each;
}

static void fill_slab(occ_node *node, occ_value *y, int axis, occ_expr *start, occ_expr *end,
                      occ_expr *value) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(y), axis, occ_sub(end, start)));
    occ_assign(node, at, y, occ_with(at, axis, occ_add(start, at.at[axis])), value);
}

static occ_value *pad_with_constant(occ_node *node, occ_value *x, padding pads) {
    occ_value *y = occ_tensor(node, occ_type_of(x), pads.result);
    occ_index at = occ_index_over(node, pads.kept), from = at, to = at;
    for (int axis = 0; axis < at.rank; axis++) {
        from.at[axis] = occ_add(at.at[axis], pads.skipped.at[axis]);
        to.at[axis] = occ_add(at.at[axis], pads.before.at[axis]);
    }
    occ_assign(node, at, y, to, occ_load(x, from));
    for (int axis = 0; axis < at.rank; axis++) {
        occ_expr *size = occ_dim(y, axis),
                 *inner_end = occ_add(pads.before.at[axis], pads.kept.at[axis]);
        fill_slab(node, y, axis, occ_size(node, 0), occ_min(pads.before.at[axis], size),
                  pad_value_of(node));
        fill_slab(node, y, axis, occ_min(inner_end, size), size, pad_value_of(node));
    }
    return y;
}

static occ_expr *source_position(pad_mode mode, occ_expr *position, occ_expr *size) {
    occ_expr *last = occ_plus(size, -1);
    if (mode == PAD_EDGE)
        return occ_clamp(position, occ_like(size, 0), last);
    if (mode == PAD_WRAP)
        return occ_mod(position, size);
    occ_expr *period = occ_max(occ_times(last, 2), occ_like(size, 1)),
             *phase = occ_mod(position, period);
    return occ_min(phase, occ_sub(period, phase));
}

static occ_value *pad_from_input(occ_node *node, occ_value *x, padding pads, pad_mode mode) {
    occ_index at = occ_index_over(node, pads.result), from = at;
    for (int axis = 0; axis < at.rank; axis++) {
        occ_expr *size = pads.kept.at[axis], *position = occ_sub(at.at[axis], pads.before.at[axis]);
        occ_require(node,
                    occ_or(occ_less(occ_size(node, 0), size), occ_equals(pads.result.at[axis], 0)),
                    "axis %d of input %s has nothing to pad with", axis, occ_describe(x));
        bool is_padded = size != pads.result.at[axis];
        from.at[axis] = occ_add(pads.skipped.at[axis],
                                is_padded ? source_position(mode, position, size) : position);
    }
    return occ_formula(node, at, occ_load(x, from));
}

static void pad(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    pad_mode mode = pad_mode_of(node);
    padding pads = padding_of(node, x);
    occ_set_output(node, 0,
                   mode == PAD_CONSTANT ? pad_with_constant(node, x, pads)
                                        : pad_from_input(node, x, pads, mode));
}

OCC_PLUGIN({.schema = &onnx_Pad, .since = 1, .define = pad})
