#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void one_hot(occ_node *node) {
    occ_value *indices = occ_input(node, 0), *values = occ_input(node, 2);
    int rank = occ_rank(indices),
        axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), rank + 1);
    occ_expr *depth = size_operand(node, "depth", occ_input(node, 1), 0);
    check_shape(node, "values", values, OCC_AXES(occ_size(node, 2)));

    occ_shape shape = occ_shape_of(indices);
    occ_index at =
        occ_index_over(node, occ_join(occ_join(occ_part(shape, 0, axis), OCC_AXES(depth)),
                                      occ_part(shape, axis, rank)));
    occ_expr *index =
        occ_load(indices, occ_join(occ_part(at, 0, axis), occ_part(at, axis + 1, at.rank)));
    index = occ_opset(node) < 11 ? occ_cast(index, OCC_SIZE) : occ_from_end(index, depth);
    occ_expr *y =
        occ_select(occ_equal(index, at.at[axis]), occ_element(values, 1), occ_element(values, 0));
    occ_set_output(node, 0, occ_formula(node, at, y));
}

OCC_PLUGIN({.schema = &onnx_OneHot, .since = 9, .define = one_hot})
