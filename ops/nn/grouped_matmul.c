#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void grouped_matmul(occ_node *node) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 1), *groups = occ_input(node, 2),
              *bias = occ_input(node, 3);
    check_rank(node, "input", x, 2);
    check_rank(node, "weights", weights, 3);
    check_rank(node, "group_indices", groups, 2);
    int summed = occ_attr_int(node, "transB") ? 2 : 1;
    occ_expr *columns = occ_dim(weights, 3 - summed);
    check_shape(node, "weights", weights, occ_with(occ_shape_of(weights), summed, occ_dim(x, 1)));
    check_shape(node, "group_indices", groups, OCC_AXES(occ_dim(x, 0), occ_dim(groups, 1)));
    check_shape(node, "bias", bias, OCC_AXES(occ_dim(weights, 0), columns));

    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(x, 0), occ_dim(groups, 1), columns));
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(x, 1)));
    occ_expr *group = occ_checked(occ_load(groups, occ_part(at, 0, 2)), occ_dim(weights, 0));
    occ_expr *weight =
        occ_load(weights, occ_with(OCC_AXES(group, at.at[2], at.at[2]), summed, over.at[0]));
    occ_expr *y = occ_sum(over, occ_mul(occ_load(x, OCC_AXES(at.at[0], over.at[0])), weight));
    occ_set_output(
        node, 0,
        occ_formula(node, at, bias ? occ_add(y, occ_load(bias, OCC_AXES(group, at.at[2]))) : y));
}

OCC_PLUGIN({.schema = &onnx_GroupedMatMul, .since = 29, .define = grouped_matmul})
