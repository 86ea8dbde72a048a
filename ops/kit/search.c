#include <onnxcc/kit/search.h>

#include <math.h>

#include "search_kernel.h"

occ_value *filled_part(occ_node *node, occ_value *list, occ_value *length) {
    /* As a formula, the length of a constant list is a constant. */
    occ_value *settled = occ_reshaped(node, length, (occ_shape){0});
    occ_expr *size = occ_bounded(node, occ_element(settled, 0), occ_dim(list, 0));
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(list), 0, size));
    return occ_formula(node, at, occ_load(list, at));
}

occ_value *true_positions(occ_node *node, occ_value *mask) {
    occ_value *positions = occ_tensor(node, OCC_INT64, OCC_AXES(occ_count(mask)));
    occ_value *length = occ_tensor(node, OCC_INT64, (occ_shape){0});
    occ_call(node, &occ_list_true_kernel, occ_writes(positions), occ_writes(length),
             occ_reads(mask), occ_pass(occ_count(mask)));
    return filled_part(node, positions, length);
}

/* The bits of a float's magnitude sort as the magnitude does, and every NaN gets the key just above
 * infinity's. There is no branch on the sign, which data would make hard to predict. */
static occ_expr *float_key(occ_expr *x) {
    bool is_double = occ_expr_type(x) == OCC_DOUBLE;
    occ_type whole = is_double ? OCC_INT64 : OCC_INT32;
    x = occ_cast(x, is_double ? OCC_DOUBLE : OCC_FLOAT);
    occ_expr *infinity = occ_bitcast(occ_like(x, INFINITY), whole);
    occ_expr *bits = occ_min(occ_bitcast(occ_abs(x), whole), occ_plus(infinity, 1));
    occ_expr *sign = occ_neg(occ_cast(occ_less(x, occ_like(x, 0)), whole));
    return occ_cast(occ_sub(occ_binary(OCC_XOR, bits, sign), sign), OCC_INT64);
}

occ_expr *sort_key(occ_expr *x) {
    occ_type type = occ_expr_type(x);
    if (occ_is_float(type))
        return float_key(x);
    if (type != OCC_UINT64)
        return type == OCC_STRING ? x : occ_cast(x, OCC_INT64);
    occ_expr *bits = occ_bitcast(x, OCC_INT64);
    return occ_binary(OCC_XOR, bits, occ_like(bits, -0x1p63));
}

occ_value *least_positions(occ_node *node, occ_value *keys, occ_expr *count) {
    occ_shape lists = occ_part(occ_shape_of(keys), 0, occ_rank(keys) - 2);
    occ_value *order = occ_tensor(node, OCC_INT64, occ_join(lists, OCC_AXES(count)));
    bool has_strings = occ_type_of(keys) == OCC_STRING;
    occ_call(node, &occ_least_positions_kernel, occ_writes(order),
             occ_reads(has_strings ? NULL : keys), occ_reads(has_strings ? keys : NULL),
             occ_pass(occ_product(node, lists)), occ_pass(occ_dim(keys, -2)),
             occ_pass(occ_dim(keys, -1)), occ_pass(occ_dim(order, -1)));
    return order;
}
