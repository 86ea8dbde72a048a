#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/codes.h"

static occ_value *groups_of(occ_node *node, occ_value *x, const code_layout *layout) {
    int axis = layout->axis;
    occ_expr *count = occ_dim(x, axis), *size = occ_size(node, layout->group_size);
    occ_index at =
        occ_index_over(node, occ_with(occ_shape_of(x), axis, groups_holding(layout, count)));
    occ_expr *first = occ_mul(at.at[axis], size);
    occ_index digit = occ_index_over(node, OCC_AXES(occ_min(size, occ_sub(count, first))));
    occ_expr *code =
        occ_cast(occ_load(x, occ_with(at, axis, occ_add(first, digit.at[0]))), OCC_UINT64);
    return occ_formula(node, at, occ_sum(digit, occ_mul(code, occ_load(layout->powers, digit))));
}

static void pack(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_type word = occ_attr_type(node, "output_type");
    code_layout layout = code_layout_of(node, word);
    occ_expr *words = words_holding(&layout, occ_dim(x, layout.axis));
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), layout.axis, words));
    occ_expr *bits = recut_field(node, groups_of(node, x, &layout), at, layout.axis,
                                 layout.group_bits, layout.word_bits);
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(bits, word)));
}

OCC_PLUGIN({.schema = &onnx_Pack, .since = 29, .define = pack})
