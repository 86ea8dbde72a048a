#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void reverse_sequence(occ_node *node) {
    occ_value *x = occ_input(node, 0), *lengths = occ_input(node, 1);
    check_least_rank(node, "input", x, 2);
    int time = (int)flag_attribute(node, "time_axis"),
        batch = (int)flag_attribute(node, "batch_axis");
    if (time == batch)
        occ_refuse(node, "time_axis and batch_axis are both %d, but must differ", time);
    check_shape(node, "sequence_lens", lengths, OCC_AXES(occ_dim(x, batch)));

    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *length =
        occ_checked(occ_load(lengths, OCC_AXES(at.at[batch])), occ_plus(occ_dim(x, time), 1));
    occ_expr *step = at.at[time],
             *from = occ_select(occ_less(step, length), occ_sub(occ_plus(length, -1), step), step);
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, occ_with(at, time, from))));
}

OCC_PLUGIN({.schema = &onnx_ReverseSequence, .since = 10, .define = reverse_sequence})
