/* What convolutions and products take in from the nodes around them. */
#include <float.h>
#include <math.h>

#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/patterns.h>
#include <onnxcc/kit/quantise.h>

#include "lower.h"

layer_result take_clamp(occ_value **y) {
    layer_result result = unclamped(occ_type_of(*y));
    if (result.type != OCC_FLOAT)
        return result;
    occ_node *relu = followed_by(*y, "Relu"), *clip = followed_by(*y, "Clip");
    layer_result clamped = {OCC_FLOAT, relu ? 0 : -FLT_MAX, relu ? INFINITY : FLT_MAX, 0};
    if (!relu && !(clip && read_clip_bounds(clip, &clamped.low, &clamped.high)))
        return result;
    *y = occ_output(relu ? relu : clip, 0);
    return clamped;
}

/* The rows that share a scale; 0 unless each column has its own. */
static int64_t block_of(occ_node *dequantiser, int depth_axis, int64_t depth) {
    int64_t block = occ_attr_int_or(dequantiser, "block_size", 0);
    bool runs_down = (occ_attr_int_or(dequantiser, "axis", 0) + 2) % 2 == depth_axis;
    if (occ_is(occ_count(occ_input(dequantiser, 1)), 1))
        return depth;
    if (!block)
        return runs_down ? 0 : depth;
    return !runs_down ? 0 : block < depth ? block : depth;
}

/* A DequantizeLinear's scales or zero points, as [blocks, columns]. */
static occ_value *block_parameters(occ_node *node, occ_node *dequantiser, int position,
                                   int64_t block, bool is_flipped) {
    occ_value *codes = occ_input(dequantiser, 0);
    occ_expr *blocks = occ_ceil_div(occ_dim(codes, is_flipped), occ_size(node, block));
    occ_index at = occ_index_over(node, OCC_AXES(blocks, occ_dim(codes, !is_flipped)));
    occ_expr *row = occ_times(at.at[0], block);
    occ_expr *each =
        quantisation_parameter(dequantiser, occ_input(dequantiser, position), codes,
                               is_flipped ? OCC_AXES(at.at[1], row) : OCC_AXES(row, at.at[1]));
    occ_type type = position == 1 ? OCC_FLOAT : OCC_INT32;
    return occ_formula(node, at, each ? occ_cast(each, type) : occ_integer(node, type, 0));
}

static narrow_weights stored_form(occ_node *node, occ_value *w, bool is_flipped) {
    occ_node *source = occ_producer(w);
    if (flips_matrix(source))
        return stored_form(node, occ_input(source, 0), !is_flipped);
    if (occ_is_op(source, "Cast") && occ_type_of(w) == OCC_FLOAT)
        return stored_form(node, occ_input(source, 0), is_flipped);
    bool dequantises = occ_is_op(source, "DequantizeLinear") && occ_rank(w) == 2;
    narrow_weights found = {.stored = dequantises ? occ_input(source, 0) : w};
    occ_type type = occ_type_of(found.stored);
    if (dequantises) {
        found.block = block_of(source, is_flipped, occ_estimate(occ_dim(w, is_flipped)));
        if (!occ_is_integer(type) || occ_type_bits(type) > 8 || !found.block)
            return (narrow_weights){0};
        found.scales = block_parameters(node, source, 1, found.block, is_flipped);
        found.zeros = block_parameters(node, source, 2, found.block, is_flipped);
    } else if (type != OCC_FLOAT16 && type != OCC_BFLOAT16) {
        return (narrow_weights){0};
    }
    if (is_flipped)
        found.stored = occ_transposed(node, found.stored, (const int[]){1, 0});
    return found;
}

narrow_weights narrow_weights_behind(occ_node *node, occ_value *w) {
    bool is_fixed = occ_is_constant(w) && occ_known_int(occ_count(w), NULL);
    return is_fixed && !occ_is(occ_count(w), 0) ? stored_form(node, w, false) : (narrow_weights){0};
}

static bool is_zero(occ_value *x) {
    const int8_t *data = occ_constant_data(x);
    for (int64_t i = 0; data && i < occ_estimate(occ_count(x)); i++)
        if (data[i] != 0)
            return false;
    return data != NULL;
}

bool read_codes(occ_node *node, occ_expr *filters, weighted_sum *sum) {
    occ_value *w = occ_input(node, 1), *x_zero = occ_input(node, 2), *w_zero = occ_input(node, 3);
    if (!occ_is_constant(w) || !occ_known_int(occ_count(w), NULL) ||
        (x_zero && !occ_is(occ_count(x_zero), 1)) ||
        (w_zero && !occ_is(occ_count(w_zero), 1) && !is_row_of(w_zero, filters)))
        return false;
    occ_index at = occ_index_over(node, OCC_AXES(filters));
    occ_expr *zero =
        !w_zero ? occ_integer(node, occ_type_of(w), 0)
                : occ_load_broadcast(occ_reshaped(node, w_zero, OCC_AXES(occ_count(w_zero))), at);
    w_zero = signed_codes(node, occ_formula(node, at, zero));
    *sum = (weighted_sum){.x = occ_input(node, 0),
                          .w = signed_codes(node, w),
                          .x_zero = x_zero ? centred(occ_scalar(node, x_zero), NULL)
                                           : occ_integer(node, OCC_INT32, 0),
                          .w_zero = is_zero(w_zero) ? NULL : w_zero,
                          .result = unclamped(OCC_INT32)};
    return true;
}
