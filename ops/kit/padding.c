#include <onnxcc/kit/padding.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/operands.h>

pad_mode pad_mode_of(occ_node *pad) {
    return (pad_mode)occ_attr_choice(pad, "mode", "constant|reflect|edge|wrap");
}

pad_amounts pad_amounts_of(occ_node *pad) {
    occ_value *x = occ_input(pad, 0), *axes = occ_input(pad, 3);
    occ_value *given = attribute_or_input(pad, occ_opset(pad) < 2 ? "paddings" : "pads", 1);
    check_rank(pad, "pads", given, 1);
    int count = axes ? sizes_in(pad, axes).rank : occ_rank(x);
    if (occ_length(pad, given) != 2 * count)
        occ_refuse(pad, "pads has %s, but needs two for each of %s of input %s",
                   occ_plural(pad, occ_length(pad, given), "value", "values"),
                   occ_plural(pad, count, "axis", "axes"), occ_describe(x));
    occ_shape halves[2] = {{0}, {0}}, none = filled(occ_rank(x), occ_size(pad, 0));
    for (int i = 0; i < 2 * count; i++)
        occ_append(&halves[i / count], occ_cast(occ_element(given, i), OCC_SIZE));
    return (pad_amounts){spread_over_axes(pad, axes, halves[0], "pads", none),
                         spread_over_axes(pad, axes, halves[1], "pads", none)};
}

occ_expr *pad_value_of(occ_node *pad) {
    occ_value *given = attribute_or_input(pad, "value", 2);
    occ_type type = occ_type_of(occ_input(pad, 0));
    /* Some exporters write an empty tensor for "none". */
    return given && !occ_is(occ_count(given), 0) ? occ_cast(occ_scalar(pad, given), type)
                                                 : occ_integer(pad, type, 0);
}
