#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/codes.h"

static void unpack(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    code_layout layout = code_layout_of(node, occ_type_of(x));
    int axis = layout.axis;
    occ_expr *count = size_operand(node, "count", occ_input(node, 1), 0), *words = occ_dim(x, axis);
    occ_require(node, occ_equal(words_holding(&layout, count), words),
                "%s codes take %s words, but axis %d of input %s has %s", occ_show(count),
                occ_show(words_holding(&layout, count)), axis, occ_describe(x), occ_show(words));
    count = occ_bounded(node, count, occ_times(words, layout.word_bits));

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, count));
    occ_expr *size = occ_size(node, layout.group_size);
    occ_expr *group = recut_field(node, x, occ_with(at, axis, occ_div(at.at[axis], size)), axis,
                                  layout.word_bits, layout.group_bits);
    occ_expr *shifted =
        occ_div(group, occ_load(layout.powers, OCC_AXES(occ_mod(at.at[axis], size))));
    occ_expr *code = occ_mod(shifted, occ_integer(node, OCC_UINT64, layout.radix));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(code, OCC_UINT8)));
}

OCC_PLUGIN({.schema = &onnx_Unpack, .since = 29, .define = unpack})
