/* From wide integers to codes, in integer arithmetic. */
#include "integer.h"

static occ_expr *clamped(request asked, occ_expr *code) {
    return occ_cast(occ_clamp(code, occ_like(code, asked.low), occ_like(code, asked.high)),
                    asked.coding.type);
}

/* Halves go to even, as in QuantizeLinear: with scales that are powers of two, they are common. */
occ_expr *nearest_code(request asked, occ_expr *scaled, occ_expr *shift) {
    occ_expr *one = occ_like(scaled, 1);
    shift = occ_cast(shift, occ_expr_type(scaled));
    occ_expr *under_half = occ_plus(occ_binary(OCC_SHIFT_LEFT, one, occ_plus(shift, -1)), -1);
    occ_expr *is_odd = occ_and(occ_binary(OCC_SHIFT_RIGHT, scaled, shift), one);
    occ_expr *steps =
        occ_binary(OCC_SHIFT_RIGHT, occ_add(occ_add(scaled, under_half), is_odd), shift);
    return clamped(asked, occ_plus(steps, asked.coding.zero_point));
}

occ_expr *rescaled(request asked, occ_expr *sum, double factor) {
    fixed_point fixed = fixed_point_of(factor);
    return nearest_code(asked, occ_times(occ_cast(sum, OCC_INT64), fixed.multiplier),
                        occ_like(sum, fixed.shift));
}

occ_value *clamped_codes(occ_node *node, occ_value *codes, request asked) {
    if (asked.high - asked.low == 255)
        return codes;
    occ_index at = occ_index_over(node, occ_shape_of(codes));
    return occ_formula(node, at, clamped(asked, occ_load(codes, at)));
}
