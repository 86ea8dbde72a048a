#include <onnxcc/kit/softmax.h>

#include <onnxcc/kit/convert.h>

/* Before opset 13, a row was everything from `axis` on. */
axis_set axes_of_row(occ_node *node) {
    int rank = occ_rank(occ_input(node, 0));
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), rank);
    return axis_range(node, axis, occ_opset(node) < 13 ? rank : axis + 1, rank);
}

softmax_rows rows_to_normalise(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    axis_set axes = axes_of_row(node);
    return (softmax_rows){occ_type_of(occ_input(node, 0)), x, axes,
                          reduced(node, OCC_MAX, x, axes)};
}
