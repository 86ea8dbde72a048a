#include "codes.h"

#include <inttypes.h>

int bits_in(occ_node *node, const char *attribute) {
    int64_t bits = occ_attr_int(node, attribute);
    if (bits != 2 && bits != 4 && bits != 8)
        occ_decline(node, "%s is %" PRId64 ", but only 2, 4 and 8 are supported", attribute, bits);
    return (int)bits;
}

occ_expr *bytes_for(occ_node *node, occ_expr *codes, int bits) {
    return occ_ceil_div(codes, occ_size(node, 8 / bits));
}

occ_expr *code_at(occ_node *node, occ_value *bytes, int bits, occ_index at) {
    occ_expr *place = at.at[at.rank - 1], *each = occ_size(node, 8 / bits);
    occ_expr *byte = occ_load(bytes, occ_with(at, at.rank - 1, occ_div(place, each)));
    occ_expr *shift = occ_cast(occ_times(occ_mod(place, each), bits), OCC_UINT8);
    return occ_and(occ_binary(OCC_SHIFT_RIGHT, byte, shift), occ_like(byte, (1 << bits) - 1));
}

occ_expr *middle_code(occ_node *node, int bits) {
    return occ_integer(node, OCC_UINT8, 1 << (bits - 1));
}

occ_expr *decoded(occ_expr *code, occ_expr *zero, occ_expr *scale) {
    return occ_mul(occ_sub(occ_cast(code, OCC_FLOAT), occ_cast(zero, OCC_FLOAT)),
                   occ_cast(scale, OCC_FLOAT));
}
