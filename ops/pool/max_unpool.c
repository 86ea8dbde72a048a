#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

static occ_shape unpooled_shape(occ_node *node, const occ_value *x) {
    if (occ_attr_ints(node, "kernel_shape").count == 0)
        occ_refuse(node, "kernel_shape needs a value for each spatial axis of input %s",
                   occ_describe(x));
    occ_shape kernel = spatial_attribute(node, x, "kernel_shape", 1, 0, 1);
    occ_value *stated = occ_input(node, 2);
    if (!stated)
        return occ_join(occ_part(occ_shape_of(x), 0, 2), transposed_window(node, x, kernel).output);
    check_shape(node, "output_shape", stated, OCC_AXES(occ_size(node, occ_rank(x))));
    (void)spatial_attribute(node, x, "strides", 1, 0, 1);
    occ_shape shape = sizes_in(node, stated);
    for (int axis = 0; axis < 2; axis++)
        occ_require(node, occ_equal(shape.at[axis], occ_dim(x, axis)),
                    "output_shape %s must keep the batch and channels of input %s",
                    occ_show_shape(node, shape), occ_describe(x));
    return shape;
}

static void max_unpool(occ_node *node) {
    occ_value *x = occ_input(node, 0), *indices = occ_input(node, 1);
    check_shape(node, "like X, I", indices, occ_shape_of(x));
    occ_value *zeros =
        occ_fill(node, unpooled_shape(node, x), occ_integer(node, occ_type_of(x), 0));
    occ_value *y = writable_copy(node, zeros);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *position = occ_checked(occ_load(indices, at), occ_count(y));
    occ_assign(node, at, y, occ_unravel(position, occ_shape_of(y)), occ_load(x, at));
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_MaxUnpool, .since = 9, .define = max_unpool})
