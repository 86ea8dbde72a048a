#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void unsqueeze(occ_node *node) {
    occ_value *x = occ_input(node, 0), *given = as_list(node, attribute_or_input(node, "axes", 1));
    occ_shape from = occ_shape_of(x), shape = {0};
    axis_set axes = axes_in(node, given, from.rank + sizes_in(node, given).rank);
    occ_expr *taken = occ_size(node, 0), *one = occ_size(node, 1);
    for (int axis = 0; axis < from.rank + axes.count; axis++) {
        occ_append(&shape,
                   from.rank ? occ_select(axes.has[axis], one, occ_pick(taken, from.rank, from.at))
                             : one);
        taken = occ_add(taken, occ_cast(occ_not(axes.has[axis]), OCC_SIZE));
    }
    occ_set_output(node, 0, occ_reshaped(node, x, shape));
}

OCC_PLUGIN({.schema = &onnx_Unsqueeze, .since = 1, .define = unsqueeze})
