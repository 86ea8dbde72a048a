#include "common/softmax.h"

#include "common/convert.h"

/* Before opset 13, a row was everything from `axis` on. */
softmax_rows rows_to_normalise(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    int rank = occ_rank(x), axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), rank);
    axis_set axes = axis_range(node, axis, occ_opset(node) < 13 ? rank : axis + 1, rank);
    return (softmax_rows){occ_type_of(occ_input(node, 0)), x, axes,
                          reduced(node, OCC_MAX, x, axes)};
}
