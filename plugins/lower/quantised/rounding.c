/* From wide integers to codes, in integer arithmetic. */
#include <math.h>

#include "integer.h"

static occ_expr *clamped(layer_result result, occ_expr *code) {
    return occ_cast(occ_clamp(code, occ_like(code, result.low), occ_like(code, result.high)),
                    result.type);
}

/* Halves go to even, as in QuantizeLinear: with scales that are powers of two, they are common. */
occ_expr *nearest_code(layer_result result, occ_expr *scaled, occ_expr *shift) {
    occ_expr *one = occ_like(scaled, 1);
    shift = occ_cast(shift, occ_expr_type(scaled));
    occ_expr *under_half = occ_plus(occ_binary(OCC_SHIFT_LEFT, one, occ_plus(shift, -1)), -1);
    occ_expr *is_odd = occ_and(occ_binary(OCC_SHIFT_RIGHT, scaled, shift), one);
    occ_expr *steps =
        occ_binary(OCC_SHIFT_RIGHT, occ_add(occ_add(scaled, under_half), is_odd), shift);
    return clamped(result, occ_plus(steps, result.zero));
}

/* A sum that needs 64 bits leaves room for only 22 bits of a multiplier. */
static fixed_point fixed_point_for(const occ_expr *sum, double factor) {
    enum { SPARED = 9 };
    fixed_point fixed = fixed_point_of(factor);
    if (occ_expr_type(sum) != OCC_INT64)
        return fixed;
    int shift = fixed.shift - SPARED;
    return (fixed_point){(int32_t)lround(ldexp(factor, shift)), shift};
}

occ_expr *rescaled(layer_result result, occ_expr *sum, double factor) {
    fixed_point fixed = fixed_point_for(sum, factor);
    return nearest_code(result, occ_times(occ_cast(sum, OCC_INT64), fixed.multiplier),
                        occ_like(sum, fixed.shift));
}

occ_expr *code_for_steps(layer_result result, occ_expr *steps) {
    return clamped(result, occ_plus(occ_unary(OCC_ROUND, steps), result.zero));
}

occ_expr *filter_code(occ_node *node, const weighted_sum *sum, occ_expr *total, occ_expr *filter) {
    const float *real = occ_constant_data(sum->factors);
    int count = occ_length(node, sum->factors);
    int32_t *multipliers = occ_allocate(node, (size_t)count, sizeof *multipliers);
    uint8_t *shifts = occ_allocate(node, (size_t)count, sizeof *shifts);
    for (int i = 0; i < count; i++) {
        fixed_point factor = fixed_point_for(total, real[i]);
        multipliers[i] = factor.multiplier;
        shifts[i] = (uint8_t)factor.shift;
    }
    occ_shape row = occ_shape_of(sum->factors);
    occ_expr *multiplier =
        occ_load(occ_constant(node, OCC_INT32, row, multipliers), OCC_AXES(filter));
    occ_expr *shift = occ_load(occ_constant(node, OCC_UINT8, row, shifts), OCC_AXES(filter));
    return nearest_code(
        sum->result, occ_mul(occ_cast(total, OCC_INT64), occ_cast(multiplier, OCC_INT64)), shift);
}

occ_value *clamped_codes(occ_node *node, occ_value *codes, request asked) {
    if (asked.low == lowest_code(asked.coding.type) &&
        asked.high == highest_code(asked.coding.type))
        return codes;
    occ_index at = occ_index_over(node, occ_shape_of(codes));
    return occ_formula(node, at, clamped(result_for(asked), occ_load(codes, at)));
}
