#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void squeeze(occ_node *node) {
    occ_value *x = occ_input(node, 0), *given = attribute_or_input(node, "axes", 1);
    occ_shape shape = occ_shape_of(x);
    axis_set axes = axes_in(node, given, shape.rank);
    bool takes_all_ones = axes.count == 0;
    /* Last first, for the latest guess is the first to be changed, and a batch is often 1. */
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        occ_expr *is_one = occ_equals(shape.at[axis], 1);
        if (takes_all_ones) {
            bool is_squeezed = !occ_assume(node, occ_not(is_one));
            axes.has[axis] = occ_integer(node, OCC_BOOL, is_squeezed);
            axes.count += is_squeezed;
        }
        occ_require(node, occ_or(occ_not(axes.has[axis]), is_one),
                    "axis %d of input %s does not have size 1", axis, occ_describe(x));
    }
    occ_set_output(node, 0, occ_reshaped(node, x, without_axes(node, shape, axes)));
}

OCC_PLUGIN({.schema = &onnx_Squeeze, .since = 1, .define = squeeze})
