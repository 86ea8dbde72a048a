/* Types below a byte are packed in files and at the interface: first element in the lowest bits. */
#include "ir/program.h"

static occ_expr *shifted(occ_op op, occ_expr *word, occ_expr *count) {
    return occ_binary(op, occ_cast(word, OCC_UINT16), occ_cast(count, OCC_UINT16));
}

occ_value *unpacked(occ_node *node, occ_value *bytes, occ_type type, occ_shape shape) {
    int width = occ_type_bits(type);
    occ_index at = occ_index_over(node, shape);
    occ_expr *bit = occ_times(occ_ravel(node, at, shape), width), *eight = occ_size(node, 8);
    occ_expr *word = occ_cast(occ_load(bytes, OCC_AXES(occ_div(bit, eight))), OCC_UINT16);
    if (8 % width != 0) {
        occ_expr *last = occ_load(bytes, OCC_AXES(occ_div(occ_plus(bit, width - 1), eight)));
        word = occ_or(word, shifted(OCC_SHIFT_LEFT, last, eight));
    }
    occ_expr *low_bits = occ_cast(shifted(OCC_SHIFT_RIGHT, word, occ_mod(bit, eight)), OCC_UINT8);
    return occ_formula(node, at, occ_bitcast(low_bits, type));
}

occ_expr *packed_size(occ_type type, occ_expr *count) {
    return occ_ceil_div(occ_times(count, occ_type_bits(type)), occ_like(count, 8));
}

occ_value *packed(occ_node *node, occ_value *x) {
    int width = occ_type_bits(x->type);
    occ_index at = occ_index_over(node, OCC_AXES(packed_size(x->type, occ_count(x))));
    occ_expr *bit = occ_times(at.at[0], 8), *size = occ_size(node, width);
    occ_expr *word = occ_integer(node, OCC_UINT16, 0);
    for (int i = 0; i * width < 8; i++) {
        occ_expr *position = occ_plus(occ_div(bit, size), i);
        occ_expr *code =
            occ_bitcast(occ_load(x, occ_unravel(position, occ_shape_of(x))), OCC_UINT8);
        code = occ_select(occ_less(position, occ_count(x)), code, occ_like(code, 0));
        word = occ_or(word, shifted(OCC_SHIFT_LEFT, code, occ_size(node, (int64_t)i * width)));
    }
    return occ_formula(node, at,
                       occ_cast(shifted(OCC_SHIFT_RIGHT, word, occ_mod(bit, size)), OCC_UINT8));
}
