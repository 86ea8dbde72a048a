#include "codes.h"

#include <onnxcc/kit/checks.h>

code_layout code_layout_of(occ_node *node, occ_type word) {
    enum { MOST_DIGITS = 62 };
    bool by_bits = occ_has_attr(node, "bits");
    if (occ_has_attr(node, "radix") == by_bits || occ_has_attr(node, "group_size") == by_bits)
        occ_refuse(node, "it needs either bits, or both radix and group_size");
    if (word != OCC_UINT8 && word != OCC_UINT32)
        occ_refuse(node, "output_type is %s, but must be uint8 or uint32", occ_type_name(word));
    code_layout layout = {
        .axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(occ_input(node, 0))),
        .radix = by_bits ? INT64_C(1) << ranged_attribute(node, "bits", 1, 8)
                         : ranged_attribute(node, "radix", 2, 256),
        .group_size = by_bits ? 1 : ranged_attribute(node, "group_size", 1, MOST_DIGITS),
        .word_bits = occ_type_bits(word)};
    int64_t powers[MOST_DIGITS], power = 1;
    for (int i = 0; i < layout.group_size; i++, power *= layout.radix) {
        if (power > INT64_MAX / layout.radix)
            occ_refuse(node, "radix %lld to the power of group_size %lld must be below 2^63",
                       (long long)layout.radix, (long long)layout.group_size);
        powers[i] = power;
    }
    while ((power - 1) >> layout.group_bits)
        layout.group_bits++;
    layout.powers =
        occ_constant(node, OCC_UINT64, OCC_AXES(occ_size(node, layout.group_size)), powers);
    return layout;
}

occ_expr *groups_holding(const code_layout *layout, occ_expr *codes) {
    return occ_ceil_div(codes, occ_dim(layout->powers, 0));
}

occ_expr *words_holding(const code_layout *layout, occ_expr *codes) {
    return occ_ceil_div(occ_times(groups_holding(layout, codes), layout->group_bits),
                        occ_like(codes, layout->word_bits));
}

occ_expr *recut_field(occ_node *node, occ_value *x, occ_index at, int axis, int from_bits,
                      int to_bits) {
    occ_expr *width = occ_size(node, from_bits), *zero = occ_size(node, 0);
    occ_expr *start = occ_times(at.at[axis], to_bits), *first = occ_div(start, width);
    occ_expr *end = occ_min(occ_ceil_div(occ_plus(start, to_bits), width), occ_dim(x, axis));
    occ_index over = occ_index_over(node, OCC_AXES(occ_max(occ_sub(end, first), zero)));
    occ_expr *source = occ_add(first, over.at[0]), *offset = occ_sub(occ_mul(source, width), start);
    occ_expr *bits = occ_cast(occ_load(x, occ_with(at, axis, source)), OCC_UINT64);
    bits = occ_binary(OCC_SHIFT_RIGHT, bits, occ_cast(occ_max(occ_neg(offset), zero), OCC_UINT64));
    bits = occ_binary(OCC_SHIFT_LEFT, bits, occ_cast(occ_max(offset, zero), OCC_UINT64));
    return occ_and(occ_reduce(OCC_OR, over, bits),
                   occ_integer(node, OCC_UINT64, INT64_MAX >> (63 - to_bits)));
}
